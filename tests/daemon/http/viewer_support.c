/* What the daemon tells the viewer, so that it can show the right thing or say why not. */
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/games/png_files.h"

static struct reply browse(struct client *client, const char *path)
{
    return ask(client, (struct request){"GET", path, .headers = {"Accept: text/html,*/*;q=0.8"}});
}

static struct daemon *serve_with_strays(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block((struct area){-2, -2, 2, 2}, 1));
    write_chunks(
        daemon, "world",
        CHUNKS(plain(31248, 31248, RED), plain(-CHUNK_LIMIT, 5, RED), plain(-CHUNK_LIMIT, 6, RED)));
    return daemon;
}

TEST(lands_far_apart_are_listed_by_size)
{
    expect_json(get(serve_with_strays()->guest, "/info"),
                "{'layers':[{'clusters':[[-32,-32,32,32],[-33554432,80,-33554416,112],"
                "[499968,499968,499984,499984]]}]}");
}

TEST(a_long_road_and_a_near_island_are_one_land)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 400, 1}, 1));
    write_chunks(daemon, "world", CHUNKS(plain(500, 300, RED)));
    ck_assert_ptr_null(json_object_get(layer_info(daemon->guest, "world"), "clusters"));
}

TEST(a_scatter_of_strays_gives_a_bounded_list)
{
    struct daemon *daemon = serve();
    struct chunk strays[100];
    for (int i = 0; i < (int)COUNT(strays); i++)
        strays[i] = plain(i % 20 * 90000, i / 20 * 90000, RED);
    write_chunks(daemon, "world", (struct chunks){.items = strays, .count = COUNT(strays)});
    ck_assert_uint_eq(
        json_array_size(json_object_get(layer_info(daemon->guest, "world"), "clusters")), 16);
}

TEST(export_names_the_area_of_the_largest_land)
{
    serve_with_strays();
    expect_contains(run_chunkmap(0, "export", "--db", STORE, "all.mbtiles").log,
                    "--area -32,-32,32,32");
    const char *log =
        run_chunkmap(0, "export", "--db", STORE, "main.png", "--area", "-32,-32,32,32").log;
    ck_assert_ptr_null(strstr(log, "--area"));
}

TEST(only_explored_land_has_soft_fog)
{
    write_picture("level.png", (struct area){-16, -16, 16, 16}, 1);
    run_chunkmap(0, "import", "level.png", "--db", STORE);
    struct daemon *daemon = serve();
    write_chunks(daemon, "player.7", CHUNKS(plain(0, 0, RED)));
    expect_json(get(daemon->admin, "/info"),
                "{'unit':'m','layers':[{'name':'player.7','fog':'soft'},"
                "{'name':'world','fog':'hard'}]}");
}

TEST(a_heartbeat_is_an_event_only_on_request)
{
    struct daemon *daemon = serve();
    struct stream *plain = listen_to(daemon->guest, "");
    expect_event(listen_to(daemon->guest, "heartbeat=1"), "heartbeat", "{}");
    ck_assert_str_eq(events_so_far(plain, daemon, "world"), "");
    expect_status(get(daemon->guest, "/events?heartbeat=often"), 400);
}

TEST(an_unknown_map_is_a_page_to_a_browser_and_a_problem_to_others)
{
    struct client *guest = serve()->guest;
    struct reply page = expect_status(browse(guest, "/maps/nope/"), 404);
    expect_contains(header(page, "Content-Type"), "text/html");
    struct reply moved = expect_status(browse(guest, "/maps/no%20pe"), 308);
    ck_assert_str_eq(header(moved, "Location"), "./no%20pe/");
    expect_contains(header(expect_status(get(guest, "/maps/nope/"), 404), "Content-Type"),
                    "application/problem+json");
}

TEST(the_admin_page_is_found_with_a_slash_too_and_cannot_be_framed)
{
    struct client *guest = serve("--private")->guest;
    expect_header(expect_status(get(guest, "/admin/"), 308), "Location", "../admin");
    expect_contains(header(expect_status(get(guest, "/admin"), 200), "Content-Security-Policy"),
                    "frame-ancestors 'none'");
}
