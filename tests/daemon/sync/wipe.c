/* A wipe of a save without an identity: it is emptied, and then another world grows in it. */
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/games/saves.h"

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

/* The same 1,600 places, of which only the first `kept` have their old colours. */
static struct chunks repainted(size_t kept)
{
    struct chunks old = speckled_block((struct area){0, 0, 40, 40}, 1);
    struct chunk *chunks = scratch(old.count * sizeof *chunks);
    for (size_t i = 0; i < old.count; i++)
        chunks[i] = i < kept ? old.items[i] : plain(old.items[i].x, old.items[i].y, BLUE);
    return (struct chunks){chunks, old.count};
}

TEST(a_large_save_that_is_repainted_is_no_wipe)
{
    write_save(repainted(1600), "1");
    stop(serve("save"));
    write_save(repainted(50), "1");
    struct daemon *daemon = serve("save");
    await_source(daemon, "current", NULL);
    expect_chunk(daemon->guest, "world", repainted(50).items[1599]);
}

TEST(another_save_at_a_new_path_pauses)
{
    stop(serve_old_world());
    write_save(NEW_WORLD, "2");
    remove_tree("save/Player/EOS_7/r.1.0.7rm");
    ck_assert_int_eq(rename("save", "other"), 0);
    struct daemon *daemon = serve("other");
    expect_pause(daemon);
    expect_one_key_to_start_anew(daemon, NEW_WORLD);
}

TEST(the_same_save_at_a_new_path_carries_on)
{
    stop(serve_old_world());
    write_save(OLD_WORLD, "2");
    ck_assert_int_eq(rename("save", "moved"), 0);
    struct daemon *daemon = serve("moved");
    expect_json(get(daemon->admin, "/info"), "{'sources':[{'state':'current'}]}");
    expect_world(daemon, OLD_WORLD, "2");
}

TEST(a_vanished_players_xml_keeps_its_markers_until_it_is_back)
{
    struct daemon *daemon = serve_old_world();
    remove_tree("save/players.xml");
    expect_status(post(daemon->admin, "/invalidate", NO_BYTES), 200);
    expect_world(daemon, OLD_WORLD, "1");
    write_save(OLD_WORLD, "2");
    expect_status(post(daemon->admin, "/invalidate", NO_BYTES), 200);
    expect_world(daemon, OLD_WORLD, "2");
}
