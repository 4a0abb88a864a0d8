/* Finding markers, changing them in part or in bulk, and those that expire. */
#include "tests/support/api.h"
#include "tests/support/events.h"

static struct reply post_markers(struct daemon *daemon, const char *list)
{
    return post(daemon->admin, "/markers", json(text("[%s]", list)));
}

static struct daemon *serve_markers(const char *list)
{
    struct daemon *daemon = serve();
    expect_status(post_markers(daemon, list), 200);
    return daemon;
}

static struct reply patch(struct daemon *daemon, const char *id, const char *fields)
{
    return ask(daemon->admin, (struct request){"PATCH", text("/markers/%s", id),
                                               .body = json(text("{%s}", fields))});
}

/* Over all pages, with a space after each. */
static const char *listed_ids(struct daemon *daemon, const char *query)
{
    struct buffer ids = {0};
    for (const char *cursor = ""; cursor;) {
        const char *path = text("/markers?%s%s%s", query, *cursor ? "&cursor=" : "", cursor);
        json_t *page = json_of(expect_status(get(daemon->guest, path), 200)), *marker;
        size_t index;
        json_array_foreach (json_object_get(page, "markers"), index, marker)
            buffer_printf(&ids, "%s ", json_string_value(json_object_get(marker, "id")));
        cursor = json_string_value(json_object_get(page, "next"));
    }
    return bytes_from(&ids).data;
}

#define expect_ids(daemon, query, ids) ck_assert_str_eq(listed_ids(daemon, query), ids)

TEST(a_listing_keeps_to_its_group_and_target)
{
    struct daemon *daemon =
        serve_markers("{'id':'a','x':0,'y':0,'group':'shops'},"
                      "{'id':'b','x':0,'y':0,'group':'shops','targets':['map']},"
                      "{'id':'c','x':0,'y':0,'targets':['compass','minimap']},"
                      "{'id':'d','x':0,'y':0,'group':'shop','targets':[]}");
    expect_ids(daemon, "group=shops", "a b ");
    expect_ids(daemon, "target=map", "a b ");
    expect_ids(daemon, "target=minimap", "a c ");
    expect_ids(daemon, "target=compass&group=shops", "a ");
}

TEST(a_search_ignores_case_and_accents_and_has_no_wildcards)
{
    struct daemon *daemon = serve_markers("{'id':'1','x':0,'y':0,'name':'Café Zoë'},"
                                          "{'id':'2','x':0,'y':0,'name':'CAFETERIA'},"
                                          "{'id':'3','x':0,'y':0,'name':'100% Москва','ttl':600}");
    expect_ids(daemon, "q=cafe", "1 2 ");
    expect_ids(daemon, "q=CAF%C3%89", "1 2 ");
    expect_ids(daemon, "q=e+zoe", "1 ");
    expect_ids(daemon, "q=%D0%BC%D0%BE%D1%81", "3 ");
    expect_ids(daemon, "q=%25", "3 ");
    expect_ids(daemon, "q=c_fe", "");
}

TEST(an_area_finds_a_shape_that_reaches_into_it)
{
    struct daemon *daemon =
        serve_markers("{'id':'circle','x':0,'y':0,'shape':{'circle':105}},"
                      "{'id':'line','x':0,'y':0,'shape':{'line':[[0,0],[200,0]]}},"
                      "{'id':'point','x':0,'y':0},"
                      "{'id':'polygon','x':0,'y':0,'shape':{'polygon':[[0,0],[300,9],[300,-9]]}}");
    expect_ids(daemon, "area=100,-1,110,1", "circle line polygon ");
    expect_ids(daemon, "area=250,-1,260,1", "polygon ");
    expect_ids(daemon, "area=400,-1,410,1", "");
}

TEST(a_viewpoint_adds_distance_and_bearing_and_sorts_nearest_first)
{
    struct daemon *daemon =
        serve_markers("{'id':'east','x':14,'y':20},{'id':'north','x':10,'y':23},"
                      "{'id':'south','x':10,'y':18,'ttl':600},"
                      "{'id':'west','x':9,'y':20},{'id':'far','x':40,'y':60}");
    struct reply reply = expect_json(
        get(daemon->guest, "/markers?from=10,20"),
        "{'markers':[{'id':'west','distance':1,'bearing':270},"
        "{'id':'south','distance':2,'bearing':180},{'id':'north','distance':3,'bearing':0},"
        "{'id':'east','distance':4,'bearing':90},{'id':'far','distance':50}]}");
    json_t *far = json_array_get(json_object_get(json_of(reply), "markers"), 4);
    ck_assert_double_eq_tol(json_number_value(json_object_get(far, "bearing")), 36.87, 0.05);
}

TEST(distance_gates_apply_only_from_a_viewpoint)
{
    struct daemon *daemon =
        serve_markers("{'id':'a','x':0,'y':0,'min_distance':10,'max_distance':20}");
    expect_ids(daemon, "", "a ");
    expect_ids(daemon, "from=9.5,0", "");
    expect_ids(daemon, "from=10,0", "a ");
    expect_ids(daemon, "from=12,-16", "a ");
    expect_ids(daemon, "from=15,15", "");
}

/* Every third is kept in memory, and pairs lie equally far from the origin. */
TEST(pages_list_each_marker_once_and_in_order)
{
    struct buffer list = {0}, ids = {0};
    for (int i = 0; i < 1001; i++) {
        int distance = i / 2 * 37;
        buffer_printf(&list, "%s{'id':'%04d','x':%d,'y':0%s}", i ? "," : "", i,
                      i % 2 ? distance : -distance, i % 3 ? "" : ",'ttl':600");
        buffer_printf(&ids, "%04d ", i);
    }
    struct daemon *daemon = serve_markers(bytes_from(&list).data);
    json_t *page = json_of(get(daemon->guest, "/markers"));
    ck_assert_uint_eq(json_array_size(json_object_get(page, "markers")), 1000);
    expect_json(get(daemon->guest, "/markers?limit=1001"), "{'next':null}");

    static const char *const queries[] = {"", "limit=77", "limit=77&from=0,0",
                                          "limit=77&area=-20000,-1,20000,1"};
    const char *all = bytes_from(&ids).data;
    for (size_t i = 0; i < COUNT(queries); i++)
        expect(text_equal(listed_ids(daemon, queries[i]), all), "%s lists others", queries[i]);
}

/* So many that the daemon does without its index. */
TEST(a_crowded_area_lists_its_own_markers_only)
{
    struct buffer list = {0}, inside = {0};
    for (int i = 0; i < 11000; i++) {
        buffer_printf(&list, "%s{'id':'%05d','x':%d,'y':0}", i ? "," : "", i, i % 100);
        if (i % 100 < 99)
            buffer_printf(&inside, "%05d ", i);
    }
    struct daemon *daemon = serve_markers(bytes_from(&list).data);
    ck_assert(text_equal(listed_ids(daemon, "area=0,0,99,1"), bytes_from(&inside).data));
    expect_json(get(daemon->guest, "/markers?area=0,0,99,1&from=200,0&limit=1"),
                "{'markers':[{'id':'00098'}]}");
}

TEST(a_bad_query_is_told_why)
{
    static const char *const queries[] = {"target=radar", "from=1",     "from=a,b",
                                          "limit=many",   "cursor=%21", "area=1,2,3"};
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(queries); i++)
        expect_problem(get(daemon->guest, text("/markers?%s", queries[i])), 400,
                       text("%.*s", (int)strcspn(queries[i], "="), queries[i]));
    expect_status(get(daemon->guest, "/markers?limit=10000"), 200);
    expect_problem(get(daemon->guest, "/markers?limit=10001"), 422, "10000");
}

TEST(a_batch_names_the_markers_that_have_no_id)
{
    struct daemon *daemon = serve();
    struct reply reply =
        expect_json(post_markers(daemon, "{'x':0,'y':0},{'id':'b','x':1,'y':0},{'x':2,'y':0}"),
                    "{'written':3}");
    json_t *ids = json_object_get(json_of(reply), "ids");
    for (int i = 0; i < 3; i++)
        expect_json(
            get(daemon->guest, text("/markers/%s", json_string_value(json_array_get(ids, i)))),
            text("{'x':%d}", i));
}

TEST(a_batch_is_stored_whole_or_not_at_all)
{
    struct daemon *daemon = serve_markers("{'id':'old','x':1,'y':1}");
    expect_problem(post_markers(daemon, "{'id':'old','x':2,'y':2},{'id':'new','x':0,'y':0,'ttl':9},"
                                        "{'id':'bad','x':0}"),
                   400, "\"y\"");
    expect_problem(post(daemon->admin, "/markers", json("{'x':0,'y':0}")), 400, "array");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'id':'old','x':1}]}");
}

TEST(a_patch_changes_only_what_it_names)
{
    struct daemon *daemon = serve_markers("{'id':'a','x':1,'y':2,'name':'Cart','icon':'shop',"
                                          "'shape':{'circle':3},'data':{'load':5,'owner':'me'}}");
    expect_status(patch(daemon, "a", "'x':500,'icon':null,'data':{'load':6}"), 200);
    struct reply reply = expect_json(
        get(daemon->guest, "/markers/a"),
        "{'x':500,'y':2,'name':'Cart','shape':{'circle':3},'data':{'load':6,'owner':'me'}}");
    ck_assert_ptr_null(json_object_get(json_of(reply), "icon"));
    expect_ids(daemon, "area=490,0,510,10", "a ");
    expect_ids(daemon, "area=0,0,10,10", "");

    expect_problem(patch(daemon, "a", "'x':null"), 400, "\"x\"");
    expect_problem(patch(daemon, "a", "'id':'b'"), 400, "id");
    expect_problem(patch(daemon, "none", "'x':1,'y':1"), 404, "none");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'id':'a','x':500}]}");
}

TEST(a_marker_goes_when_its_ttl_runs_out)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    post_markers(daemon,
                 "{'id':'brief','x':0,'y':0,'ttl':0.05},{'id':'long','x':0,'y':0,'ttl':600}");
    await_event(stream, "marker-removed", "{'id':'brief','layer':'world'}");
    expect_ids(daemon, "", "long ");
    expect_problem(patch(daemon, "brief", "'x':1"), 404, "brief");
}

/* Without renewal, "renewed" would go before "witness". */
TEST(each_write_renews_a_ttl)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    post_markers(daemon,
                 "{'id':'renewed','x':0,'y':0,'ttl':1.5},"
                 "{'id':'witness','x':0,'y':0,'ttl':1.6},{'id':'clock','x':0,'y':0,'ttl':0.3}");
    await_event(stream, "marker-removed", "{'id':'clock'}");
    expect_status(patch(daemon, "renewed", "'x':1"), 200);
    await_event(stream, "marker", "{'id':'renewed','x':1}");
    expect_event(stream, "marker-removed", "{'id':'witness'}");
}

TEST(a_marker_may_gain_and_lose_its_ttl)
{
    struct daemon *daemon =
        serve_markers("{'id':'parked','x':0,'y':0,'ttl':600},{'id':'leaving','x':0,'y':0}");
    struct stream *stream = listen_to(daemon->guest, "");
    expect_status(patch(daemon, "parked", "'ttl':null"), 200);
    expect_status(patch(daemon, "leaving", "'ttl':0.05"), 200);
    await_event(stream, "marker-removed", "{'id':'leaving'}");
    expect_ids(daemon, "", "parked ");
    stop(daemon);
    expect_ids(serve(), "", "parked ");
}

TEST(a_listing_comes_as_geojson_with_closed_and_oriented_rings)
{
    struct daemon *daemon = serve();
    expect_status(post(daemon->admin, "/markers",
                       json("[{'id':'a','name':'Well','x':1,'y':2,'shape':{'circle':5}},"
                            "{'id':'b','x':0,'y':0,'shape':{'line':[[0,0],[1,1]]}},"
                            "{'id':'c','x':0,'y':0,'shape':{'polygon':[[0,0],[0,9],[9,0]]}},"
                            "{'id':'d','x':0,'y':0,'shape':{'polygons':"
                            "[[[[0,0],[9,0],[0,9],[0,0]],[[1,1],[2,1],[1,2]]]]}},"
                            "{'id':'e','x':0,'y':0,'layer':'secret'}]")),
                  200);
    struct reply reply = expect_status(get(daemon->guest, "/markers?format=geojson"), 200);
    const char *collection =
        "{'type':'FeatureCollection','next':null,'features':["
        "{'type':'Feature','id':'a','geometry':{'type':'Point','coordinates':[1,2]},"
        "'properties':{'name':'Well','layer':'world','radius':5}},"
        "{'geometry':{'type':'LineString','coordinates':[[0,0],[1,1]]}},"
        "{'geometry':{'type':'Polygon','coordinates':[[[9,0],[0,9],[0,0],[9,0]]]}},"
        "{'geometry':{'type':'MultiPolygon','coordinates':"
        "[[[[0,0],[9,0],[0,9],[0,0]],[[1,2],[2,1],[1,1],[1,2]]]]}}]}";
    expect(json_matches(json_of(reply), collection), "%s", reply.body.data);
    expect_header(reply, "Content-Type", "application/geo+json");
    expect_problem(get(daemon->guest, "/markers?format=kml"), 400, "geojson");
}
