/* Content keys, wipes and links, in the orders in which operators really go about them. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/game_worlds.h"
#include "tests/support/games/luanti.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/nbt.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/stores.h"

#include <sys/stat.h>
#include <unistd.h>

#define OLD_SAVE CHUNKS(plain(0, 0, RED), plain(1, 0, RED), plain(2, 0, RED))
#define NEW_SAVE CHUNKS(plain(-5, 7, BLUE))

static const char *meadow(int x, int y, int z)
{
    (void)x, (void)z;
    return y <= 60 ? "grass_block" : NULL;
}

static const char *desert(int x, int y, int z)
{
    (void)x, (void)z;
    return y <= 60 ? "sand" : NULL;
}

/* Each of the regions, in a row, gets that many chunks. */
static void write_world(const char *folder, terrain *blocks, int regions, int chunks)
{
    struct mc_chunk *items = scratch(chunks * sizeof *items);
    for (int region = 0; region < regions; region++) {
        for (int i = 0; i < chunks; i++)
            items[i] = (struct mc_chunk){32 * region + i % 32, i / 32, .blocks = blocks};
        write_mca(text("%s/region", folder), items, chunks);
    }
}

static void replace_save(struct chunks chunks)
{
    if (access("save", F_OK) == 0)
        remove_tree("save/Player/7");
    write_regions("save/Player/7", chunks);
}

static struct reply put_key(struct daemon *daemon, const char *fields)
{
    struct reply reply = expect_status(
        put(daemon->admin, "/maps/main/content-key", json(text("{%s}", fields))), 200);
    await_ready(daemon);
    return reply;
}

static void await_log(struct daemon *daemon, const char *part)
{
    while (!strstr(daemon_log(daemon), part))
        usleep(POLL_MICROSECONDS);
}

static void await_chunks(struct client *client, const char *map, int chunks)
{
    const char *pattern = text("{'layers':[{'chunks':%d}]}", chunks),
               *path = text("/maps/%s/info", map);
    while (!json_matches(json_of(get(client, path)), pattern))
        usleep(POLL_MICROSECONDS);
}

static void expect_count(struct daemon *daemon, int chunks)
{
    expect_json(get(daemon->guest, "/info"), text("{'layers':[{'chunks':%d}]}", chunks));
}

static struct bytes overview(struct daemon *daemon)
{
    return expect_status(get(daemon->guest, "/overview"), 200).body;
}

TEST(an_archived_world_is_refilled_only_on_request)
{
    write_world("world", meadow, 1, 4);
    struct daemon *daemon = serve("world");
    struct bytes archived = overview(daemon);
    switch_world(daemon, "s2");
    write_world("world", desert, 1, 5);
    switch_world(daemon, "initial");
    expect_status(del(daemon->admin, "/content-keys/s2"), 204);
    let_daemon_look(daemon);
    switch_world(daemon, "initial");
    await_source(daemon, "archived", "fill no world");
    stop(daemon);
    expect_contains(run_chunkmap(1, "import", "world", "--db", STORE).log, "\"follow\": true");

    daemon = serve("world");
    let_daemon_look(daemon);
    ck_assert(bytes_equal(overview(daemon), archived));
    put_key(daemon, "'key':'initial','follow':true");
    await_source(daemon, "current", NULL);
    expect_count(daemon, 5);
}

TEST(a_key_put_by_mistake_says_how_to_follow_again)
{
    replace_save(OLD_SAVE);
    struct daemon *daemon = serve("save");
    switch_world(daemon, "oops");
    const char *way_on = "{\"key\": \"initial\", \"follow\": true}";
    expect_contains(
        json_string_value(json_object_get(json_of(put_key(daemon, "'key':'initial'")), "warning")),
        way_on);
    ck_assert(json_matches(await_source(daemon, "archived", way_on), "{'fills':'oops'}"));
    await_log(daemon, way_on);
    let_daemon_look(daemon);
    expect_contains(get(daemon->admin, "/metrics").body.data, "state=\"archived\"} 1");

    ck_assert_ptr_null(
        json_object_get(json_of(put_key(daemon, "'key':'initial','follow':true")), "warning"));
    ck_assert(json_matches(await_source(daemon, "current", NULL), "{'fills':'initial'}"));
    expect_json(get(daemon->admin, "/content-keys"),
                "{'content_keys':[{'archived':false},{'key':'oops','archived':true}]}");
    struct stream *stream = listen_to(daemon->guest, "");
    write_regions("save/Player/7", CHUNKS(plain(100, 0, GREEN)));
    await_tiles(stream, "world", area_of_cell(100, 0, CHUNK_SHIFT));
}

TEST(a_key_that_comes_before_the_wipe_is_restarted_after_it)
{
    replace_save(OLD_SAVE);
    struct daemon *daemon = serve("save");
    const char *way_on = "{\"key\": \"s2\", \"restart\": true}";
    expect_contains(
        json_string_value(json_object_get(json_of(put_key(daemon, "'key':'s2'")), "warning")),
        way_on);
    expect_contains(daemon_log(daemon), way_on);
    expect_status(put(daemon->admin, "/markers/spawn", json("{'x':1,'y':2}")), 201);
    replace_save(NEW_SAVE);
    await_source(daemon, "paused", way_on);

    struct stream *stream = listen_to(daemon->guest, "");
    expect_json(put_key(daemon, "'key':'s2','restart':true"),
                "{'content_key':'s2','kept_as':'s2-replaced','markers_kept':1}");
    expect_event(stream, "reset", "{'content_key':'s2'}");
    await_source(daemon, "current", NULL);
    expect_only(daemon->guest, "world", NEW_SAVE);
    expect_status(get(daemon->guest, "/markers/spawn"), 200);
    switch_world(daemon, "s2-replaced");
    expect_only(daemon->guest, "world", OLD_SAVE);
}

TEST(a_key_that_comes_after_the_wipe_needs_no_warning)
{
    replace_save(OLD_SAVE);
    struct daemon *daemon = serve("save");
    replace_save(NEW_SAVE);
    await_source(daemon, "paused", "content key");
    ck_assert_ptr_null(json_object_get(json_of(put_key(daemon, "'key':'s2'")), "warning"));
}

TEST(a_new_season_takes_the_clients_markers_of_the_named_layers)
{
    replace_save(OLD_SAVE);
    write_file("save/players.xml", json("<persistentplayerdata><player id='7'><bedroll "
                                        "pos='1,60,0'/></player></persistentplayerdata>"));
    struct daemon *daemon = serve("save", "--no-watch");
    expect_status(post(daemon->admin, "/markers",
                       json("[{'id':'shop','x':1,'y':1},{'id':'cart','x':2,'y':2,'ttl':600},"
                            "{'id':'note','x':3,'y':3,'layer':'player.7'},{'id':'plot','x':4,'y':4,"
                            "'layer':'plots'}]")),
                  200);
    expect_status(get(daemon->admin, "/markers/bedroll?layer=player.7"), 200);
    remove_tree("save/players.xml");
    expect_json(put_key(daemon, "'key':'s2','keep_markers':['world','player.*']"),
                "{'markers_kept':2}");
    expect_json(get(daemon->admin, "/markers?area=0,0,9,9"),
                "{'markers':[{'id':'note'},{'id':'shop'}]}");
    expect_sound(STORE);

    static const char *const mistakes[] = {"'keep_markers':true", "'keep_markers':[7]",
                                           "'keep_markers':['a b']", "'follow':1",
                                           "'restart':'yes'"};
    for (size_t i = 0; i < COUNT(mistakes); i++)
        expect_problem(
            put(daemon->admin, "/content-key", json(text("{'key':'s3',%s}", mistakes[i]))), 400,
            text("%.6s", mistakes[i] + 1));
}

TEST(an_empty_region_folder_pauses_until_the_files_are_back)
{
    write_world("world", meadow, 2, 3);
    struct daemon *daemon = serve("world");
    ck_assert_int_eq(rename("world/region", "unmounted"), 0);
    ck_assert_int_eq(mkdir("world/region", 0777), 0);
    await_source(daemon, "paused", "unmounted volume");
    expect_contains(daemon_log(daemon), "is paused");
    let_daemon_look(daemon);
    stop(daemon);
    daemon = serve("world");
    await_source(daemon, "paused", "unmounted volume");
    expect_count(daemon, 6);

    ck_assert_int_eq(rename("unmounted", "world/region"), 0);
    await_source(daemon, "current", NULL);
    expect_count(daemon, 6);
}

TEST(a_world_that_loses_one_region_after_another_pauses_past_half_and_can_be_confirmed)
{
    write_world("world", meadow, 4, 2);
    struct daemon *daemon = serve("world");
    for (int region = 0; region < 2; region++) {
        remove_tree(text("world/region/r.%d.0.mca", region));
        await_chunks(daemon->guest, "main", 6 - 2 * region);
    }
    remove_tree("world/region/r.2.0.mca");
    await_source(daemon, "paused", "current key again");
    expect_count(daemon, 4);

    switch_world(daemon, "initial");
    await_chunks(daemon->guest, "main", 2);
    await_source(daemon, "current", NULL);
}

/* The deletion is paced like that of a large world, so that the daemon sees it half done. */
TEST(a_world_that_is_being_deleted_loses_nothing_before_it_pauses)
{
    write_world("world", meadow, 20, 1);
    struct daemon *daemon = serve("world");
    for (int region = 0; region < 20; region++) {
        remove_tree(text("world/region/r.%d.0.mca", region));
        usleep(50 * 1000);
    }
    await_source(daemon, "paused", "content key");
    expect_count(daemon, 20);
}

TEST_ROWS(what_invalidations_added_counts_towards_a_wipe, 2)
{
    write_world("world", meadow, 1, 2);
    struct daemon *daemon = serve("world", "--no-watch");
    write_world("world", meadow, 4, 2);
    expect_status(
        post(daemon->admin, row ? "/invalidate?area=0,-999,9999,999" : "/invalidate", NO_BYTES),
        200);
    expect_count(daemon, 8);
    for (int region = 1; region < 4; region++)
        remove_tree(text("world/region/r.%d.0.mca", region));
    let_daemon_look(daemon);
    expect_count(daemon, 8);
    await_source(daemon, "paused", "content key");
}

TEST(a_wipe_that_takes_the_colours_file_along_pauses)
{
    write_world("world", meadow, 1, 10);
    write_file("world/colors.txt", bytes_of("grass_block 1 2 3\n"));
    stop(serve("world"));
    remove_tree("world");
    write_world("world", desert, 1, 2);
    struct daemon *daemon = serve("world");
    expect_count(daemon, 10);
    await_source(daemon, "paused", "content key");
}

TEST(settings_that_hide_the_land_start_no_season)
{
    write_world("world", meadow, 1, 10);
    stop(serve("world"));
    struct daemon *daemon = serve("world", "--new-season-on-wipe", "--heights", "200,210");
    expect_count(daemon, 0);
    await_source(daemon, "current", "heights");
    stop(daemon);

    daemon = serve("world", "--new-season-on-wipe");
    expect_count(daemon, 10);
    write_file("world/colors.txt", bytes_of("grass_block none\n"));
    await_source(daemon, "paused", "content key");
    expect_json(get(daemon->guest, "/info"), "{'content_key':'initial'}");
}

TEST(a_smaller_world_in_the_same_files_stays_paused_while_it_grows)
{
    write_world("world", meadow, 1, 10);
    struct daemon *daemon = serve("world");
    struct bytes before = overview(daemon);
    write_world("world", desert, 1, 2);
    await_source(daemon, "paused", "content key");
    write_world("world", desert, 1, 12);
    let_daemon_look(daemon);
    await_source(daemon, "paused", "content key");
    ck_assert(bytes_equal(overview(daemon), before));

    write_world("world", meadow, 1, 11);
    await_chunks(daemon->guest, "main", 11);
}

TEST_ROWS(a_large_world_in_other_colours_is_no_wipe, 2)
{
    bool has_new_settings = row;
    struct mc_chunk *items = scratch(1024 * sizeof *items);
    for (int pass = 0; pass < 2; pass++) {
        struct bytes nbt =
            mc_chunk_nbt((struct mc_chunk){.blocks = pass && !has_new_settings ? desert : meadow});
        for (int region = 0; region < 2; region++) {
            for (int i = 0; i < 1024; i++)
                items[i] = (struct mc_chunk){32 * region + i % 32, i / 32, .nbt = nbt};
            write_mca("world/region", items, 600);
        }
        if (pass && has_new_settings)
            write_file("world/colors.txt", bytes_of("grass_block 1 2 3\n"));
        expect_contains(run_chunkmap(0, "import", "world", "--db", STORE).log,
                        "1200 chunks changed");
    }
}

static const char *turf(int x, int y, int z)
{
    (void)x, (void)z;
    return y <= 0 ? "a:grass" : NULL;
}

static void write_luanti_map(int blocks)
{
    sqlite3 *game = sql_open("new.sqlite");
    sqlite3_stmt *insert;
    sql_run(game, "CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB); BEGIN");
    sqlite3_prepare_v2(game, "INSERT INTO blocks VALUES (?, ?)", -1, &insert, NULL);
    for (int x = 0; x < blocks; x++) {
        struct bytes block = luanti_block(29, x, 0, 0, turf, 1);
        sqlite3_bind_int(insert, 1, x);
        sqlite3_bind_blob(insert, 2, block.data, (int)block.size, SQLITE_STATIC);
        ck_assert_int_eq(sqlite3_step(insert), SQLITE_DONE);
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    sql_run(game, "COMMIT");
    sqlite3_close(game);
    ck_assert_int_eq(rename("new.sqlite", "world/map.sqlite"), 0);
}

TEST_ROWS(a_luanti_world_that_loses_most_of_its_blocks_pauses, 2)
{
    int left = 2 * row;
    write_file("world/world.mt", bytes_of("backend = sqlite3\n"));
    write_file("world/colors.txt", bytes_of("a:grass 40 140 60\n"));
    write_luanti_map(10);
    struct daemon *daemon = serve("world");
    write_luanti_map(8);
    await_chunks(daemon->guest, "main", 8);
    write_luanti_map(left);
    await_source(daemon, "paused", "content key");
    expect_count(daemon, 8);
    switch_world(daemon, "initial");
    await_chunks(daemon->guest, "main", left);
}

TEST_ROWS(a_wipe_starts_a_season_by_itself_once_there_is_a_new_world, 2)
{
    bool is_save = row;
    const char *folder = is_save ? "save/Player/7" : "save/region";
    struct game_world world = {is_save ? SEVEN_DAYS : MINECRAFT, .seed = 1};
    is_save ? replace_save(OLD_SAVE) : write_world("save", meadow, 1, 3);
    ck_assert_int_eq(symlink("save", "world"), 0);
    write_identity(&world);
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','sources':['save'],'new_season_on_"
                                         "wipe':true,'keep_markers':['world']}]}");
    expect_status(put(daemon->admin, "/markers/shop", json("{'x':1,'y':2}")), 201);
    struct stream *stream = listen_to(daemon->guest, "");
    remove_tree(folder);
    ck_assert_int_eq(mkdir(folder, 0777), 0);
    await_source(daemon, "paused", "content key");
    expect_json(get(daemon->guest, "/info"), "{'content_key':'initial'}");

    world.seed++;
    write_identity(&world);
    is_save ? replace_save(NEW_SAVE) : write_world("save", desert, 1, 1);
    expect_contains(await_event(stream, "reset", "{}").text, "season-2");
    await_chunks(daemon->guest, "main", 1);
    await_source(daemon, "current", NULL);
    expect_contains(daemon_log(daemon), "\"initial\" is kept");
    expect_status(get(daemon->guest, "/markers/shop"), 200);
    expect_json(get(daemon->admin, "/content-keys"),
                "{'content_keys':[{'key':'initial','chunks':3},{'chunks':1}]}");
}

TEST(a_backup_that_is_being_put_back_starts_no_season)
{
    write_world("world", meadow, 4, 2);
    struct daemon *daemon = serve("world", "--new-season-on-wipe", "--no-watch");
    remove_tree("world/region");
    write_world("world", meadow, 1, 2);
    let_daemon_look(daemon);
    await_source(daemon, "paused", "content key");
    write_world("world", meadow, 4, 2);
    let_daemon_look(daemon);
    await_source(daemon, "current", NULL);
    expect_json(get(daemon->admin, "/content-keys"),
                "{'content_keys':[{'key':'initial','chunks':8}]}");
}

TEST(a_warning_outlasts_a_restart_until_the_part_is_mended)
{
    write_world("world", meadow, 1, 40);
    ck_assert_int_eq(truncate("world/region/r.0.0.mca", 3 * 4096), 0);
    struct daemon *daemon = serve("world");
    json_t *before = await_source(daemon, "current", "more like that");
    expect_contains(json_string_value(json_object_get(before, "error")), "chunk ");
    stop(daemon);
    daemon = serve("world");
    ck_assert(json_equal(await_source(daemon, "current", "r.0.0.mca"), before));
    write_world("world", meadow, 1, 40);
    await_source(daemon, "current", NULL);
    stop(daemon);
    await_source(serve("world"), "current", NULL);
}

TEST(a_new_key_names_the_dimensions_that_still_lack_it)
{
    write_file("world/level.dat", bytes_of("x"));
    write_world("world", meadow, 1, 3);
    write_world("world/DIM-1", desert, 1, 3);
    write_world("world/DIM1", desert, 1, 3);
    struct daemon *daemon = serve("world");
    expect_status(put(daemon->admin, "/maps/end/content-key", json("{'key':'s2'}")), 200);
    const char *warning =
        json_string_value(json_object_get(json_of(put_key(daemon, "'key':'s2'")), "warning"));
    expect_contains(warning, "/maps/nether/content-key");
    ck_assert_ptr_null(strstr(warning, "/maps/end"));
}

TEST(an_unwatched_world_in_new_colours_still_starts_its_seasons)
{
    write_world("world", meadow, 1, 10);
    write_identity(&(struct game_world){MINECRAFT, .seed = 1});
    struct daemon *daemon = serve("world", "--no-watch", "--new-season-on-wipe");
    write_file("world/colors.txt", bytes_of("grass_block 1 2 3\n"));
    let_daemon_look(daemon);
    write_identity(&(struct game_world){MINECRAFT, .seed = 2});
    write_world("world", desert, 1, 2);
    let_daemon_look(daemon);
    expect_json(get(daemon->admin, "/content-keys"),
                "{'content_keys':[{'chunks':10},{'chunks':2}]}");
}

static void point_link(const char *target)
{
    ck_assert_int_eq(symlink(target, "games/next"), 0);
    ck_assert_int_eq(rename("games/next", "games/live"), 0);
}

TEST_ROWS(a_link_that_is_pointed_elsewhere_is_followed, 2)
{
    for (int i = 0; i < 2; i++) {
        write_dat(text("games/%d/world/level.dat", i), "{'Data':{}}");
        write_world(text("games/%d/world", i), meadow, 1, 3 + i);
        write_world(text("games/%d/world/DIM1", i), desert, 1, 5 + i);
    }
    point_link("0");
    write_config("{'maps':[{'id':'main','sources':['games/live/world']}]}");
    struct daemon *daemon = row ? serve("--config", CONFIG) : serve("games/live/world");
    expect_count(daemon, 3);
    point_link("1");
    await_chunks(daemon->guest, "main", 4);
    if (!row)
        await_chunks(daemon->guest, "end", 6);
    let_daemon_look(daemon);
    expect_contains(
        json_string_value(json_object_get(await_source(daemon, "current", NULL), "path")),
        "games/1/world");
}
