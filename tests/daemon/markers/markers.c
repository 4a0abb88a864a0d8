#include "tests/support/api.h"

#define AT_ORIGIN json("{'x':0,'y':0}")

static struct reply put_marker(struct daemon *daemon, const char *id, const char *fields)
{
    return put(daemon->admin, text("/markers/%s", id), json(text("{%s}", fields)));
}

TEST(a_marker_is_created_replaced_and_deleted)
{
    struct daemon *daemon = serve();
    expect_status(put_marker(daemon, "home", "'x':1,'y':2,'name':'Home'"), 201);
    expect_status(put_marker(daemon, "home", "'x':3,'y':4"), 200);
    struct reply reply = expect_json(get(daemon->guest, "/markers/home"),
                                     "{'id':'home','layer':'world','x':3,'y':4}");
    ck_assert_ptr_null(json_object_get(json_of(reply), "name"));

    expect_status(del(daemon->admin, "/markers/home"), 204);
    expect_problem(get(daemon->guest, "/markers/home"), 404, "home");
    expect_problem(del(daemon->admin, "/markers/home"), 404, "home");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[],'next':null}");
}

TEST(every_field_survives_a_restart)
{
    static const char fields[] =
        "'id':'shop','layer':'world','group':'shops','name':'<b>Zoë</b> & 商店','x':0.1,'y':-7,"
        "'height':12,'heading':270,'icon':'shop','color':'#00ccff','targets':['map','compass'],"
        "'edge':true,'min_distance':5,'max_distance':80,'shape':{'line':[[0,0],[1.5,2]]},"
        "'data':{'stock':[1,null,'x']}";
    struct daemon *daemon = serve();
    expect_status(put_marker(daemon, "shop", fields), 201);
    stop(daemon);
    expect_json(get(serve()->guest, "/markers/shop"), text("{%s}", fields));
}

TEST(a_marker_is_known_by_its_layer_and_id)
{
    struct daemon *daemon = serve();
    expect_status(put_marker(daemon, "bed", "'x':1,'y':1"), 201);
    expect_status(put_marker(daemon, "bed?layer=a", "'x':2,'y':2"), 201);
    expect_status(put_marker(daemon, "bed", "'x':3,'y':3,'layer':'b'"), 201);
    expect_json(get(daemon->admin, "/markers/bed?layer=b"), "{'x':3}");

    expect_status(del(daemon->admin, "/markers/bed?layer=a"), 204);
    expect_json(get(daemon->admin, "/markers?layers=world,a,b"),
                "{'markers':[{'layer':'b'},{'layer':'world'}]}");
}

TEST(an_id_may_be_any_text)
{
    struct daemon *daemon = serve();
    expect_status(put_marker(daemon, "caf%C3%A9%20%22one%22%3B--", "'x':0,'y':0"), 201);
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'id':'café \\'one\\';--'}]}");
    expect_problem(put_marker(daemon, "%FF", "'x':0,'y':0"), 400, "");
}

TEST(a_listing_keeps_to_its_half_open_area)
{
    struct daemon *daemon = serve();
    expect_status(put_marker(daemon, "corner", "'x':-10,'y':-10"), 201);
    expect_status(put_marker(daemon, "east", "'x':10,'y':0"), 201);
    expect_status(put_marker(daemon, "north", "'x':0,'y':10"), 201);
    expect_status(put_marker(daemon, "far", "'x':33000000.25,'y':0"), 201);

    expect_json(get(daemon->guest, "/markers?area=-10,-10,10,10"), "{'markers':[{'id':'corner'}]}");
    expect_json(get(daemon->guest, "/markers?area=33000000,0,33000000.5,1"),
                "{'markers':[{'id':'far'}]}");
    expect_json(get(daemon->guest, "/markers?area=33000000.5,0,33000001,1"), "{'markers':[]}");
    expect_problem(get(daemon->guest, "/markers?area=5,5,0,0"), 400, "area");
}

TEST(a_body_is_json_whatever_its_type_says_and_may_have_a_byte_order_mark)
{
    struct request request = {"PUT", "/markers/a", json("\xef\xbb\xbf{'x':1,'y':2}\r\n"),
                              .headers = {"Content-Type: text/plain"}};
    expect_status(ask(serve()->admin, request), 201);
}

TEST(a_bad_marker_is_told_why)
{
    static const struct {
        const char *body, *cause;
    } cases[] = {
        {"", "JSON"},
        {"{'x':1,", "JSON"},
        {"[1,2]", "object"},
        {"{'x':1}", "\"y\""},
        {"{'x':'1','y':2}", "\"x\""},
        {"{'x':1,'x':2,'y':3}", "duplicate"},
        {"{'x':1,'y':2,'colour':'#fff'}", "colour"},
        {"{'x':1,'y':2,'id':'other'}", "\"id\""},
        {"{'x':1,'y':2,'id':7}", "must be a string"},
        {"{'x':1,'y':2,'name':'Zo\xeb'}", "UTF-8"}, /* Latin-1 */
        {"\xff\xfe{", "UTF-8"},                     /* UTF-16 */
        {"{'x':1,'y':2,'layer':'a b'}", "layer"},
        {"{'x':1,'y':2,'shape':{'square':1}}", "shape"},
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_problem(put(daemon->admin, "/markers/a", json(cases[i].body)), 400, cases[i].cause);
    expect_problem(put_marker(daemon, "a?layer=one", "'x':1,'y':2,'layer':'two'"), 400, "layer");
    expect_problem(put(daemon->admin, "/markers/a?lyer=one", AT_ORIGIN), 400, "lyer");
    expect_problem(get(daemon->guest, "/markers/a"), 404, "");
}

static struct reply put_long_text(struct daemon *daemon, const char *field, size_t length)
{
    return put_marker(daemon, field,
                      text("'x':0,'y':0,'%s':'%s'", field, bytes_repeated('a', length).data));
}

static struct reply put_line(struct daemon *daemon, int points)
{
    struct buffer line = {0};
    for (int i = 0; i < points; i++)
        buffer_printf(&line, "%s[%d,0]", i ? "," : "", i);
    return put_marker(daemon, "line",
                      text("'x':0,'y':0,'shape':{'line':[%s]}", bytes_from(&line).data));
}

TEST(a_marker_past_a_limit_is_told_the_limit)
{
    struct daemon *daemon = serve();
    expect_status(put_long_text(daemon, "name", 256), 201);
    expect_problem(put_long_text(daemon, "name", 257), 422, "256");
    expect_status(put_long_text(daemon, "data", 4094), 201);
    expect_problem(put_long_text(daemon, "data", 4095), 422, "4096");
    expect_status(put_line(daemon, 10000), 201);
    expect_problem(put_line(daemon, 10001), 422, "10000");
    expect_problem(put_long_text(daemon, "data", MIB), 413, "limit");
}

TEST(polygons_must_be_nested_as_in_geojson)
{
    struct daemon *daemon = serve();
    static const char *const wrong[][2] = {{"[]", "[[ring, hole"},
                                           {"[[]]", "polygon 0"},
                                           {"[[[0,0],[1,0],[1,1]]]", "ring 0 of polygon 0"},
                                           {"[[[[0,0],[9,0],[9,9]],[[1,1]]]]", "ring 1"}};
    for (size_t i = 0; i < COUNT(wrong); i++)
        expect_problem(
            put_marker(daemon, "a", text("'x':0,'y':0,'shape':{'polygons':%s}", wrong[i][0])), 400,
            wrong[i][1]);
}
