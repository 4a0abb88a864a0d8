/* Bedrock worlds. The test is the game. */
#include "tests/support/games/bedrock.h"
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/games/nbt.h"
#include "tests/support/store/stores.h"

#include <unistd.h>

#define WORLD "server/worlds/Bedrock level"
#define ANN "00000000-0000-4000-8000-00000000000a"

static const char *meadow(int x, int y, int z)
{
    (void)x, (void)z;
    return y < 3 ? "grass" : NULL;
}

static const char *gilded(int x, int y, int z)
{
    return y < 9 ? "gold_block" : meadow(x, y, z);
}

/* The two editions have other names for the same blocks. */
static const char *coast_of(bool is_java, int x, int y, int z)
{
    static const char *const names[][2] = {{"grass", "grass_block"},
                                           {"wool,color=red", "red_wool"},
                                           {"snow", "snow_block"},
                                           {"stone_stairs", "cobblestone_stairs"},
                                           {"~fence,wood_type=oak", "oak_fence,waterlogged=true"},
                                           {"sand,sand_type=red", "red_sand"}};
    int height = ((x * 7 + z * z * 3) & 31) / 2 + 4;
    if (y < 0 || y > height)
        return y >= 0 && y < 9 ? "water" : NULL;
    return names[(unsigned)(x + 3 * z + y + 99999) % COUNT(names)][is_java];
}

static const char *bedrock_coast(int x, int y, int z)
{
    return coast_of(false, x, y, z);
}

static const char *java_coast(int x, int y, int z)
{
    return coast_of(true, x, y, z);
}

static struct mc_biome swamp(int x, int y, int z)
{
    (void)x, (void)y, (void)z;
    return (struct mc_biome){"swamp", 6};
}

static struct image look(struct daemon *daemon, const char *map)
{
    return overview_of(expect_status(get(daemon->admin, text("/maps/%s/overview", map)), 200));
}

static const char *import(int status)
{
    return run_chunkmap(status, "import", WORLD, "--db", STORE).log;
}

/* The four chunks lie around a corner where bands meet, and stretches of rows or the ends of the
 * keys' order. */
TEST_ROWS(a_world_looks_the_same_as_in_java, 3)
{
    int corner = (int[]){0, 64, -256}[row];
    const char *style = row == 1 ? "classic" : "natural";
    struct leveldb *db = bedrock_create(WORLD, 1);
    for (int i = 0; i < 4; i++) {
        int x = corner - i / 2, z = corner - i % 2;
        bedrock_put(
            db, (struct bedrock_chunk){x, z, .blocks = bedrock_coast, .sections = 2, .biome = 6});
        WRITE_MCA("java/region", {x, z, java_coast, .biomes = swamp});
        (i == 1 ? leveldb_compact : i == 2 ? leveldb_flush : leveldb_commit)(db);
    }
    const char *paths[] = {text("/chunks/%d/%d?format=blocks", corner, -corner),
                           text("/column?x=%d&y=%d", corner * 16 + 3, -corner * 16 + 5)};
    struct bytes replies[COUNT(paths)];
    struct daemon *daemon = serve("java", "--style", style);
    struct image expected = look(daemon, "main");
    for (size_t i = 0; i < COUNT(paths); i++)
        replies[i] = expect_status(get(daemon->admin, paths[i]), 200).body;
    stop(daemon);
    remove_store(STORE);
    daemon = serve(WORLD, "--style", style, "--flat");
    expect_same_image(look(daemon, "main"), expected, "flat Bedrock");
    stop(daemon);
    remove_store(STORE);
    daemon = serve(WORLD, "--style", style);
    expect_same_image(look(daemon, "main"), expected, "Bedrock");
    for (size_t i = 0; i < COUNT(paths); i++)
        ck_assert_str_eq(get(daemon->admin, paths[i]).body.data, replies[i].data);
}

TEST(following_ends_as_a_fresh_import_does)
{
    struct leveldb *db = bedrock_create(WORLD, 1);
    for (int i = 0; i < 16; i++)
        bedrock_put(db, (struct bedrock_chunk){i / 4 - 2, i % 4 - 2, .blocks = meadow});
    leveldb_compact(db);
    struct daemon *daemon = serve(WORLD);
    struct stream *stream = listen_to(daemon->admin, "");
    void (*const steps[])(struct leveldb *) = {leveldb_commit, leveldb_flush, leveldb_reopen,
                                               leveldb_compact};
    for (int i = 0; i < (int)COUNT(steps); i++) {
        bedrock_put(db, (struct bedrock_chunk){i - 2, i - 2, .blocks = gilded});
        steps[i](db);
        await_tiles(stream, "world", area_of_cell(i - 2, 1 - i, CHUNK_SHIFT));
    }
    bedrock_delete(db, (struct bedrock_chunk){.x = -2, .z = 1});
    leveldb_commit(db);
    while (get(daemon->admin, "/chunks/-2/-2").status == 200)
        next_event(stream);
    stop(daemon);
    import(0);
    daemon = serve(WORLD);
    struct image followed = look(daemon, "main");
    stop(daemon);
    remove_store(STORE);
    expect_same_image(followed, look(serve(WORLD), "main"), "the followed map");
}

TEST(a_restart_reads_nothing_unless_the_world_has_changed)
{
    struct leveldb *db = bedrock_create(WORLD, 1);
    for (int x = 0; x < 400; x += 100)
        bedrock_put(db, (struct bedrock_chunk){x, .blocks = meadow});
    leveldb_compact(db);
    expect_contains(import(0), "4 chunks changed");
    expect_contains(import(0), " 0 parts read");
    bedrock_put(db, (struct bedrock_chunk){100, .blocks = gilded});
    bedrock_delete(db, (struct bedrock_chunk){.x = 200});
    leveldb_compact(db);
    expect_contains(import(0), "2 chunks changed");
}

TEST(an_unfinished_chunk_is_left_out)
{
    struct leveldb *db = bedrock_create(WORLD, 1);
    for (int x = 0; x < 3; x++) {
        struct bedrock_chunk chunk = {x, .blocks = meadow};
        bedrock_put(db, chunk);
        struct bytes step = bytes_repeated(0, 4);
        step.data[0] = (char)x;
        leveldb_put(db, bedrock_key(chunk, BEDROCK_GENERATION, NO_SECTION), step);
    }
    leveldb_commit(db);
    expect_contains(import(0), " 1 chunks changed");
}

static const char *cavern(int x, int y, int z)
{
    (void)x, (void)z;
    return y > 100 ? "bedrock" : y == 30 ? "magma" : NULL;
}

static const char *shaded_meadow(int x, int y, int z)
{
    return y == 15 ? "addon:shade" : meadow(x, y, z);
}

TEST(dimensions_get_maps_and_an_add_ons_block_is_looked_through)
{
    struct leveldb *db = bedrock_create(WORLD, 1);
    bedrock_put(db, (struct bedrock_chunk){.blocks = shaded_meadow});
    bedrock_put(db, (struct bedrock_chunk){1, .blocks = meadow});
    bedrock_put(db, (struct bedrock_chunk){900, .dimension = 1, .blocks = cavern, .sections = 8,
                                           .biome = 178});
    leveldb_put(db, bytes_of("Nether"), little_nbt_of("{}"));
    bedrock_put(db, (struct bedrock_chunk){.dimension = 2, .blocks = gilded});
    leveldb_flush(db);
    struct daemon *daemon = serve_classic(WORLD);
    await_source(daemon, "current", "addon:shade (256)");
    expect_json(get(daemon->guest, "/info"), "{'columns':true}");
    struct image map = look(daemon, "main");
    expect_color(map, 5, -5, color_at(map, 21, -5));
    expect_json(get(daemon->admin, "/maps/nether/column?x=14400&y=-1"),
                "{'height':30,'block':'magma_block','biome':'soul_sand_valley'}");
    expect_json(get(daemon->admin, "/maps/end/column?x=0&y=-1"),
                "{'height':8,'block':'gold_block'}");
}

static const char *two_beds(int x, int y, int z)
{
    return y == 3 && z == 5 && (x == 2 || x == 6) ? "bed" : meadow(x, y, z);
}

TEST(a_bed_has_the_colour_of_its_block_entity)
{
    struct leveldb *db = bedrock_create(WORLD, 1);
    struct bedrock_chunk chunk = {.blocks = two_beds};
    bedrock_put(db, chunk);
    leveldb_put(db, bedrock_key(chunk, BEDROCK_BLOCK_ENTITIES, NO_SECTION),
                little_nbt_of("{'id':'Bed','x':2,'y':3,'z':5,'color':11}"));
    leveldb_commit(db);
    write_file(WORLD "/colors.txt", bytes_of("blue_bed 0000ff\nred_bed ff0000\n"));
    struct image map = look(serve_classic(WORLD, "--no-shading"), "main");
    ck_assert(pixel_channel(color_at(map, 2, -6), 2) > 200 &&
              pixel_channel(color_at(map, 6, -6), 0) > 200);
}

TEST(players_signs_and_the_spawn_become_markers)
{
    struct leveldb *db = bedrock_create(WORLD, 1);
    struct bedrock_chunk chunk = {.blocks = meadow};
    struct bytes signs = bedrock_key(chunk, BEDROCK_BLOCK_ENTITIES, NO_SECTION);
    bedrock_put(db, chunk);
    leveldb_put(db, signs,
                little_nbt_of("{'id':'Sign','x':1,'y':3,'z':2,'FrontText':{'Text':'§l[Map]"
                              "\\nOld\\n§cmill','TextOwner':'25'}}"));
    /* The key has the version 3 UUID of "pocket-auth-1-xuid:2535400000000001". */
    leveldb_put(db, bytes_of("player_058728db-7a88-3a63-af82-7174a02a2e35"),
                little_nbt_of("{'ServerId':'player_server_" ANN "'}"));
    leveldb_put(db, bytes_of("player_server_" ANN),
                little_nbt_of("{'Pos:F':[10.25,65.62,-20.5],'Rotation:F':[-90.0,0.0],'DimensionId':"
                              "0,'SpawnX':-2147483648,'SpawnY':-2147483648,'SpawnZ':-2147483648}"));
    leveldb_commit(db);
    write_file(
        "server/allowlist.json",
        json(BYTE_ORDER_MARK "[{'name':'Ann B','xuid':'2535400000000001'},{'name':'Bo'}]\r\n"));
    struct daemon *daemon = serve(WORLD);
    expect_json(get(daemon->admin, "/markers?layers=player." ANN),
                "{'markers':[{'id':'position','name':'Ann "
                "B','x':10.25,'y':20.5,'height':64,'heading':90}]}");
    expect_json(get(daemon->admin, "/markers?layers=world"),
                "{'markers':[{'id':'sign_1_3_2','name':'Old "
                "mill','x':1.5,'y':-2.5},{'id':'spawn','x':3.5,'y':4.5}]}");

    struct stream *stream = listen_to(daemon->admin, "");
    bedrock_put(db, (struct bedrock_chunk){9, 9, .blocks = meadow});
    leveldb_commit(db);
    await_tiles(stream, "world", area_of_cell(9, -10, CHUNK_SHIFT));
    expect_contains(get(daemon->admin, "/markers").body.data, "Old mill");
    leveldb_delete(db, signs);
    leveldb_commit(db);
    await_event(stream, "marker-removed", "{'id':'sign_1_3_2'}");
}

TEST_ROWS(a_half_copied_world_keeps_its_land, 5)
{
    struct leveldb *db = bedrock_create(WORLD, 1);
    bedrock_put(db, (struct bedrock_chunk){.blocks = meadow});
    leveldb_compact(db);
    bedrock_put(db, (struct bedrock_chunk){1, .blocks = gilded});
    bedrock_put(db, (struct bedrock_chunk){90, .blocks = gilded});
    leveldb_commit(db);
    import(0);
    const char *path = row < 2   ? leveldb_last_table_path(db)
                       : row < 4 ? leveldb_log_path(db)
                                 : leveldb_manifest_path(db);
    struct bytes whole = read_file(path);
    write_file(path, (struct bytes){whole.data, whole.size - 9});
    if (row % 2)
        unlink(path);
    struct daemon *daemon = launch(WORLD, "--db", STORE, "--listen", "127.0.0.1:0", "--public");
    while (!strstr(daemon_log(daemon), path))
        usleep(POLL_MICROSECONDS);
    ck_assert(json_matches(layer_info(daemon->guest, "world"), "{'chunks':3}"));
}

TEST(a_damaged_chunk_is_named_and_keeps_its_land)
{
    struct leveldb *db = bedrock_create(WORLD, 1);
    struct bedrock_chunk chunk = {-3, 7, .blocks = meadow};
    bedrock_put(db, chunk);
    leveldb_commit(db);
    import(0);
    leveldb_put(db, bedrock_key(chunk, BEDROCK_SECTION, 0),
                (struct bytes){bedrock_section(chunk, 0).data, 100});
    leveldb_commit(db);
    const char *log = import(0);
    expect_contains(log, "chunk -3,7 is skipped");
    expect_contains(log, " 0 chunks changed");
}

TEST(another_seed_starts_a_season)
{
    for (int seed = 1; seed <= 2; seed++) {
        run_shell("rm -rf server");
        struct leveldb *db = bedrock_create(WORLD, seed);
        bedrock_put(db, (struct bedrock_chunk){seed, .blocks = meadow});
        leveldb_commit(db);
        import(0);
    }
    struct daemon *daemon = serve(WORLD);
    expect_layer(daemon->admin, "world", 1, area_of_cell(2, -1, CHUNK_SHIFT));
    expect_json(get(daemon->admin, "/content-keys"), "{'content_keys':[{},{}]}");
}
