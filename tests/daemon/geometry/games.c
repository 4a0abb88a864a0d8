/* The heights and blocks of games other than Minecraft, and of the sample worlds. */
#include "tests/support/games/generator.h"
#include "tests/support/games/luanti.h"
#include "tests/support/games/saves.h"
#include "tests/support/geometry.h"
#include "tests/support/store/stores.h"

#include <zstd.h>

/* The game has generated nothing east of x = 8, and a chest is buried at that edge. */
static const char *garden(int x, int y, int z)
{
    if (x >= 8)
        return "ignore";
    if (y == 6 && z == 2 && x >= 1 && x <= 5 && x % 2)
        return x == 1 ? "stairs:stair_wood" : x == 3 ? "stairs:slab_wood" : "a:gizmo";
    return y > 5 ? NULL : x == 7 && y == 2 ? "default:chest" : "default:dirt_with_grass";
}

/* Gives every node this param2. */
static struct bytes with_turn(struct bytes block, int turn)
{
    struct bytes plain = bytes_repeated(0, MIB), packed = bytes_repeated(29, MIB);
    plain.size = ZSTD_decompress(plain.data, plain.size, block.data + 1, block.size - 1);
    char *widths = plain.data;
    while (widths[0] != 2 || widths[1] != 2)
        widths++;
    memset(widths + 2 + (size_t)3 * 4096, turn, 4096);
    packed.size = 1 + ZSTD_compress(packed.data + 1, MIB - 1, plain.data, plain.size, 1);
    return packed;
}

TEST(luanti_has_a_shell_with_turned_nodes_and_no_faces_where_nothing_is_generated)
{
    write_file("world/world.mt", bytes_of("backend = sqlite3\n"));
    write_file("world/colors.txt", bytes_of("default:dirt_with_grass 40 140 60\n"));
    struct bytes block = with_turn(luanti_block(29, 0, 0, 0, garden, 1), 23);
    struct buffer hex = {0};
    for (size_t i = 0; i < block.size; i++)
        buffer_printf(&hex, "%02x", (unsigned char)block.data[i]);
    sql_run_on("world/map.sqlite", text("CREATE TABLE blocks (pos INT PRIMARY KEY, data BLOB); "
                                        "INSERT INTO blocks VALUES (0, x'%s')",
                                        bytes_from(&hex).data));
    struct daemon *daemon = serve("world");
    struct served_blocks shell = get_square(daemon->guest, 0, 0, "");
    ck_assert_uint_eq(block_at(shell, 7, 9, 5)->rgb, 0x288c3c);
    ck_assert_uint_eq(block_at(shell, 7, 9, 5)->faces, 1 << SIDE_UP);
    ck_assert(!block_at(shell, 7, 9, 2) && !block_at(shell, 8, 9, 5));
    ck_assert_uint_eq(block_at(shell, 1, 2, 6)->variant, SIDE_EAST | VARIANT_UPPER);
    ck_assert_uint_eq(block_at(shell, 3, 2, 6)->variant, VARIANT_UPPER);
    ck_assert_uint_eq(block_at(shell, 5, 2, 6)->shape, SHAPE_CUBE);
    expect_height(daemon->guest, 0, 1, 2, "", 7);
    expect_height(daemon->guest, 0, 7, 9, "", 6);
}

static void write_land(int scale)
{
    int side = 64 / scale;
    uint16_t *cells = scratch((size_t)2 * side * side + 1);
    for (int i = 0; i < side * side; i++)
        cells[i] = (uint16_t)(i / side * 256 + i % side);
    write_file("land/dtm.raw", (struct bytes){(char *)cells, (size_t)2 * side * side});
    write_file("land/map_info.xml",
               json(text("<MapInfo><property name='Scale' value='%d'/><property "
                         "name='HeightMapSize' value='%d,%d'/></MapInfo>",
                         scale, side, side)));
}

TEST_ROWS(a_save_gains_the_heights_of_its_world_folder_only_where_players_have_been, 2)
{
    int scale = row + 1;
    write_map_file("save/Player/1.map", 3,
                   CHUNKS(plain(-2, -2, RED), plain(0, 0, RED), plain(5, 5, RED)));
    write_regions("save/Player/2", CHUNKS(plain(0, 0, BLUE), plain(1, 1, BLUE)));
    set_file_time("save/Player/1.map", SAVED_AT - 100);
    run_chunkmap(0, "import", "save", "--db", STORE);
    write_land(scale);
    run_chunkmap(0, "import", "save", "land", "--db", STORE);
    struct daemon *daemon = serve("save", "land");
    struct client *admin = daemon->admin;
    int column = 52 / scale, line = 62 / scale;
    expect_height(admin, 0, 20, 30, "", line + column / 256.0);
    expect_height(admin, 0, 20, 30, "layers=player.2", line + column / 256.0);
    expect_height(admin, 0, -32, -32, "layers=player.1", 0);
    expect_no_height(admin, 0, 20, 30, "layers=player.1");
    expect_no_height(admin, 0, 20, 0, "");
    expect_no_height(admin, 0, 85, 85, "");
    line = 32 / scale;
    expect_height(admin, 0, 20, 0, "layers=preview", line + column / 256.0);
    expect_chunk(admin, "world", plain(0, 0, BLUE));
    ck_assert(json_matches(layer_info(admin, "world"), "{'heights':true,'blocks':false}"));
    stop(daemon);
    expect_sound(STORE);

    run_chunkmap(0, "import", "save", "land", "--flat", "--db", STORE);
    ck_assert_int_eq(
        sql_run_on(
            STORE,
            "SELECT count(*) FROM pages JOIN geometry ON id = (key & 0x1ffffffffff) << 22 | slot"),
        0);
}

static void write_lake(int level)
{
    struct image water = {
        .area = {-32, -32, 32, 32}, .pixels = scratch(sizeof(pixel) * 64 * 64), .stride = 64};
    for (int i = 0; i < 64 * 64; i++)
        *image_at(water, i % 64 - 32, i / 64 - 32) = pixel_rgb(0, 0, i % 64 >= 40 ? level : 0);
    write_file("land/splat4.png", png_of(water));
    set_file_time("land/splat4.png", SAVED_AT + level);
}

TEST(a_lake_has_the_height_of_its_surface)
{
    write_regions("save/Player/2", CHUNKS(plain(0, 0, BLUE)));
    write_land(1);
    write_lake(36);
    run_chunkmap(0, "import", "save", "land", "--db", STORE);
    write_lake(40);
    run_chunkmap(0, "import", "save", "land", "--db", STORE);
    struct client *admin = serve("save", "land")->admin;
    static const char *const queries[] = {"layers=world", "layers=player.2", "layers=preview"};
    for (size_t i = 0; i < COUNT(queries); i++) {
        expect_height(admin, 0, 8, 2, queries[i], 40);
        expect_height(admin, 0, 7, 2, queries[i], 34 + 39 / 256.0);
        expect_height(admin, 0, 8, 12, queries[i], 44 + 40 / 256.0);
    }
}

TEST(a_save_keeps_its_heights_when_the_water_cannot_be_read)
{
    write_regions("save/Player/2", CHUNKS(plain(0, 0, BLUE)));
    write_land(1);
    write_file("land/splat4.png", bytes_of("half"));
    expect_contains(run_chunkmap(0, "import", "save", "--world-folder", "land", "--db", STORE).log,
                    "lakes show their beds");
    expect_height(serve("save", "--world-folder", "land")->admin, 0, 8, 2, "", 34 + 40 / 256.0);
}

TEST(a_save_says_why_it_has_no_heights)
{
    write_regions("save/Player/2", CHUNKS(plain(0, 0, BLUE)));
    write_file("land/dtm.raw.gz", bytes_of("packed"));
    expect_contains(run_chunkmap(0, "import", "save", "--world-folder", "land", "--db", STORE).log,
                    "has no dtm.raw");
}

TEST(the_islands_float)
{
    struct daemon *daemon = serve(real_data("minecraft/1.16.5-islands"));
    size_t undersides = 0, shapes = 0;
    for (int i = 0; i < 4; i++) {
        struct served_blocks shell = get_square(daemon->guest, i % 2 - 1, i / 2 - 1, "");
        for (const struct served_block *block = shell.items; block < shell.items + shell.count;
             block++) {
            undersides += block->faces >> SIDE_DOWN & 1;
            shapes |= 1U << block->shape;
        }
    }
    ck_assert_uint_gt(undersides, 10000);
    ck_assert_int_ge(__builtin_popcount(shapes), 12);
    expect_sound(STORE);
}
