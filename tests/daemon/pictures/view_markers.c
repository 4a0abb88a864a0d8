/* /view with markers. The browser's tests compare its pictures with the page's. */
#include "tests/support/config.h"
#include "tests/support/games/generator.h"
#include "tests/support/games/png_files.h"
#include "tests/support/players.h"

#include <sys/stat.h>

#define VIEW "/view?markers=1&span=200&width=200&height=200&"
#define NORTH_RED RGB(0xd9, 0x3a, 0x40)
/* This far from a badge's middle, its colour shows beside the icon of a pin. */
#define BESIDE 5

static void add(struct daemon *daemon, const char *markers)
{
    expect_status(post(daemon->admin, "/markers", json(text("[%s]", markers))), 200);
}

/* The picture's middle is 0, 0. */
static struct image view(struct client *client, const char *query)
{
    return decode_png(expect_status(get(client, text(VIEW "%s", query)), 200).body, -100, -100);
}

TEST(markers_show_by_their_rules_and_only_on_request)
{
    struct daemon *daemon = serve();
    add(daemon, "{'x':30,'y':40,'color':'#f00'},"
                "{'x':0,'y':-9000,'color':'#0f0','edge':true},"
                "{'x':-9000,'y':0,'color':'#00f','edge':true,'ttl':60},"
                "{'x':9000,'y':0,'data':{'edge':true}},"
                "{'x':-30,'y':40,'targets':['map','compass']},"
                "{'x':-30,'y':-40,'min_distance':51},"
                "{'x':30,'y':-40,'max_distance':49}");
    struct image shown = view(daemon->guest, "x=0&y=0&shape=round");
    expect_color(shown, 30 + BESIDE, 40, RED);
    expect_color(shown, BESIDE, -84, GREEN);
    expect_color(shown, -84 + BESIDE, 0, BLUE);
    expect_color(shown, 4, 92, NORTH_RED);
    static const int empty[][2] = {{84, 0}, {-30, 40}, {-30, -40}, {30, -40}, {0, 0}};
    for (size_t i = 0; i < COUNT(empty); i++)
        expect_color(shown, empty[i][0], empty[i][1], FOG);
    ck_assert_uint_eq(count_visible(decode_png(get(daemon->guest, "/view?x=0&y=0").body, 0, 0)), 0);
}

TEST(a_view_follows_a_marker_and_turns_with_it)
{
    struct daemon *daemon = serve();
    add(daemon, "{'id':'a/b','x':500,'y':500,'heading':90,'color':'#00f'},"
                "{'x':550,'y':500,'color':'#f00'}");
    struct image turned = view(daemon->guest, "follow=world/a/b&rotation=heading");
    expect_color(turned, BESIDE, 50, RED);
    expect_color(turned, -97, 0, NORTH_RED);
    expect_color(turned, 0, 3, BLUE);
    expect_color(turned, -9, 9, FOG);
    struct image upright = view(daemon->guest, "follow=world/a/b&x=0&y=0");
    expect_color(upright, 50 + BESIDE, 0, RED);
    expect_color(upright, 3, 0, BLUE);
    expect_color(upright, 9, -9, FOG);

    expect_problem(get(daemon->guest, VIEW "follow=world/gone"), 404, "gone");
    expect_problem(get(daemon->guest, VIEW "follow=a%20b/c"), 400, "`follow`");
    expect_problem(get(daemon->guest, VIEW "x=0&y=0&rotation=heading"), 400, "`follow`");
    expect_problem(get(daemon->guest, VIEW "x=0&y=0&marker_scale=5"), 400, "0.5 to 4");
}

TEST(each_caller_sees_their_own_markers_and_no_cache_keeps_them)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','max_age':60}]}");
    push_player(daemon, "ann", "'x':0,'y':0");
    add(daemon, "{'layer':'player.ann','x':30,'y':0,'color':'#f00'},"
                "{'layer':'player.ann','id':'position','x':0,'y':50,'color':'#00f'},"
                "{'layer':'player.bo','x':-30,'y':0,'color':'#0f0'}");
    struct client *ann = sign_in_as(daemon, "ann");
    struct image own = view(ann, "follow=ann");
    expect_color(own, 30 + BESIDE, 0, RED);
    expect_color(own, -30, 0, FOG);
    expect_color(own, 0, 50, FOG);
    expect_color(view(daemon->guest, "x=0&y=0"), 30, 0, FOG);
    expect_color(view(daemon->admin, "x=0&y=0"), -30 + BESIDE, 0, GREEN);
    expect_color(view(daemon->admin, "x=0&y=0&layers=player.ann"), -30, 0, FOG);
    expect_status(get(daemon->guest, VIEW "follow=shared.ann/live"), 401);
    expect_status(get(daemon->guest, VIEW "follow=ann"), 404);
    expect_header(get(daemon->guest, VIEW "x=0&y=0"), "Cache-Control", "no-cache");
    expect_header(get(ann, "/view?follow=ann"), "Cache-Control", "private, no-cache");

    const char *before = header(get(ann, VIEW "follow=ann"), "ETag");
    expect_status(del(daemon->admin, "/players/ann"), 204);
    ck_assert_str_ne(header(get(ann, VIEW "follow=ann"), "ETag"), before);
    expect_color(view(ann, "follow=shared.ann/live"), 30 + BESIDE, -50, RED);
}

TEST(a_floor_and_a_moment_have_their_own_markers)
{
    struct daemon *daemon = serve();
    expect_json(ask(daemon->admin,
                    (struct request){"PATCH", "/layers/cellar", json("{'floor':[-9,0]}"), {0}}),
                "{}");
    add(daemon, "{'id':'a','layer':'cellar','x':9000,'y':0,'color':'#f00','edge':true}");
    expect_color(view(daemon->admin, "x=0&y=0"), 84, 0, FOG);
    expect_status(post(daemon->admin, "/moments", NO_BYTES), 201);
    expect_status(del(daemon->admin, "/markers/a?layer=cellar"), 204);
    expect_color(view(daemon->admin, "x=0&y=0&layers=cellar"), 84, 0, FOG);
    expect_color(view(daemon->admin, "x=0&y=0&layers=cellar&at=1"), 84 + BESIDE, 0, RED);
}

TEST(a_view_shows_the_readable_floor_that_its_marker_is_on)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','public_layers':['world','a*']}]}");
    static const struct {
        const char *layer, *heights;
        pixel color;
    } floors[] = {{"world", "0,3", RED}, {"attic", "3,6", GREEN}, {"vault", "-9,-1", BLUE}};
    for (size_t i = 0; i < COUNT(floors); i++) {
        write_chunks(daemon, floors[i].layer, CHUNKS(plain(2, 0, floors[i].color)));
        struct request patch = {"PATCH", text("/layers/%s", floors[i].layer),
                                .body = json(text("{'floor':[%s]}", floors[i].heights))};
        expect_status(ask(daemon->admin, patch), 200);
    }
    add(daemon, "{'id':'up','x':0,'y':0,'height':3},{'id':'down','x':0,'y':0,'height':-50},"
                "{'id':'box','layer':'attic','x':0,'y':0},"
                "{'layer':'attic','x':-30,'y':0,'color':'#00f'}");
    struct image upstairs = view(daemon->guest, "follow=up");
    expect_color(upstairs, 40, 8, GREEN);
    expect_color(upstairs, -30 + BESIDE, 0, BLUE);
    expect_color(view(daemon->guest, "follow=up&layers=world"), 40, 8, RED);
    expect_color(view(daemon->guest, "follow=attic/box"), 40, 8, GREEN);
    expect_color(view(daemon->admin, "follow=down"), 40, 8, BLUE);
    expect_color(view(daemon->guest, "follow=down"), 40, 8, RED);
}

TEST(a_generated_floor_keeps_its_markers_to_itself)
{
    struct daemon *daemon = serve_config(
        text("{'maps':[{'id':'main','sources':[{'path':'%s','layer':'cellar','floor':[-9,0]}]}]}",
             mock_new()->template));
    add(daemon, "{'layer':'cellar','x':30,'y':0,'color':'#f00'}");
    expect_color(view(daemon->admin, "x=0&y=0"), 30 + BESIDE, 0, FOG);
}

TEST(a_map_has_icons_of_its_own_and_the_pin_for_those_it_lacks)
{
    mkdir("icons", 0700);
    struct image icon = write_picture("icons/well.png", (struct area){21, -9, 39, 9}, 1);
    write_file("icons/broken.png", bytes_of("no picture"));
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','icons':'icons'}]}");
    add(daemon, "{'x':30,'y':0,'icon':'well.png'},{'x':-30,'y':0,'icon':'broken','color':'#f00'}");
    struct image shown = view(daemon->guest, "x=0&y=0");
    expect_agreement(shown, icon, "the icon");
    expect_color(shown, -30 + BESIDE, 0, RED);
}

TEST(shapes_keep_their_course_however_far_they_reach)
{
    struct daemon *daemon = serve();
    add(daemon, "{'x':1e12,'y':0,'color':'#f00','shape':{'line':[[-1e12,-5e11],[1e12,5e11]]}}");
    expect_color(view(daemon->guest, "x=0&y=0"), 60, 30, RED);
    expect_color(view(daemon->guest, "x=0&y=0"), 60, 60, FOG);
    add(daemon, "{'x':1e7,'y':0,'color':'#00f','shape':{'circle':6e7}}");
    expect_color(view(daemon->guest, "x=0&y=0"), 60, 60, RGBA(0, 0, 255, 40));
    static const char *const extremes[] = {"span=1e-300", "span=1e15", "width=1&height=32",
                                           "width=15&height=15&shape=round"};
    for (size_t i = 0; i < COUNT(extremes); i++)
        expect_status(get(daemon->guest, text("/view?markers=1&x=0&y=0&%s", extremes[i])), 200);
}

TEST(what_a_limit_leaves_out_is_told)
{
    struct daemon *daemon = serve();
    expect_status(post(daemon->admin, "/markers", numbered_markers("m", 2001, "")), 200);
    expect_header(get(daemon->guest, "/view?markers=1&x=0&y=0&span=9000"), "X-Markers-Omitted",
                  "1");
    ck_assert_ptr_null(header(get(daemon->guest, VIEW "x=0&y=0"), "X-Markers-Omitted"));

    struct buffer zigzag = {0};
    for (int i = 0; i < 2000; i++)
        buffer_printf(&zigzag, "[%d,%d],", i % 2 ? 90 : -90, i % 90);
    add(daemon, text("{'x':0,'y':0,'shape':{'polygon':[%s[0,0]]}}", bytes_from(&zigzag).data));
    expect_header(get(daemon->guest, VIEW "x=0&y=0"), "X-Markers-Omitted", "1");
}

TEST(polygons_are_filled_except_for_their_holes)
{
    struct daemon *daemon = serve();
    add(daemon, "{'x':-70,'y':-70,'color':'#f00','shape':{'polygons':["
                "[[[-80,-80],[0,-80],[0,0],[-80,0]],[[-50,-50],[-20,-50],[-20,-20],[-50,-20]]],"
                "[[[20,20],[60,20],[60,60],[20,60],[20,20]]]]}}");
    struct image shown = view(daemon->guest, "x=0&y=0");
    expect_color(shown, -20, -35, RED);
    expect_color(shown, 60, 40, RED);
    expect_color(shown, -35, -35, 0);
    expect_color(shown, 10, 10, 0);
    expect_json(get(daemon->guest, "/markers?area=50,50,55,55"), "{'markers':[{'x':-70}]}");
}

TEST(a_built_in_icon_is_served_in_any_size_and_colour)
{
    struct client *guest = serve()->guest;
    struct image icon =
        decode_png(expect_status(get(guest, "/icons/pin.png?size=64&color=00f"), 200).body, 0, 0);
    ck_assert_int_eq(area_width(icon.area), 64);
    expect_color(icon, 0, 0, FOG);
    expect_color(icon, 14, 32, BLUE);
    expect_problem(get(guest, "/icons/pin?color=blue"), 400, "ffcc00");
    expect_problem(get(guest, "/icons/pin?size=257"), 422, "256");
    expect_problem(get(guest, "/icons/unicorn"), 404, "built in");
}

TEST(a_view_has_all_four_compass_letters)
{
    struct image shown = view(serve()->guest, "x=0&y=0");
    static const int places[][2] = {{97, 0}, {0, -98}, {-98, 0}};
    for (size_t i = 0; i < COUNT(places); i++)
        expect_color(shown, places[i][0], places[i][1], RGB(0x23, 0x2a, 0x33));
}
