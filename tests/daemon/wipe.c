/* A server wipe: the save is emptied, and then another world grows in it. */
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/saves.h"

#define OLD_WORLD CHUNKS(plain(0, 0, RED), plain(1, 0, RED), plain(2, 0, RED), plain(40, 0, RED))
#define NEW_WORLD CHUNKS(plain(0, 0, BLUE), plain(-5, 7, BLUE))

static void write_save(struct chunks chunks, const char *bedroll)
{
    write_regions("save/Player/EOS_7", chunks);
    write_file("save/players.xml",
               json(text("<persistentplayerdata><player platform='EOS' userid='7'>"
                         "<bedroll pos='%s,60,0'/></player></persistentplayerdata>",
                         bedroll)));
}

static void empty_save(void)
{
    remove_tree("save/Player/EOS_7");
    remove_tree("save/players.xml");
}

static void expect_world(struct daemon *daemon, struct chunks chunks, const char *bedroll)
{
    expect_only(daemon->admin, "world", chunks);
    expect_only(daemon->admin, "player.EOS_7", chunks);
    expect_json(get(daemon->admin, "/markers"), text("{'markers':[{'x':%s}]}", bedroll));
}

static struct daemon *serve_old_world(void)
{
    write_save(OLD_WORLD, "1");
    return serve("save");
}

/* An invalidation returns only when the daemon has looked at the save as it is now. */
static void expect_pause(struct daemon *daemon)
{
    await_source(daemon, "paused", "content key");
    expect_status(post(daemon->admin, "/invalidate", bytes_of("")), 200);
    await_source(daemon, "paused", "content key");
    expect_contains(daemon_log(daemon), "is paused");
    expect_world(daemon, OLD_WORLD, "1");
}

static void expect_one_key_to_start_anew(struct daemon *daemon, struct chunks new_world)
{
    struct stream *stream = listen_to(daemon->guest, "");
    switch_world(daemon, "season 2");
    await_event(stream, "reset", "{'content_key':'season 2'}");
    await_source(daemon, "current", NULL);
    expect_world(daemon, new_world, "2");
    switch_world(daemon, "initial");
    expect_world(daemon, OLD_WORLD, "1");
}

TEST(a_wipe_under_a_running_daemon_leaves_the_old_world_whole)
{
    struct daemon *daemon = serve_old_world();
    empty_save();
    expect_pause(daemon);
    write_save(NEW_WORLD, "2");
    expect_pause(daemon);
    expect_one_key_to_start_anew(daemon, NEW_WORLD);
}

TEST(a_wipe_too_quick_to_be_seen_empty_is_still_a_wipe)
{
    struct daemon *daemon = serve_old_world();
    empty_save();
    write_save(NEW_WORLD, "2");
    expect_pause(daemon);
    expect_one_key_to_start_anew(daemon, NEW_WORLD);
}

TEST(a_wipe_between_runs_leaves_the_old_world_whole)
{
    stop(serve_old_world());
    remove_tree("save");
    write_save(NEW_WORLD, "2");
    struct daemon *daemon = serve("save");
    expect_pause(daemon);
    expect_one_key_to_start_anew(daemon, NEW_WORLD);
}

TEST(a_pause_outlasts_a_restart_and_a_new_world_on_the_same_ground)
{
    struct chunks same_ground =
        CHUNKS(plain(0, 0, BLUE), plain(1, 0, BLUE), plain(2, 0, BLUE), plain(40, 0, BLUE));
    struct daemon *daemon = serve_old_world();
    empty_save();
    expect_pause(daemon);
    stop(daemon);

    write_save(same_ground, "2");
    daemon = serve("save");
    expect_pause(daemon);
    expect_one_key_to_start_anew(daemon, same_ground);
}

TEST(the_current_key_again_carries_on_regardless)
{
    struct daemon *daemon = serve_old_world();
    empty_save();
    write_save(NEW_WORLD, "2");
    expect_pause(daemon);

    switch_world(daemon, "initial");
    await_source(daemon, "current", NULL);
    expect_world(daemon,
                 CHUNKS(plain(0, 0, BLUE), plain(-5, 7, BLUE), plain(1, 0, RED), plain(2, 0, RED),
                        plain(40, 0, RED)),
                 "2");
}

TEST(a_backup_that_is_put_back_ends_the_pause)
{
    struct daemon *daemon = serve_old_world();
    empty_save();
    expect_pause(daemon);
    write_save(OLD_WORLD, "1");
    await_source(daemon, "current", NULL);

    struct stream *stream = listen_to(daemon->guest, "");
    write_regions("save/Player/EOS_7", CHUNKS(plain(100, 0, GREEN)));
    await_tiles(stream, "world", area_of_cell(100, 0, CHUNK_SHIFT));
}

TEST(losing_one_small_player_is_no_wipe)
{
    write_regions("save/Player/8", CHUNKS(plain(9, 9, GREEN)));
    struct daemon *daemon = serve_old_world();
    struct stream *stream = listen_to(daemon->guest, "");
    remove_tree("save/Player/8");
    write_regions("save/Player/EOS_7", CHUNKS(plain(100, 0, GREEN)));
    await_tiles(stream, "world", area_of_cell(100, 0, CHUNK_SHIFT));
    expect_chunk(daemon->admin, "player.8", plain(9, 9, GREEN));
    ck_assert_ptr_null(strstr(daemon_log(daemon), "is paused"));
}
