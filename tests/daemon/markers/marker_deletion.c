/* DELETE /markers deletes what GET /markers would list. */
#include "tests/support/api.h"
#include "tests/support/events.h"

static struct daemon *serve_markers(void)
{
    struct daemon *daemon = serve();
    expect_status(post(daemon->admin, "/markers",
                       json("[{'id':'a','x':0,'y':0,'group':'shops','name':'Café'},"
                            " {'id':'b','x':10,'y':0,'ttl':600,'targets':['compass']},"
                            " {'id':'c','x':1e12,'y':0,'group':'shops','ttl':600},"
                            " {'id':'d','x':0,'y':0,'layer':'team'}]")),
                  200);
    return daemon;
}

static const char *listed_ids(struct daemon *daemon, const char *query)
{
    const char *ids = "";
    size_t index;
    json_t *marker, *page = json_of(get(daemon->admin, text("/markers?%s", query)));
    json_array_foreach (json_object_get(page, "markers"), index, marker)
        ids = text("%s%s", ids, json_string_value(json_object_get(marker, "id")));
    return ids;
}

static const struct {
    const char *query, *left;
} filters[] = {
    {"area=all", "d"},
    {"area=all&layers=team,world", ""},
    {"area=0,0,10,10", "dbc"},
    {"area=all&group=shops", "db"},
    {"area=all&q=CAFE", "dbc"},
    {"area=all&target=map", "db"},
    {"area=all&live=1", "da"},
    {"area=all&live=0", "dbc"},
    {"area=all&layers=absent", "dabc"},
};

TEST_ROWS(a_filter_chooses_what_goes, COUNT(filters))
{
    struct daemon *daemon = serve_markers();
    expect_json(del(daemon->admin, text("/markers?%s", filters[row].query)),
                text("{'changed':%zu}", 4 - strlen(filters[row].left)));
    ck_assert_str_eq(listed_ids(daemon, ""), filters[row].left);
}

TEST(a_listing_can_tell_live_markers_from_lasting_ones)
{
    struct daemon *daemon = serve_markers();
    ck_assert_str_eq(listed_ids(daemon, "live=1"), "bc");
    ck_assert_str_eq(listed_ids(daemon, "live=0"), "da");
}

TEST(an_unclear_or_forbidden_request_deletes_nothing)
{
    struct daemon *daemon = serve_markers();
    struct client *member = grant(daemon, "'role':'write','layers':['team']");
    expect_problem(del(daemon->admin, "/markers"), 400, "area=all");
    expect_problem(del(daemon->admin, "/markers?area=all&grup=shops"), 400, "grup");
    expect_problem(del(daemon->admin, "/markers?area=all&live=yes"), 400, "live");
    expect_problem(del(daemon->admin, "/markers?area=all&content_key=old"), 409, "old");
    expect_status(del(daemon->admin, "/markers/?area=all"), 404);
    expect_status(del(daemon->guest, "/markers?area=all"), 401);
    expect_status(del(member, "/markers?area=all&layers=team,world"), 403);
    ck_assert_str_eq(listed_ids(daemon, ""), "dabc");
    expect_json(del(member, "/markers?area=all&layers=team"), "{'changed':1}");
}

TEST(thousands_go_in_one_request_and_are_announced)
{
    struct daemon *daemon = serve();
    expect_status(post(daemon->admin, "/markers", numbered_markers("a", 1500, "")), 200);
    expect_status(post(daemon->admin, "/markers", numbered_markers("b", 1500, ",'ttl':600")), 200);
    struct stream *stream = listen_to(daemon->guest, "");
    expect_json(del(daemon->admin, "/markers?area=1,0,9999,1"), "{'changed':2998}");
    ck_assert_str_eq(listed_ids(daemon, ""), "a0b0");
    expect_event(stream, "marker-removed", "{'id':'a1'}");
    await_event(stream, "marker-removed", "{'id':'b999'}");
}
