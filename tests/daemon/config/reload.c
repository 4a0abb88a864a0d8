/* SIGHUP. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/png_files.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/stores.h"
#include "tests/support/usage.h"

#include <glob.h>
#include <limits.h>
#include <sys/resource.h>
#include <unistd.h>

#define RELOADED "reloaded the configuration"

static void expect_to_hear_a_marker(struct stream *stream, struct daemon *daemon, const char *map)
{
    expect_status(put(daemon->admin, text("/maps/%s/markers/m", map), json("{'x':1,'y':1}")), 201);
    expect(await_event(stream, "marker", "{'id':'m'}").type, "the stream has ended");
}

static void expect_end_without_markers(struct stream *stream)
{
    for (struct event event; (event = next_event(stream)).type;)
        ck_assert_str_ne(event.type, "marker");
}

TEST(a_reload_applies_the_file_and_keeps_streams_open)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a','name':'Before'}]}");
    expect_status(put(daemon->admin, "/markers/live", json("{'x':1,'y':1,'ttl':99}")), 201);
    struct stream *stream = listen_to(daemon->guest, "");
    expect_contains(reload_config(daemon, "{'maps':[{'id':'a','name':'After'},{'id':'b'}]}"),
                    RELOADED);
    expect_event(stream, "reset", "{'content_key':'initial'}");
    expect_json(get(daemon->guest, "/maps"), "{'maps':[{'name':'After'},{'id':'b'}]}");
    expect_status(get(daemon->guest, "/markers/live"), 200);
    expect_status(get(daemon->guest, "/maps/b/tiles/0/0/0"), 200);
    expect_to_hear_a_marker(stream, daemon, "a");
}

TEST_ROWS(a_bad_file_leaves_the_running_config_in_place, 3)
{
    const char *files[] = {"{'maps':[", "", "{'maps':[{'id':'a','name':'After','nmae':1}]}"};
    struct daemon *daemon = serve_config("{'maps':[{'id':'a','name':'Before'}]}");
    struct stream *stream = listen_to(daemon->guest, "");
    const char *log = reload_config(daemon, files[row]);
    expect_contains(log, row < 2 ? "not JSON at line 1" : "maps[0].nmae");
    expect_contains(log, "not reloaded");
    expect_json(get(daemon->guest, "/info"), "{'name':'Before'}");
    ck_assert_str_eq(events_so_far(stream, daemon, "world"), "");
}

TEST(a_map_that_is_taken_out_ends_its_streams_and_keeps_its_data)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a'},{'id':'b'}]}");
    expect_status(put(daemon->admin, "/maps/a/chunks/0/0", rgb555_body(plain(0, 0, RED))), 200);
    struct stream *of_a = stream_open(daemon->guest, "/maps/a/events", NULL);
    struct stream *at_root = listen_to(daemon->guest, "");
    reload_config(daemon, "{'maps':[{'id':'b'}]}");
    expect_status(get(daemon->admin, "/maps/a/info"), 404);
    expect_to_hear_a_marker(at_root, daemon, "b");
    expect_end_without_markers(of_a);

    reload_config(daemon, "{'maps':[{'id':'a'}]}");
    expect_chunk(daemon->guest, "world", plain(0, 0, RED));
}

TEST(a_layer_that_is_made_private_closes_at_once)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a'}]}");
    struct stream *of_guest = listen_to(daemon->guest, "");
    struct stream *of_admin = listen_to(daemon->admin, "");
    expect_status(get(daemon->guest, "/tiles/0/0/0"), 200);
    reload_config(daemon, "{'maps':[{'id':'a','public_layers':[]}]}");
    expect_status(get(daemon->guest, "/tiles/0/0/0"), 401);
    expect_to_hear_a_marker(of_admin, daemon, "a");
    expect_end_without_markers(of_guest);
}

TEST(sources_are_added_and_dropped)
{
    write_map_file("save/Player/7.map", 3, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve_config("{'maps':[{'id':'a'}]}");
    reload_config(daemon, "{'maps':[{'id':'a','sources':['save']}]}");
    expect_only(await_ready(daemon)->guest, "world", CHUNKS(plain(0, 0, RED)));

    reload_config(daemon, "{'maps':[{'id':'a'}]}");
    write_map_file("save/Player/7.map", 3, CHUNKS(plain(0, 0, BLUE)));
    expect_json(post(daemon->admin, "/invalidate", NO_BYTES), "{'changed':0}");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
}

TEST(new_bounds_move_a_picture)
{
    const char *config = "{'maps':[{'id':'a','sources':[{'path':'level.png','bounds':[%s]}]}]}";
    write_picture("level.png", (struct area){0, 0, 16, 16}, 1);
    struct daemon *daemon = serve_config(text(config, "0,0,16,16"));
    reload_config(daemon, text(config, "32,32,48,48"));
    expect_layer(await_ready(daemon)->guest, "world", 1, (struct area){32, 32, 48, 48});
}

TEST(flags_still_win_and_a_change_that_needs_a_restart_says_so)
{
    write_config("{'maps':[{'id':'a'}]}");
    struct daemon *daemon = serve("--config", CONFIG, "--private");
    const char *log = reload_config(
        daemon, "{'pool_mb':1,'maps':[{'id':'a','public_layers':['world']},{'id':'b'}]}");
    expect_contains(log, "next start");
    expect_status(get(daemon->guest, "/maps/a/tiles/0/0/0"), 401);
    expect_status(get(daemon->guest, "/maps/b/tiles/0/0/0"), 401);
}

TEST(a_reload_does_not_let_go_of_the_store)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a'}]}");
    reload_config(daemon, "{'maps':[{'id':'a','sources':['later']}]}");
    expect_contains(run_chunkmap(1, "serve", "--db", STORE, "--listen", "127.0.0.1:0").log,
                    "chunkmap serve");
}

TEST(a_reload_keeps_the_pool)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a'}]}");
    expect_status(get(daemon->guest, "/tiles/0/0/0"), 200);
    reload_config(daemon, "{'maps':[{'id':'a','name':'After'}]}");
    expect_status(get(daemon->guest, "/tiles/0/0/0"), 200);
    expect_contains(get(daemon->admin, "/metrics").body.data, "\nchunkmap_pool_hits_total 1\n");
}

static bool has_open(const struct daemon *daemon, const char *name)
{
    glob_t links = {0};
    glob(text("/proc/%d/fd/*", (int)daemon->process.pid), 0, NULL, &links);
    bool is_open = false;
    for (size_t i = 0; i < links.gl_pathc; i++) {
        char target[PATH_MAX] = "";
        is_open |= readlink(links.gl_pathv[i], target, sizeof target - 1) > 0 &&
                   text_has_ending(target, name);
    }
    globfree(&links);
    return is_open;
}

/* A reload gives up on a lock after a while, so a very slow machine gets further tries. */
TEST(requests_are_answered_while_a_reload_waits_for_a_locked_source)
{
    bool was_answered_meanwhile = false;
    for (int attempt = 0; attempt < 5 && !was_answered_meanwhile; attempt++) {
        const char *table = text("table%d.db", attempt);
        struct daemon *daemon = serve_config("{'maps':[{'id':'a','name':'Before'}]}");
        sqlite3 *game = sql_open(table);
        sql_run(game, "CREATE TABLE chunks (x INTEGER, y INTEGER, colors BLOB); BEGIN EXCLUSIVE");
        write_config(text("{'maps':[{'id':'a','name':'After','sources':['%s']}]}", table));
        kill(daemon->process.pid, SIGHUP);
        while (!has_open(daemon, table))
            usleep(POLL_MICROSECONDS);
        was_answered_meanwhile =
            json_matches(json_of(get(daemon->guest, "/info")), "{'name':'Before'}");
        sqlite3_close(game);
        while (!strstr(daemon_log(daemon), RELOADED))
            usleep(POLL_MICROSECONDS);
        expect_json(get(daemon->guest, "/info"), "{'name':'After'}");
        stop(daemon);
    }
    ck_assert(was_answered_meanwhile);
}

TEST(a_reload_whose_sources_cannot_be_followed_changes_nothing)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon =
        serve_config("{'maps':[{'id':'a','name':'Before','sources':['save']}]}");
    struct stream *stream = listen_to(daemon->guest, "");
    /* Each of these maps needs descriptors of its own, and only a few are left. */
    struct buffer maps = {0};
    for (int i = 0; i < 40; i++)
        buffer_printf(&maps, "{'id':'m%d','sources':['save']},", i);
    struct rlimit usual;
    ck_assert_int_eq(prlimit(daemon->process.pid, RLIMIT_NOFILE, NULL, &usual), 0);
    struct rlimit tight = {count_descriptors(daemon) + 20, usual.rlim_max};
    ck_assert_int_eq(prlimit(daemon->process.pid, RLIMIT_NOFILE, &tight, NULL), 0);
    const char *log = reload_config(
        daemon,
        text("{'maps':[%s{'id':'a','name':'After','sources':[{'path':'save','layer':'other'}]}]}",
             bytes_from(&maps).data));
    expect_contains(log, "cannot follow the sources of map");
    expect_contains(log, "not reloaded");

    expect_json(get(daemon->guest, "/maps"), "{'maps':[{'name':'Before'}]}");
    write_regions("save/Player/7", CHUNKS(plain(100, 0, GREEN)));
    await_tiles(stream, "world", area_of_cell(100, 0, CHUNK_SHIFT));
}
