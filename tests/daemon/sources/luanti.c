/* Luanti worlds. The test is the game. */
#include "tests/support/games/luanti.h"
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/store/stores.h"

#include <sys/param.h>

#define MAP "world/map.sqlite"
#define COLORS "a:grass 40 140 60\na:gold 250 200 9 128 224\na:glass 1 2 3 0\n"
#define GRASS RGB(40, 140, 60)
#define GOLD RGB(250, 200, 9)
#define BY_POS "pos INT PRIMARY KEY, data BLOB)"
#define BY_XYZ "x INTEGER, y INTEGER, z INTEGER, data BLOB, PRIMARY KEY (x, z, y))"

static const struct form {
    const char *columns;
    int version;
    size_t metadata;
} forms[] = {{BY_POS, 29, 1},
             {BY_XYZ, 29, 100000},
             {BY_POS, 28, 100000},
             {BY_XYZ " WITHOUT ROWID", 28, 1},
             {"pos INTEGER PRIMARY KEY, data BLOB)", 29, 1}},
  *form;

static void save_bytes(int x, int y, int z, struct bytes data)
{
    sqlite3 *game = sql_open(MAP);
    sqlite3_stmt *insert;
    sqlite3_busy_timeout(game, 3000);
    sql_run(game, "PRAGMA synchronous = OFF");
    const char *place = strstr(form->columns, "pos") ? text("(%d * 4096 + %d) * 4096 + %d", z, y, x)
                                                     : text("%d, %d, %d", x, y, z);
    sqlite3_prepare_v2(game, text("REPLACE INTO blocks VALUES (%s, ?)", place), -1, &insert, NULL);
    sqlite3_bind_blob(insert, 1, data.data, (int)data.size, SQLITE_STATIC);
    expect(sqlite3_step(insert) == SQLITE_DONE, "%s", sqlite3_errmsg(game));
    sqlite3_finalize(insert);
    sqlite3_close(game);
}

static void save(int x, int y, int z, node_rule *nodes)
{
    save_bytes(x, y, z, luanti_block(form->version, x, y, z, nodes, form->metadata));
}

/* Its sixteen columns lie around the origin, where four bands meet. */
static void make_world(int row, node_rule *nodes)
{
    form = &forms[row];
    write_file("world/world.mt", bytes_of("player_backend = files\r\nbackend = sqlite3 \r\n"));
    write_file("world/colors.txt", bytes_of(COLORS));
    sql_run_on(MAP, text("CREATE TABLE blocks (%s", form->columns));
    for (int i = 0; i < 32; i++)
        save(i % 4 - 2, i / 16 - 1, i / 4 % 4 - 2, nodes);
}

static int hill_height(int x, int z)
{
    return ((x * 7 + z * z * 3) & 15) / 2 - 4;
}

static const char *hills(int x, int y, int z)
{
    return y <= hill_height(x, z) ? "a:grass" : y == 9 ? "a:glass" : y == 10 ? "ignore" : NULL;
}

static const char *meadow(int x, int y, int z)
{
    (void)x, (void)z;
    return y <= 0 ? "a:grass" : NULL;
}

static const char *gilded(int x, int y, int z)
{
    return y == 1 ? "a:gold" : y == 5 ? "mod:mist" : meadow(x, y, z);
}

static pixel lit(int light)
{
    return RGB(MAX(40 + light, 0), MAX(140 + light, 0), MAX(60 + light, 0));
}

static struct image look(struct daemon *daemon)
{
    return overview_of(expect_status(get(daemon->guest, "/overview"), 200));
}

static const char *import(void)
{
    return run_chunkmap(0, "import", "world", "--db", STORE, "--style", "classic").log;
}

TEST_ROWS(every_form_is_shaded_without_seams, COUNT(forms))
{
    make_world(row, hills);
    struct image map = look(serve_classic("world"));
    for (int z = -32; z < 32; z++)
        for (int x = -32; x < 32; x++) {
            int rise = 2 * hill_height(x, z) - hill_height(x - 1, z) - hill_height(x, z + 1);
            expect_color(map, x, z, lit(x == -32 || z == 31 ? 0 : MIN(12 * rise, 36)));
        }
}

TEST_ROWS(the_corners_of_the_world_are_reached, 2)
{
    make_world(row, meadow);
    save(-2048, -2048, -2048, meadow);
    save(2047, -1, 2047, meadow);
    remove_tree("world/world.mt");
    expect_layer(serve_classic(MAP)->guest, "world", 18,
                 (struct area){-32768, -32768, 32768, 32768});
}

TEST(heights_and_shading_can_be_chosen)
{
    make_world(0, hills);
    save(0, 0, 0, gilded);
    struct image map = look(serve_classic("world", "--heights", "-1,0", "--no-shading"));
    expect_color(map, 3, 3, GRASS);
    for (int x = -32; x < 32; x++)
        expect_color(map, x, -5, hill_height(x, -5) < -1 ? FOG : GRASS);
}

TEST_ROWS(a_save_reaches_the_map_and_shades_its_neighbours, COUNT(forms))
{
    make_world(row, meadow);
    struct daemon *daemon = serve_classic("world");
    struct stream *stream = listen_to(daemon->guest, "");
    save(-1, 0, 0, gilded);
    while (color_at(look(daemon), 0, 5) == GRASS || color_at(look(daemon), -5, -1) == GRASS ||
           color_at(look(daemon), -5, 5) == GRASS)
        next_event(stream);
    struct image map = look(daemon);
    expect_color(map, -5, 5, GOLD);
    expect_color(map, 0, 5, lit(-12));
    expect_color(map, -5, -1, lit(-12));
    await_source(daemon, "current", "mod:mist");
}

/* A column that is drawn again gives itself away by its unknown node. */
TEST_ROWS(only_what_changed_is_drawn_again, 2)
{
    make_world(row, meadow);
    save(-2, 0, -2, gilded);
    save(1, 0, 1, gilded);
    expect_contains(import(), "mod:mist");
    save(-1, 0, -1, hills);
    save(100, 0, 1, hills);
    save(1, 0, -100, hills);
    save(-1, 0, -1, meadow);
    save(-2, 0, -2, meadow);
    save(1, 0, 1, meadow);
    save(100, 0, 0, gilded);
    expect_contains(import(), "mod:mist");
    save(0, 0, 0, hills);
    save(100, 0, 200, hills);
    const char *log = import();
    expect(!strstr(log, "mod:mist") && !strstr(log, " 0 chunks changed"), "%s", log);
}

TEST(edits_by_tools_are_seen)
{
    make_world(0, meadow);
    save(5, 0, 0, gilded);
    import();
    sql_run_on(MAP, "UPDATE blocks SET data = (SELECT data FROM blocks WHERE pos = 5)"
                    " WHERE pos = 1; DELETE FROM blocks WHERE pos IN (0, -4096)");
    struct daemon *daemon = serve_classic("world", "--no-watch");
    expect_color(look(daemon), 20, 5, GOLD);
    expect_no_chunk(daemon->guest, "world", 0, 0);

    sql_run_on(MAP, "UPDATE blocks SET data = (SELECT data FROM blocks WHERE pos = 5)");
    save(9, 0, 9, meadow);
    expect_json(post(daemon->admin, "/invalidate?area=-16,0,0,16", NO_BYTES), "{'changed':1}");
    expect_color(look(daemon), -5, 5, GOLD);
    expect_color(look(daemon), -20, 5, GRASS);
}

TEST_ROWS(a_damaged_block_is_reported_and_its_chunk_stays, 3)
{
    make_world(row, meadow);
    import();
    struct bytes block = luanti_block(form->version, 1, 0, -2, gilded, 1);
    block.size -= 3;
    save_bytes(1, 0, -2, block);
    struct daemon *daemon = serve_classic("world");
    await_source(daemon, "current", "the block at 1,0,-2");
    expect_chunk(daemon->guest, "world", plain(1, -2, GRASS));
}

TEST(new_colours_redraw_the_map)
{
    make_world(0, meadow);
    import();
    save(9, 0, 99, meadow);
    write_file("world/colors.txt", bytes_of("a:grass 255 0 0"));
    expect_color(look(serve_classic("world")), -5, -5, RED);
}

static int coast_seed;

/* These are the names of MineClone, which no file gives colours. The sea deepens to the east. */
static const char *coast(int x, int y, int z)
{
    int height = coast_seed ? hill_height(x + coast_seed, z) : -x / 3;
    if (y == height + 6 && x < -20 && z > 20)
        return "mcl_core:spruceleaves";
    return y > height   ? y <= 0 ? "mcl_core:water_source" : NULL
           : height > 0 ? "mcl_core:dirt_with_grass"
                        : "mcl_core:sand";
}

TEST_ROWS(the_natural_style_shows_the_land_and_sea_of_a_game_without_colours, 2)
{
    make_world(row, coast);
    struct daemon *daemon = serve("world");
    await_source(daemon, "current", "mcl_core:dirt_with_grass");
    struct image map = look(daemon);
    pixel grass = color_at(map, -25, -25), tree = color_at(map, -25, 25),
          shallows = color_at(map, 4, 0), sea = color_at(map, 30, 0);
    ck_assert_uint_gt(pixel_channel(grass, 1), pixel_channel(grass, 2) + 40);
    ck_assert_uint_gt(pixel_channel(grass, 1), pixel_channel(tree, 1) + 20);
    ck_assert_uint_gt(pixel_channel(sea, 2), pixel_channel(sea, 1) + 40);
    ck_assert_uint_gt(pixel_channel(shallows, 1), pixel_channel(sea, 1) + 20);
    for (int x = -24; x < 24; x++)
        for (int z = -24; z < 8; z++)
            expect_color(map, x, z, color_at(map, x, 8));
}

TEST_ROWS(a_natural_world_saved_piece_by_piece_ends_as_a_fresh_import_does, 2)
{
    make_world(row, coast);
    uint64_t seed = 29 + row;
    for (coast_seed = 1; coast_seed < test_size(8, 60); coast_seed++) {
        run_chunkmap(0, "import", "world", "--db", STORE);
        int x = (int)random_below(&seed, 5) - 2, z = (int)random_below(&seed, 5) - 2;
        save(x, 0, z, coast);
    }
    struct daemon *daemon = serve("world");
    struct image followed = look(daemon);
    stop(daemon);
    remove_store(STORE);
    expect_same_image(followed, look(serve("world")), "the world that was followed");
}

TEST(refusals_say_what_to_do)
{
    make_world(0, meadow);
    expect_contains(run_chunkmap(1, "import", "world", "--db", STORE, "--colors", "no.txt").log,
                    "no.txt");
    write_file("world/world.mt", bytes_of("backend = leveldb\n"));
    expect_contains(run_chunkmap(1, "import", "world", "--db", STORE).log, "--migrate sqlite3");
}

TEST(a_real_world_matches_minetestmapper)
{
    const char *world = real_data("luanti/v29-512");
    struct image ours = look(serve_classic(world, "--no-shading"));
    struct image theirs = decode_png(read_file(text("%s-unshaded.png", world)), -384, -384);
    int equal = 0;
    for (int z = -384; z < 128; z++)
        for (int x = -384; x < 128; x++)
            equal += color_at(ours, x, z) == color_at(theirs, x, z);
    printf("%d of minetestmapper's %d pixels are matched\n", equal, 512 * 512);
    ck_assert_int_ge(equal, 512 * 512 - 512 * 512 / 1000);
}

TEST(real_worlds_of_both_schemas_give_equal_maps)
{
    const char *by_pos = real_data("luanti/v29-pos-small");
    write_file("colors.txt", bytes_of("nc_terrain:stone 90 90 90\nnc_terrain:sand 200 190 99\n"
                                      "nc_terrain:gravel 60 50 50\n"));
    struct daemon *daemon = serve_classic(by_pos, "--colors", "colors.txt");
    struct image first = look(daemon);
    ck_assert_int_gt(count_visible(first), 1000);
    stop(daemon);
    remove_store(STORE);
    daemon = serve_classic(real_data("luanti/v29-xyz-small"), "--colors", "colors.txt");
    expect_same_image(look(daemon), first, "the newer schema");
}
