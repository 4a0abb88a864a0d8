/* These tests look at Minecraft worlds in the natural style, and at the choice of a style. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/store/stores.h"

#define REGIONS "world/region"
#define STONE RGB(0x7d, 0x7d, 0x7d)
#define FOREST_GRASS RGB(84, 134, 62)
#define DESERT_GRASS RGB(134, 129, 62)
#define CLASSIC_STONE RGB(96, 96, 96)

static struct image look(struct daemon *daemon)
{
    return overview_of(expect_status(get(daemon->guest, "/overview"), 200));
}

/* The world is imported into the store, which may hold an earlier state of it. */
static struct image draw(const char *world, const char *store)
{
    run_chunkmap(0, "import", world, "--db", store);
    remove("map.png");
    run_chunkmap(0, "export", "map.png", "--db", store);
    return decode_png(read_file("map.png"), 0, 0);
}

static pixel block_at(struct image image, int x, int z)
{
    return color_at(image, x, -z - 1);
}

static int brightness(pixel color)
{
    return (int)(pixel_channel(color, 0) + pixel_channel(color, 1) + pixel_channel(color, 2));
}

static bool is_mostly(pixel color, int channel)
{
    return pixel_channel(color, channel) > pixel_channel(color, (channel + 1) % 3) + 16 &&
           pixel_channel(color, channel) > pixel_channel(color, (channel + 2) % 3) + 16;
}

static const char *plateau(int x, int y, int z)
{
    (void)x, (void)z;
    return y == 60 ? "stone" : NULL;
}

static const char *meadow(int x, int y, int z)
{
    return plateau(x, y, z) ? "grass_block" : NULL;
}

/* A cave of another biome lies beneath both. */
static struct mc_biome forest_and_desert(int x, int y, int z)
{
    (void)z;
    return y < 40   ? (struct mc_biome){"swamp", 6}
           : x < 16 ? (struct mc_biome){"forest", 4}
                    : (struct mc_biome){"desert", 2};
}

static const char *numbered_meadow(int x, int y, int z)
{
    return plateau(x, y, z) ? "2" : NULL;
}

static const int versions[] = {V1_12, V1_13, V1_16, V1_18, V26_3};

TEST_ROWS(the_biomes_at_the_surface_tint_grass_and_blend, COUNT(versions))
{
    struct mc_chunk west = {.blocks = versions[row] == V1_12 ? numbered_meadow : meadow,
                            .version = versions[row],
                            .biomes = forest_and_desert},
                    east = west;
    east.x = 1;
    WRITE_MCA(REGIONS, west, east);
    struct image map = look(serve("world"));
    expect_color(map, 2, -8, FOREST_GRASS);
    expect_color(map, 30, -8, DESERT_GRASS);
    for (int x = 1; x < 32; x++) {
        int step = (int)pixel_channel(block_at(map, x, 7), 0) -
                   (int)pixel_channel(block_at(map, x - 1, 7), 0);
        expect(step >= 0 && step <= 16, "red changes by %d at %d", step, x);
    }
}

/* The water is x + 1 deep, over sand in the north and over coal in the south. */
static const char *sea(int x, int y, int z)
{
    static const char *const waters[] = {"water,level=0", "kelp", "seagrass",
                                         "ladder,waterlogged=true"};
    return y > 66 ? NULL : y > 65 - x ? waters[(y + z) % 4] : z < 8 ? "sand" : "coal_block";
}

TEST(water_darkens_with_depth_and_shows_its_bed_in_the_shallows)
{
    WRITE_MCA(REGIONS, {.blocks = sea}, {1, .blocks = sea}, {2, .blocks = sea});
    struct image map = look(serve("world"));
    ck_assert_int_gt(brightness(block_at(map, 0, 7)), brightness(block_at(map, 0, 8)) + 80);
    ck_assert_uint_eq(block_at(map, 20, 7), block_at(map, 20, 8));
    for (int x = 9; x < 36; x += 9) {
        ck_assert_int_lt(brightness(block_at(map, x, 4)), brightness(block_at(map, x - 9, 4)));
        ck_assert(is_mostly(block_at(map, x, 4), 2));
    }
}

static const char *abyss(int x, int y, int z)
{
    (void)z;
    return y > 66 ? NULL : y > (x < 8 ? 33 : 5) ? "water" : "lava";
}

TEST(a_bed_beyond_sight_changes_nothing)
{
    WRITE_MCA(REGIONS, {.blocks = abyss});
    struct image map = look(serve("world"));
    for (int x = 0; x < 16; x++)
        ck_assert_uint_eq(block_at(map, x, 8), block_at(map, 0, 0));
}

/* A level canopy hides a ridge that runs north and south along x = 24. */
static const char *wooded_ridge(int x, int y, int z)
{
    (void)z;
    int height = 60 + (abs(x - 24) < 8 ? 8 - abs(x - 24) : 0);
    return y == 80 ? "oak_leaves" : y == height ? "stone" : y == 75 ? "oak_log" : NULL;
}

TEST(hills_show_through_the_trees_unless_shading_is_off)
{
    WRITE_MCA(REGIONS, {.blocks = wooded_ridge}, {1, .blocks = wooded_ridge},
              {2, .blocks = wooded_ridge});
    struct daemon *daemon = serve("world");
    struct image map = look(daemon);
    pixel level = block_at(map, 2, 8);
    ck_assert(is_mostly(level, 1));
    ck_assert_int_gt(brightness(block_at(map, 19, 8)), brightness(level) + 20);
    ck_assert_int_lt(brightness(block_at(map, 29, 8)), brightness(level) - 20);
    stop(daemon);
    expect_color(look(serve("world", "--no-shading")), 29, -9, level);
}

static const char *yard(int x, int y, int z)
{
    if (z == 2 && y == 70)
        return x < 8 ? "glass" : "red_stained_glass";
    if (x >= 6 && x < 10 && z >= 9 && z < 12 && y > 60 && y < 66)
        return "stone_bricks";
    return y == 60 && z == 2 && x < 4 ? "grass_block" : plateau(x, y, z);
}

TEST(glass_shows_the_ground_and_a_building_casts_a_shadow)
{
    WRITE_MCA(REGIONS, {.blocks = yard});
    struct image map = look(serve("world"));
    ck_assert(is_mostly(block_at(map, 2, 2), 1));
    ck_assert(!is_mostly(block_at(map, 6, 2), 1));
    ck_assert(is_mostly(block_at(map, 12, 2), 0));
    expect_color(map, 4, -11, STONE);
    ck_assert_int_lt(brightness(block_at(map, 10, 11)), brightness(STONE) - 40);
}

static uint64_t land_seed;
static int land_shift;

static unsigned noise(int x, int z, unsigned limit)
{
    uint64_t seed = land_seed + (uint64_t)(x + 1000) * 7919 + (uint64_t)(z + 1000) * 104729;
    return random_below(&seed, limit);
}

/* The land has hills, lakes, trees and holes. It lies `land_shift` further south-east. */
static const char *wilds(int x, int y, int z)
{
    if (y < 48 || y > 79)
        return NULL;
    x -= land_shift, z -= land_shift;
    int height = 50 + (int)noise(x >> 3, z >> 3, 14) + (int)noise(x >> 1, z >> 1, 3);
    if (height == 50)
        return NULL;
    if (y == height + 9 && noise(x >> 2, z >> 2, 3) == 0)
        return "oak_leaves";
    return y == height ? "grass_block" : y > height && y < 56 ? "water" : NULL;
}

static struct mc_biome patchwork(int x, int y, int z)
{
    static const struct mc_biome biomes[] = {{"swamp", 6}, {"taiga", 5}, {"desert", 2}};
    (void)y;
    return biomes[noise((x - land_shift) >> 3, (z - land_shift) >> 3, COUNT(biomes))];
}

enum {
    WILD_SIDE = 4,
    WILD_CHUNKS = WILD_SIDE * WILD_SIDE
};

/* The chunks lie around the point where four regions meet. */
static struct mc_chunk wild_chunk(int number)
{
    struct mc_chunk chunk = {number % WILD_SIDE - WILD_SIDE / 2, number / WILD_SIDE - WILD_SIDE / 2,
                             .blocks = wilds, .biomes = patchwork};
    chunk.nbt = mc_chunk_nbt(chunk);
    return chunk;
}

/* This writes the region of one chunk, with those of its chunks that have NBT. */
static void save_region(const char *folder, const struct mc_chunk *chunks, int number)
{
    struct mc_chunk own[WILD_CHUNKS];
    size_t count = 0;
    for (const struct mc_chunk *chunk = chunks; chunk < chunks + WILD_CHUNKS; chunk++)
        if (chunk->nbt.data && chunk->x >> 5 == chunks[number].x >> 5 &&
            chunk->z >> 5 == chunks[number].z >> 5)
            own[count++] = *chunk;
    write_mca(folder, own, count);
}

static void save_wilds(const char *folder, struct mc_chunk *chunks)
{
    for (int i = 0; i < WILD_CHUNKS; i++)
        chunks[i] = wild_chunk(i);
    for (int i = 0; i < WILD_CHUNKS; i++)
        save_region(folder, chunks, i);
}

TEST(land_looks_the_same_wherever_the_edges_of_chunks_and_regions_cut_it)
{
    struct mc_chunk chunks[WILD_CHUNKS];
    save_wilds(REGIONS, chunks);
    land_shift = 4;
    save_wilds("moved/region", chunks);
    struct image first = draw("world", STORE), moved = draw("moved", "moved.db");
    expect_size(first, 64, 64);
    for (int y = 12; y < 56; y++)
        for (int x = 8; x < 52; x++)
            expect_color(moved, x + 4, y - 4, color_at(first, x, y));
}

TEST_ROWS(a_world_saved_piece_by_piece_ends_as_a_fresh_import_does, test_size(1, 20))
{
    uint64_t seed = 17 + row;
    struct mc_chunk chunks[WILD_CHUNKS] = {0};
    for (int save = 0; save < 12; save++) {
        for (int i = 0; i < 2; i++) {
            int number = (int)random_below(&seed, WILD_CHUNKS);
            land_seed = random_below(&seed, 1000);
            chunks[number] = wild_chunk(number);
            save_region(REGIONS, chunks, number);
        }
        run_chunkmap(0, "import", "world", "--db", STORE);
    }
    expect_same_image(draw("world", STORE), draw("world", "fresh.db"),
                      "the world that was followed");
}

static const char *modded(int x, int y, int z)
{
    static const char *const tops[] = {"gems:canopy_leaves", "gems:red_cloth", "gems:tin_ore",
                                       "gems:ghost_log",     "gems:thing",     "grass_block"};
    return plateau(x, y, z) ? tops[z % COUNT(tops)] : NULL;
}

static struct mc_biome dunes(int x, int y, int z)
{
    (void)x, (void)y, (void)z;
    return (struct mc_biome){"gems:cursed_desert", 200};
}

TEST(unknown_blocks_and_biomes_get_colours_from_their_names_until_a_file_gives_them)
{
    WRITE_MCA(REGIONS, {.blocks = modded, .biomes = dunes});
    struct daemon *daemon = serve("world");
    await_source(daemon, "current", "the biome gems:cursed_desert (256), gems:canopy_leaves (48)");
    struct image map = look(daemon);
    ck_assert_uint_lt(pixel_channel(block_at(map, 5, 0), 2), 40);
    ck_assert(is_mostly(block_at(map, 5, 1), 0));
    expect_color(map, 5, -3, STONE);
    expect_color(map, 5, -4, RGB(0x6b, 0x52, 0x33));
    expect_color(map, 5, -5, STONE);
    expect_color(map, 5, -6, DESERT_GRASS);
    stop(daemon);
    write_file("world/colors.txt", bytes_of("gems:thing b3b3b3 grass\ngems:red_cloth 1 2 3\n"));
    map = look(serve("world"));
    expect_color(map, 5, -5, DESERT_GRASS);
    expect_color(map, 5, -2, RGB(1, 2, 3));
}

static void expect_style(struct daemon *daemon, pixel stone, const char *reduce)
{
    await_source(daemon, "current", NULL);
    expect_json(get(daemon->guest, "/info"),
                text("{'content_key':'initial','layers':[{'reduce':'%s'}]}", reduce));
    expect_color(look(daemon), 5, -5, stone);
    stop(daemon);
}

TEST(a_world_keeps_its_style_until_it_is_given_another)
{
    WRITE_MCA(REGIONS, {.blocks = plateau});
    expect_style(serve("world"), STONE, "mean");
    expect_style(serve("world", "--style", "classic"), CLASSIC_STONE, "pick");
    ck_assert_int_eq(rename("world", "moved"), 0);
    WRITE_MCA("moved/region", {.blocks = plateau}, {1, .blocks = plateau});
    expect_style(serve("moved"), CLASSIC_STONE, "pick");
    expect_style(
        serve_config("{'maps':[{'id':'main','sources':[{'path':'moved','style':'natural'}]}]}"),
        STONE, "mean");
    expect_sound(STORE);
    expect_contains(run_chunkmap(2, "import", "moved", "--style", "neon").log,
                    "--style must be natural or classic");
}

/* It takes more than a region of repainted chunks to look like another world. */
TEST(a_change_of_style_is_not_a_wipe_even_if_the_last_settings_are_unknown)
{
    struct mc_chunk *chunks = scratch(1024 * sizeof *chunks);
    struct bytes nbt = mc_chunk_nbt((struct mc_chunk){.blocks = plateau});
    for (int i = 0; i < 1024; i++)
        chunks[i] = (struct mc_chunk){i % 32, i / 32, .compression = LZ4, .nbt = nbt};
    write_mca(REGIONS, chunks, 1024);
    WRITE_MCA(REGIONS, {32, .nbt = nbt});
    run_chunkmap(0, "import", "world", "--db", STORE, "--style", "classic");
    sql_run_on(STORE, "UPDATE sources SET options = 0");
    expect_style(serve("world", "--style", "natural", "--new-season-on-wipe"), STONE, "mean");
}
