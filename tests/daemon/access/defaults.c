/* With no flag, a game's map gives nothing away, through the daemon or through an export. */
#include "core/base/file.h"
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/png_files.h"
#include "tests/support/games/saves.h"

#include <sys/stat.h>
#include <unistd.h>

#define export(status, ...) run_chunkmap(status, "export", "--db", STORE, __VA_ARGS__)
#define TILE "/tiles/0/0/0"

static void write_game(int kind)
{
    if (kind == 0)
        write_regions("game/Player/7", CHUNKS(plain(0, 0, RED)));
    else if (kind == 1)
        WRITE_MCA("game/region", {.blocks = stone_floor});
    else if (kind == 2)
        write_picture("game/biomes.png", (struct area){0, 0, 16, 16}, 1);
    else {
        write_luanti_settings("game", "backend = sqlite3\n");
        crash_after("game/map.sqlite", text(BLOCKS_TABLE "%s", luanti_grass_sql(0)));
    }
}

TEST_ROWS(a_games_map_is_private_until_it_is_opened, 4)
{
    write_game(row);
    struct daemon *daemon = serve_as_given("game");
    expect_problem(get(daemon->guest, TILE), 401, "--public");
    expect_problem(get(daemon->guest, "/markers?token=old"), 401, "the link");
    expect_problem(get(daemon->guest, "/tokens"), 401, "Authorization: Bearer");
    expect_json(get(daemon->guest, "/info"), "{'layers':[]}");
    expect_contains(daemon_log(daemon), "no public layers (--public");
    const char *query = strchr(read_file(STORE ".link").data, '?');
    expect_status(get(daemon->guest, text(TILE "%.*s", (int)strcspn(query, "\n"), query)), 200);
    stop(daemon);

    daemon = serve_as_given("--public");
    expect_status(get(daemon->guest, TILE), 200);
    stop(daemon);
    expect_status(get(serve_as_given()->guest, TILE), 401);
}

TEST(a_picture_is_public_and_the_log_offers_no_flag_that_was_given)
{
    write_picture("plan.png", (struct area){0, 0, 16, 16}, 1);
    struct daemon *daemon = serve_as_given("plan.png");
    expect_status(get(daemon->guest, TILE), 200);
    stop(daemon);
    daemon = serve_as_given("plan.png", "--private", "--show-players");
    expect(!strstr(daemon_log(daemon), "--private"), "the log is: %s", daemon_log(daemon));
    expect_contains(run_chunkmap(2, "serve", "--public", "--private").log, "exclude");
}

TEST(a_save_that_arrives_after_the_start_is_never_public)
{
    ck_assert_int_eq(mkdir("game", 0700), 0);
    setenv("CHUNKMAP_TOKEN", ADMIN_TOKEN, true);
    struct daemon *daemon = launch("game", "--db", STORE);
    write_game(0);
    expect_status(get(await_ready(daemon)->guest, TILE), 401);
    while (!json_matches(json_of(get(daemon->admin, "/info")), "{'axes':{'y':{'name':'z'}}}"))
        usleep(10 * POLL_MICROSECONDS);
    expect_status(get(daemon->guest, TILE), 401);
}

TEST(an_export_to_publish_takes_only_what_was_last_served_as_public)
{
    struct daemon *daemon = serve_as_given("--private");
    write_chunks(daemon, "world,roads", CHUNKS(plain(0, 0, RED)));
    expect_contains(export(1, "site", "--site").log, "--public");
    expect_contains(export(1, "tiles/").log, "--public");
    ck_assert(!file_exists("site/index.html") && !folder_exists("tiles/1"));
    export(0, "own.png");
    export(0, "own.mbtiles");
    export(0, "opened", "--site", "--public");
    ck_assert(folder_exists("opened/map-main/layer-world"));
    stop(daemon);

    daemon = serve_as_given();
    struct request roads = {"PATCH", "/settings", .body = json("{'public_layers':['ro*']}")};
    expect_status(ask(daemon->admin, roads), 200);
    write_config("{'maps':[{'id':'main','public_layers':['world','roads']}]}");
    export(0, "site", "--site", "--config", CONFIG);
    ck_assert_str_eq(run_shell("echo site/*/layer-*").output, "site/map-main/layer-roads\n");
}

TEST(a_game_that_was_never_served_is_published_only_on_request)
{
    write_game(1);
    expect_contains(export(1, "site", "--site", "game").log, "--public");
    export(0, "site", "--site", "game", "--public");
    expect_contains(read_file("site/map-main/info.json").data, "\"grid\"");
    expect_contains(export(1, "site", "--site", "game").log, "--public");
}
