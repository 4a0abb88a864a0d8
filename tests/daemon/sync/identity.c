/* A game says who its world is, which tells a wipe from a restore, a trim or a slow upload. */
#include "tests/support/config.h"
#include "tests/support/games/game_worlds.h"
#include "tests/support/games/nbt.h"
#include "tests/support/games/saves.h"
#include "tests/support/players.h"
#include "tests/support/store/stores.h"

#include <unistd.h>

static struct daemon *serve_world(const struct game_world *world)
{
    write_game_world(world);
    return serve("world");
}

static void expect_seasons(struct daemon *daemon, const char *map, size_t count)
{
    ck_assert_uint_eq(json_array_size(seasons_of(daemon, map)), count);
}

static const char *current_key(struct daemon *daemon, const char *map)
{
    return json_string_value(
        json_object_get(json_of(get(daemon->admin, text("/maps/%s/info", map))), "content_key"));
}

static void await_new_season(struct daemon *daemon, const char *map, const char *old_key)
{
    while (text_equal(current_key(daemon, map), old_key))
        usleep(10 * POLL_MICROSECONDS);
}

/* Expects that the first season has one permanent moment, with so many chunks. */
static void expect_kept(struct daemon *daemon, const char *map, int chunks)
{
    json_t *moments = permanent_moments(daemon, map, "initial");
    ck_assert_uint_eq(json_array_size(moments), 1);
    int id = (int)json_integer_value(json_object_get(json_array_get(moments, 0), "id"));
    ck_assert_int_eq(count_chunks(daemon, map, text("season=initial&at=%d", id)), chunks);
}

static struct bytes first_chunk(struct daemon *daemon, enum game game, const char *query)
{
    const char *path = text("/chunks/%d/%d?%s", world_chunk_x(0, 0), world_chunk_y(game), query);
    return expect_status(get(daemon->admin, path), 200).body;
}

static void await_pause(struct daemon *daemon, const char *pause)
{
    const char *pattern = text("{'sources':[{'state':'paused','pause':'%s'}]}", pause);
    while (!json_matches(json_of(get(daemon->admin, "/info")), pattern))
        usleep(10 * POLL_MICROSECONDS);
}

TEST_ROWS(a_small_new_world_in_the_same_places_starts_a_season, GAMES + 2)
{
    struct game_world world = old_world(row < GAMES    ? (enum game)row
                                        : row == GAMES ? MINECRAFT
                                                       : LUANTI);
    struct daemon *daemon = serve_world(&world);
    struct bytes old = first_chunk(daemon, world.game, "");
    world.seed += row < GAMES;
    world.clock = 30;
    world.chunks[0]++;
    write_game_world(&world);
    await_new_season(daemon, "main", "initial");
    await_chunk_count(daemon, "main", 9);
    expect_seasons(daemon, "main", 2);
    ck_assert_int_eq(count_chunks(daemon, "main", "season=initial"), 8);
    ck_assert(bytes_equal(first_chunk(daemon, world.game, "season=initial"), old));
    ck_assert(bytes_equal(first_chunk(daemon, world.game, ""), old) == (row >= GAMES));
}

TEST_ROWS(a_restore_is_followed_once_a_moment_has_the_state_before, GAMES)
{
    struct game_world world = old_world(row);
    struct daemon *daemon = serve_world(&world);
    world.clock /= 2;
    world.chunks[1] = 1;
    write_game_world(&world);
    let_daemon_look(daemon);
    json_t *source = await_source(daemon, "current", NULL);
    ck_assert(json_is_string(json_object_get(source, "last_change")));
    expect_seasons(daemon, "main", 1);
    ck_assert_int_eq(count_chunks(daemon, "main", ""), row == SEVEN_DAYS ? 8 : 7);
    expect_kept(daemon, "main", 8);
}

TEST(an_older_file_of_a_save_is_a_restore_only_if_its_bytes_differ)
{
    struct game_world world = old_world(SEVEN_DAYS);
    write_game_world(&world);
    run_chunkmap(0, "import", "world", "--db", STORE);
    const char *path = world_region_path(SEVEN_DAYS, 0);
    for (int pass = 0; pass < 2; pass++) {
        if (pass)
            write_world_region(&(struct game_world){SEVEN_DAYS, 2, 0, {2}}, 0);
        set_file_time(path, SAVED_AT - 1000 - 1000 * pass);
        run_chunkmap(0, "import", "world", "--db", STORE);
        ck_assert_int_eq(sql_run_on(STORE, "SELECT count(*) FROM moments WHERE is_permanent"),
                         pass);
    }
}

TEST_ROWS(playing_takes_no_permanent_moment, GAMES)
{
    struct game_world world = old_world(row);
    struct daemon *daemon = serve_world(&world);
    world.clock += 300;
    world.chunks[1] = 3;
    write_game_world(&world);
    await_chunk_count(daemon, "main", 9);
    ck_assert_uint_eq(json_array_size(permanent_moments(daemon, "main", "initial")), 0);
}

/* An invalidation after each file makes the copy as slow as any can be. */
TEST(a_backup_that_is_copied_back_a_file_at_a_time_keeps_the_season)
{
    struct game_world world = old_world(MINECRAFT);
    struct daemon *daemon = serve_world(&world);
    expect_status(put(daemon->admin, "/markers/home", json("{'x':1,'y':2}")), 201);
    remove_tree("world");
    for (int region = 0; region < WORLD_REGIONS; region++) {
        write_world_region(&world, region);
        let_daemon_look(daemon);
        await_pause(daemon, "unidentified");
        ck_assert_int_eq(count_chunks(daemon, "main", ""), 8);
    }
    write_identity(&world);
    await_source(daemon, "current", NULL);
    expect_seasons(daemon, "main", 1);
    expect_status(get(daemon->admin, "/markers/home"), 200);
}

TEST_ROWS(a_save_that_lacks_a_few_chunks_after_a_pause_is_the_same_world, 2)
{
    struct chunks all = speckled_block((struct area){0, 0, 79, 22}, 1);
    struct game_world world = old_world(SEVEN_DAYS);
    write_map_file("world/Player/7.map", 3, all);
    if (row)
        write_identity(&world);
    struct daemon *daemon = serve("world");
    remove_tree("world/Player/7.map");
    await_pause(daemon, "empty");
    write_map_file("world/Player/7.map", 3, (struct chunks){all.items, 1720});
    await_source(daemon, "current", NULL);
    expect_seasons(daemon, "main", 1);
    expect_kept(daemon, "main", 1738);
}

TEST(a_world_that_is_deleted_slowly_is_archived_whole)
{
    struct game_world world = old_world(MINECRAFT);
    struct daemon *daemon = serve_world(&world);
    for (int region = 0; region < 2; region++) {
        remove_tree(world_region_path(MINECRAFT, region));
        await_chunk_count(daemon, "main", 6 - 2 * region);
    }
    expect_kept(daemon, "main", 8);
    remove_tree("world");
    write_game_world(&(struct game_world){MINECRAFT, 2, 30, {1}});
    await_chunk_count(daemon, "main", 1);
    ck_assert_int_eq(count_chunks(daemon, "main", "season=initial"), 8);
    stop(daemon);
    expect_sound(STORE);
}

TEST(a_trim_after_which_the_game_has_run_stays_in_the_archive)
{
    struct game_world world = old_world(MINECRAFT);
    struct daemon *daemon = serve_world(&world);
    remove_tree(world_region_path(MINECRAFT, 0));
    await_chunk_count(daemon, "main", 6);
    world.clock += 300;
    write_identity(&world);
    let_daemon_look(daemon);
    write_game_world(&(struct game_world){MINECRAFT, 2, 30, {1}});
    await_chunk_count(daemon, "main", 1);
    ck_assert_int_eq(count_chunks(daemon, "main", "season=initial"), 6);
}

TEST(a_region_of_no_bytes_is_an_upload_at_first_and_then_empty)
{
    struct game_world world = old_world(MINECRAFT);
    struct daemon *daemon = serve_world(&world);
    const char *path = world_region_path(MINECRAFT, 1);
    write_file(path, NO_BYTES);
    let_daemon_look(daemon);
    ck_assert_int_eq(count_chunks(daemon, "main", ""), 8);
    set_file_time(path, time(NULL) - 4);
    await_chunk_count(daemon, "main", 6);
    expect_kept(daemon, "main", 8);

    write_identity(&(struct game_world){MINECRAFT, 2, .clock = 30});
    for (int region = 2; region < WORLD_REGIONS; region++)
        remove_tree(world_region_path(MINECRAFT, region));
    write_world_region(&(struct game_world){MINECRAFT, 2, 30, {1}}, 0);
    await_chunk_count(daemon, "main", 1);
    expect_seasons(daemon, "main", 2);
}

TEST_ROWS(erasing_a_sources_layer_is_no_wipe, 2)
{
    struct game_world world = old_world(MINECRAFT);
    write_game_world(&world);
    if (row)
        remove_tree("world/level.dat");
    struct daemon *daemon = serve("world");
    expect_status(del(daemon->admin, "/chunks?area=512,-99,9999,99"), 200);
    world.chunks[0] = 1;
    write_world_region(&world, 0);
    await_chunk_count(daemon, "main", 1);
    await_source(daemon, "current", NULL);
    expect_seasons(daemon, "main", 1);
}

TEST(a_stalled_upload_of_an_unchanged_map_brings_no_old_chunk_back)
{
    write_map_file("world/Player/1.map", 3, CHUNKS(plain(0, 0, RED), plain(1, 0, RED)));
    write_map_file("world/Player/2.map", 3, CHUNKS(plain(0, 0, BLUE), plain(1, 0, BLUE)));
    struct daemon *daemon = serve("world");
    struct bytes whole = read_file("world/Player/1.map"), stalled = read_file("world/Player/1.map");
    size_t missing = 3 * 512 + 200;
    memset(stalled.data + stalled.size - missing, 0, missing);
    for (int pass = 0; pass < 2; pass++) {
        write_file("world/Player/1.map", pass ? whole : stalled);
        write_regions("world/Player/3", CHUNKS(plain(5 + pass, 0, GREEN), plain(5, 0, GREEN)));
        await_chunk_count(daemon, "main", 3 + pass);
        expect_chunk(daemon->admin, "world", plain(0, 0, BLUE));
        expect_chunk(daemon->admin, "player.1", plain(0, 0, RED));
    }
}

/* The Nether is a copy of the Overworld's first region, and the End of its second. */
static void write_dimensions(void)
{
    write_file("world/DIM-1/region/r.0.0.mca", read_file(world_region_path(MINECRAFT, 0)));
    write_file("world/DIM1/region/r.1.0.mca", read_file(world_region_path(MINECRAFT, 1)));
}

static struct daemon *serve_three_dimensions(void)
{
    struct game_world world = old_world(MINECRAFT);
    write_game_world(&world);
    write_dimensions();
    return serve("world");
}

TEST(a_wipe_starts_one_season_on_all_maps_and_is_undone_in_one_step)
{
    struct daemon *daemon = serve_three_dimensions();
    expect_problem(post(daemon->admin, "/maps/main/content-keys/undo", NO_BYTES), 409,
                   "no season before");
    remove_tree("world");
    write_game_world(&(struct game_world){MINECRAFT, 2, 30, {1}});
    await_new_season(daemon, "main", "initial");
    const char *key = current_key(daemon, "main");
    static const char *const others[] = {"nether", "end"};
    for (size_t i = 0; i < COUNT(others); i++) {
        ck_assert_str_eq(current_key(daemon, others[i]), key);
        ck_assert_int_eq(count_chunks(daemon, others[i], ""), 0);
        ck_assert_int_eq(count_chunks(daemon, others[i], "season=initial"), 2);
    }
    ck_assert(
        json_matches(seasons_of(daemon, "main"), "[{'previous':null},{'previous':'initial'}]"));

    expect_json(post(daemon->admin, "/maps/main/content-keys/undo", NO_BYTES),
                text("{'content_key':'initial','undone':'%s'}", key));
    await_chunk_count(daemon, "main", 1);
    ck_assert_str_eq(current_key(daemon, "end"), "initial");
    await_ready(daemon);
    expect_json(get(daemon->admin, "/maps/end/info"), "{'stalled':null}");
    expect_kept(daemon, "main", 8);
    struct game_world world = old_world(MINECRAFT);
    write_game_world(&world);
    await_chunk_count(daemon, "main", 8);
    ck_assert_str_eq(current_key(daemon, "main"), "initial");
    expect_seasons(daemon, "main", 2);
}

TEST_ROWS(a_dimension_that_outlives_the_wipe_keeps_its_season_unless_it_goes_too, 2)
{
    struct daemon *daemon = serve_three_dimensions();
    remove_tree("world/DIM1");
    write_game_world(&(struct game_world){MINECRAFT, 2, 30, {1}});
    await_new_season(daemon, "main", "initial");
    ck_assert_str_eq(current_key(daemon, "end"), current_key(daemon, "main"));
    ck_assert_str_eq(current_key(daemon, "nether"), "initial");
    if (row) {
        remove_tree("world/DIM-1/region/r.0.0.mca");
        await_new_season(daemon, "nether", "initial");
        ck_assert_str_eq(current_key(daemon, "nether"), current_key(daemon, "main"));
        return;
    }
    struct bytes region = read_file(world_region_path(MINECRAFT, 0));
    write_file("world/DIM-1/region/r.3.0.mca", region);
    await_chunk_count(daemon, "nether", 3);
    expect_seasons(daemon, "nether", 1);
}

TEST(a_reset_end_needs_nothing)
{
    struct daemon *daemon = serve_three_dimensions();
    remove_tree("world/DIM1");
    write_world_region(&(struct game_world){MINECRAFT, 1, 0, {3}}, 0);
    write_file("world/DIM1/region/r.0.0.mca", read_file(world_region_path(MINECRAFT, 0)));
    await_chunk_count(daemon, "end", 3);
    expect_seasons(daemon, "end", 1);
    expect_kept(daemon, "end", 2);
}

TEST(a_world_that_comes_back_gets_its_season_back)
{
    struct game_world world = old_world(SEVEN_DAYS);
    struct daemon *daemon = serve_world(&world);
    remove_tree("world/Player");
    write_identity(&(struct game_world){SEVEN_DAYS, .seed = 2});
    await_pause(daemon, "awaiting_land");
    write_game_world(&(struct game_world){SEVEN_DAYS, 2, 0, {1}});
    await_chunk_count(daemon, "main", 1);
    write_game_world(&world);
    await_chunk_count(daemon, "main", 8);
    ck_assert_str_eq(current_key(daemon, "main"), "initial");
    expect_seasons(daemon, "main", 2);
}

TEST(without_seasons_by_themselves_a_new_world_pauses_until_the_operator_decides)
{
    struct game_world world = old_world(MINECRAFT);
    write_game_world(&world);
    struct daemon *daemon =
        serve_config("{'maps':[{'id':'main','sources':['world'],'new_season_on_wipe':false}]}");
    write_game_world(&(struct game_world){MINECRAFT, 2, 30, {3, 2, 2, 2}});
    await_pause(daemon, "new_world");
    json_t *source = await_source(daemon, "paused", "content key");
    expect_contains(json_string_value(json_object_get(source, "remedy")), "new season");
    ck_assert_int_eq(count_chunks(daemon, "main", ""), 8);
    switch_world(daemon, "initial");
    await_chunk_count(daemon, "main", 9);
    expect_kept(daemon, "main", 8);
}

TEST(walking_during_a_pause_uncovers_nothing_of_the_old_world)
{
    struct game_world world = old_world(MINECRAFT);
    write_game_world(&world);
    struct daemon *daemon =
        serve_config("{'maps':[{'id':'main','sources':['world'],'new_season_on_wipe':false}]}");
    int x = world_chunk_x(0, 0), y = world_chunk_y(MINECRAFT);
    const char *place = text("'x':%d,'y':%d", 16 * x + 8, 16 * y + 8);
    push_player(daemon, "before", place);
    write_game_world(&(struct game_world){MINECRAFT, 2, 30, {3, 2, 2, 2}});
    await_pause(daemon, "new_world");
    push_player(daemon, "during", place);
    expect_status(get(daemon->admin, text("/chunks/%d/%d?layer=player.before", x, y)), 200);
    expect_status(get(daemon->admin, text("/chunks/%d/%d?layer=player.during", x, y)), 404);
}

static struct reply patch(struct client *client, const char *path, struct bytes body)
{
    return ask(client, (struct request){"PATCH", path, .body = body});
}

TEST(seasons_are_started_and_renamed_for_the_whole_game_and_moments_named)
{
    struct daemon *daemon = serve_three_dimensions();
    expect_status(
        put(daemon->admin, "/maps/main/content-key", json("{'key':'s2','whole_game':true}")), 200);
    ck_assert_str_eq(current_key(daemon, "nether"), "s2");
    await_chunk_count(daemon, "nether", 2);
    expect_problem(patch(daemon->admin, "/maps/main/content-keys/s2", json("{'key':'initial'}")),
                   409, "already");
    expect_status(patch(daemon->admin, "/maps/main/content-keys/none", json("{'key':'s3'}")), 404);
    expect_json(
        patch(daemon->admin, "/maps/main/content-keys/s2", json("{'key':'May','whole_game':true}")),
        "{'content_key':'May'}");
    ck_assert_str_eq(current_key(daemon, "end"), "May");

    json_t *moment = json_of(post(daemon->admin, "/maps/main/moments", json("{}")));
    const char *path =
        text("/maps/main/moments/%d", (int)json_integer_value(json_object_get(moment, "id")));
    expect_json(patch(daemon->admin, path, json("{'name':'Raid'}")),
                "{'name':'Raid','permanent':true}");
    expect_json(patch(daemon->admin, path, json("{'name':null}")),
                "{'name':null,'permanent':false}");
    expect_status(patch(daemon->admin, path, json("{}")), 400);
    expect_status(patch(daemon->admin, "/maps/main/moments/999", json("{'name':'x'}")), 404);
}

TEST(a_rescan_finds_what_is_not_watched)
{
    struct game_world world = old_world(MINECRAFT);
    write_game_world(&world);
    struct daemon *daemon = serve("world", "--no-watch");
    world.chunks[0]++;
    write_world_region(&world, 0);
    expect_status(post(daemon->admin, "/rescan", NO_BYTES), 202);
    await_chunk_count(daemon, "main", 9);
}

TEST(a_site_is_exported_from_the_world_as_it_is_now_and_as_it_was_served)
{
    struct game_world world = old_world(MINECRAFT);
    write_game_world(&world);
    stop(serve("world", "--heights", "0,50"));
    world.chunks[0]++;
    write_world_region(&world, 0);
    expect_contains(run_chunkmap(0, "export", "--site", "site", "world", "--db", STORE).log,
                    " 1 chunks changed");
    write_game_world(&(struct game_world){MINECRAFT, 2, 30, {1}});
    expect_contains(run_chunkmap(0, "export", "--site", "site", "world", "--db", STORE).log,
                    "has started the season");
    ck_assert_int_eq(
        sql_run_on(STORE, "SELECT count(*) FROM sources WHERE given_options LIKE '%50%'"), 2);
}

TEST_ROWS(a_seed_is_found_wherever_a_version_keeps_it, 3)
{
    static const char *const files[][2] = {
        {"world/level.dat", "{'Data':{'RandomSeed:L':-7}}"},
        {"world/data/minecraft/world_gen_settings.dat", "{'data':{'seed:L':-7}}"},
        {"world/level.dat", "{'Data':{'WorldGenSettings':{'seed:L':-7}}}"}};
    write_world_region(&(struct game_world){MINECRAFT, .chunks = {1}}, 0);
    write_dat("world/level.dat", "{'Data':{}}");
    write_dat(files[row][0], files[row][1]);
    run_chunkmap(0, "import", "world", "--db", STORE);
    ck_assert_int_eq(sql_run_on(STORE, "SELECT identity FROM sources"), -7);
}

TEST(real_worlds_say_who_they_are)
{
    run_chunkmap(0, "import", real_data("minecraft/1.17.1-paper/world_the_end"), "--db", STORE);
    ck_assert(sql_run_on(STORE, "SELECT min(identity != '' AND clock > 0) FROM sources"));
    write_file("save/main.ttw", read_file(real_data("7dtd/v2.5-main.ttw")));
    run_chunkmap(0, "import", "save", "--db", "save.db");
    ck_assert(
        sql_run_on("save.db", "SELECT identity = 'EE164C5BD618C2438E44A867829CDAB5' FROM sources"));
}
