#include "tests/support/api.h"

/* Pixels -32,16 to 160,64. */
#define LAND speckled_block((struct area){-2, 1, 10, 4}, 1)

static struct daemon *serve_land(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", LAND);
    return daemon;
}

static struct image expect_overview(struct client *client, const char *path, int level,
                                    const char *bounds)
{
    struct reply reply = expect_status(get(client, path), 200);
    expect_header(reply, "X-Map-Level", text("%d", level));
    expect_header(reply, "X-Map-Bounds", bounds);
    return overview_of(reply);
}

TEST(an_overview_shows_the_bounds_and_a_margin)
{
    struct image image = expect_overview(serve_land()->guest, "/overview.png", 0, "-34,14,162,66");
    expect_same_image(image, model_draw(model_of(LAND), (struct window){0, image.area}), "all");
}

TEST(an_overview_is_at_the_finest_level_that_fits)
{
    struct daemon *daemon = serve_land();
    expect_overview(daemon->guest, "/overview?max=196", 0, "-34,14,162,66");
    expect_overview(daemon->guest, "/overview?max=195", 1, "-36,12,164,68");
    struct image image = expect_overview(daemon->guest, "/overview?max=8", 6, "-192,-128,320,192");
    expect_same_image(image, model_draw(model_of(LAND), (struct window){6, image.area}), "coarse");
}

TEST(an_overview_is_at_most_2304_wide_unless_asked)
{
    struct daemon *daemon = serve();
    expect_overview(daemon->guest, "/overview?area=0,0,2300,1", 0, "-2,-2,2302,3");
    expect_overview(daemon->guest, "/overview?area=0,0,2301,1", 1, "-4,-4,2306,6");
    expect_overview(daemon->guest, "/overview?area=0,0,4092,1&max=4096", 0, "-2,-2,4094,3");
}

TEST(an_area_is_grown_to_whole_pixels_and_its_margin_stays_transparent)
{
    struct image image =
        expect_overview(serve_land()->guest, "/overview?area=-0.5,20,9.5,30", 0, "-3,18,12,32");
    struct window inside = {0, {-1, 20, 10, 30}};
    expect_agreement(image, model_draw(model_of(LAND), inside), "the area");
    ck_assert_uint_eq(count_visible(image), 11 * 10);
}

TEST(an_empty_overview_is_the_margin_around_the_origin)
{
    struct image image = expect_overview(serve()->guest, "/overview", 0, "-2,-2,2,2");
    ck_assert_uint_eq(count_visible(image), 0);
}

TEST(an_overview_follows_the_bounds_of_its_layers)
{
    struct daemon *daemon = serve_land();
    const char *etag = header(get(daemon->guest, "/overview"), "ETag");
    struct request again = {"GET", "/overview", .headers = {text("If-None-Match: %s", etag)}};
    write_chunks(daemon, "far", CHUNKS(plain(20, 20, RED)));
    expect_status(ask(daemon->guest, again), 304);
    expect_overview(daemon->admin, "/overview?layers=far,world", 0, "-34,14,338,338");

    write_chunks(daemon, "world", CHUNKS(plain(-20, 1, RED)));
    expect_overview(daemon->guest, "/overview", 0, "-322,14,162,66");
    expect_status(del(daemon->admin, "/chunks?area=-400,0,0,100"), 200);
    expect_overview(daemon->guest, "/overview", 0, "-2,14,162,66");
}

TEST(an_overview_spans_the_whole_coordinate_range)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world",
                 CHUNKS(plain(-2097152, -2097152, RED), plain(2097151, 2097151, BLUE)));
    struct image image = expect_overview(daemon->guest, "/overview?max=600", 17,
                                         "-33816576,-33816576,33816576,33816576");
    expect_color(image, -256, -256, RED);
    expect_color(image, 255, 255, BLUE);
}

TEST(a_bad_overview_request_is_told_why)
{
    static const char *const areas[] = {"0,0,0,5",   "5,0,0,5", "0,5,5,0",   "1,2,3",
                                        "1,2,3,4,5", "a,b,c,d", "0,0,nan,5", ""};
    struct daemon *daemon = serve_land();
    for (size_t i = 0; i < COUNT(areas); i++)
        expect_problem(get(daemon->guest, text("/overview?area=%s", areas[i])), 400, "area");
    expect_problem(get(daemon->guest, "/overview?max=big"), 400, "max");
    expect_problem(get(daemon->guest, "/overview?max=4097"), 422, "4096");
}
