/* The XYZ routes, and those of the 7 Days to Die dashboard. */
#include "tests/support/api.h"

static struct daemon *serve_land(const char *flag)
{
    struct daemon *daemon = serve(flag);
    write_chunks(daemon, "world", speckled_block((struct area){-9, -3, 4, 10}, 1));
    write_chunks(daemon, "player.7", CHUNKS(plain(0, 0, RED)));
    return daemon;
}

static struct image picture_at(struct client *client, const char *path, int west, int south)
{
    return decode_png(expect_status(get(client, path), 200).body, west, south);
}

TEST(xyz_tiles_are_ours_counted_from_the_north_west)
{
    static const char *const pairs[][2] = {
        {"/xyz/18/131072/131071.png", "/tiles/0/0/0?border=0"},
        {"/xyz/18/131071/131072", "/tiles/0/-1/-1?border=0"},
        {"/xyz/16/32767/32767?fog=soft", "/tiles/2/-1/0?border=0&fog=soft"},
        {"/xyz/1/1/1", "/tiles/17/0/-1?border=0"},
        {"/maps/main/xyz/1/0/0.png?border=1", "/tiles/17/-1/0"},
    };
    struct client *guest = serve_land(NULL)->guest;
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        struct image image = picture_at(guest, pairs[i][0], 0, 0);
        expect(count_visible(image), "%s is blank", pairs[i][0]);
        expect_same_image(image, picture_at(guest, pairs[i][1], 0, 0), pairs[i][0]);
    }
}

TEST(tiles_out_of_range_are_refused)
{
    static const char *const paths[] = {"/xyz/0/0/0",      "/xyz/19/0/0",    "/xyz/1/2/0",
                                        "/xyz/1/0/-1",     "/map/5/0/0",     "/map/-1/0/0",
                                        "/map/4/262144/0", "/map/0/0/-16385"};
    struct client *guest = serve()->guest;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        expect_problem(get(guest, paths[i]), 404, "z runs from");
    expect_problem(get(guest, "/xyz/1/0/north.png"), 400, "integers");
}

TEST(tilejson_leads_to_the_tiles_that_its_caller_may_read)
{
    struct daemon *daemon = serve_land(NULL);
    const char *token = grant(daemon, "'role':'read','layers':['player.7']")->token;
    const char *query = text("?layers=player.7&token=%s", token);
    expect_json(get(daemon->guest, text("/tilejson.json%s", query)),
                text("{'tilejson':'3.0.0','minzoom':1,'maxzoom':18,"
                     "'tiles':['%s/maps/main/xyz/{z}/{x}/{y}.png%s']}",
                     daemon->origin, query));
    expect_color(picture_at(daemon->guest, text("/xyz/18/131072/131071.png%s", query), 0, 0), 0, 0,
                 RED);
    expect_status(get(daemon->guest, "/tilejson.json?layers=player.7"), 401);
}

TEST(tilejson_follows_a_proxy_and_has_no_bounds_without_chunks)
{
    struct request request = {"GET", "/tilejson.json",
                              .headers = {"Host: maps.test", "X-Forwarded-Proto: https",
                                          "X-Forwarded-Prefix: /our game/"}};
    struct reply reply =
        expect_json(ask(serve()->guest, request),
                    "{'tiles':['https://maps.test/our%20game/maps/main/xyz/{z}/{x}/{y}.png']}");
    expect(!json_object_get(json_of(reply), "bounds"), "%s", reply.body.data);
}

TEST_ROWS(a_dashboard_tile_is_a_quarter_of_ours, 5)
{
    struct client *guest = serve_land(NULL)->guest;
    for (int x = -2; x < 2; x++)
        for (int y = -2; y < 2; y++) {
            const char *path = text("/map/%d/%d/%d.png?t=1700000000", row, x, y);
            struct image image = picture_at(guest, path, 128 * x, 128 * y);
            expect_size(image, 128, 128);
            expect_agreement(image, get_tile(guest, (struct tile_id){4 - row, x >> 1, y >> 1}, ""),
                             path);
        }
}

TEST(panels_learn_the_tiling_and_the_size)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(-128, 5, RED), plain(127, 127, RED)));
    expect_json(get(daemon->guest, "/map/mapinfo.json"), "{'blockSize':128,'maxZoom':4}");
    expect_json(get(daemon->guest, "/api/map/config"),
                "{'data':{'enabled':true,'mapBlockSize':128,'maxZoom':4,"
                "'mapSize':{'x':4096,'y':255,'z':4096}}}");
}

static struct reply ask_as_panel(struct daemon *daemon, const char *path, const char *secret)
{
    return ask(daemon->guest, (struct request){"GET", path,
                                               .headers = {"X-SDTD-API-TOKENNAME: panel",
                                                           text("X-SDTD-API-SECRET: %s", secret)}});
}

TEST(a_panels_secret_is_a_token_on_its_routes_alone)
{
    static const char *const paths[] = {"/map/4/0/0.png", "/map/mapinfo.json", "/api/map/config"};
    struct daemon *daemon = serve_land("--private");
    const char *secret = grant(daemon, "'role':'read','layers':['world']")->token;
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        expect_problem(get(daemon->guest, paths[i]), 403, "private");
        expect_problem(ask_as_panel(daemon, paths[i], "wrong"), 403, "unknown");
        expect_problem(ask_as_panel(daemon, text("%s?layers=player.7", paths[i]), secret), 403,
                       "layer");
        expect_contains(
            header(expect_status(ask_as_panel(daemon, paths[i], secret), 200), "Cache-Control"),
            "private");
    }
    expect_status(ask_as_panel(daemon, "/tiles/0/0/0", secret), 401);
}
