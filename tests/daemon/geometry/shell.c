/* What of a Minecraft world is in its shell. */
#include "tests/support/games/minecraft.h"
#include "tests/support/geometry.h"

#define REGIONS "world/region"
#define ORE "diamond_ore"
#define ORE_COLOR 0x123456

enum {
    SPAN = 48, /* of the worlds here, in blocks */
    TALL = 48,
    GROUND = 20
};

#define FACE(side) (1U << SIDE_##side)

static void write_world(const char *regions, terrain *blocks)
{
    struct mc_chunk chunks[9];
    for (int i = 0; i < 9; i++)
        chunks[i] = (struct mc_chunk){i % 3, i / 3, .blocks = blocks};
    write_mca(regions, chunks, COUNT(chunks));
    write_file("world/colors.txt", bytes_of(ORE " 123456\n"));
}

static struct served_blocks shell_of(terrain *blocks, const char *style)
{
    write_world(REGIONS, blocks);
    return get_square(serve("world", "--style", style)->guest, 0, -1, "");
}

static const struct served_block *at(struct served_blocks shell, int x, int y, int z)
{
    return block_at(shell, x, -z - 1, y);
}

static void expect_block(struct served_blocks shell, int x, int y, int z, enum shape shape,
                         unsigned variant)
{
    const struct served_block *block = at(shell, x, y, z);
    expect(block, "no block at %d,%d,%d", x, y, z);
    expect(block->shape == shape && block->variant == variant,
           "%d,%d,%d has the shape %u, variant %u", x, y, z, block->shape, block->variant);
}

static void expect_no_ore(struct served_blocks shell)
{
    ck_assert_uint_gt(shell.count, 0);
    for (const struct served_block *block = shell.items; block < shell.items + shell.count; block++)
        expect(block->rgb != ORE_COLOR, "ore at %d,%d,%d", block->x, block->height, -block->y - 1);
}

static bool is_rock[SPAN][TALL][SPAN];
static int steps_from_sky[SPAN][TALL][SPAN];
static const int sides[SIDE_COUNT][3] = {{-1, 0, 0}, {1, 0, 0},  {0, 0, 1},
                                         {0, 0, -1}, {0, -1, 0}, {0, 1, 0}};

static const char *sponge(int x, int y, int z)
{
    /* Palettes are small, middling and large, since each size is looked up in its own way. */
    static char states[90][24];
    int state = (x * 31 + (y + 16) * 17 + z * 5) % (1 + x / 16 * 44);
    sprintf(states[state], "stone,state=%d", state);
    return y < 0 || (y < TALL && is_rock[x][y][z]) ? states[state] : NULL;
}

static bool is_within(int x, int y, int z, int steps)
{
    return x >= 0 && x < SPAN && z >= 0 && z < SPAN && y >= 0 &&
           (y >= TALL || steps_from_sky[x][y][z] <= steps);
}

static unsigned faces_within(int x, int y, int z, int steps)
{
    unsigned faces = 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        faces |= is_within(x + sides[side][0], y + sides[side][1], z + sides[side][2], steps)
                 << side;
    return faces;
}

#define each_cell(x, y, z)                                                                         \
    for (int x = 0; x < SPAN; x++)                                                                 \
        for (int z = 0; z < SPAN; z++)                                                             \
            for (int y = TALL - 1; y >= 0; y--)

/* Rock is riddled with caves, under a lid with a few holes. */
TEST_ROWS(the_shell_is_what_a_plain_search_finds_within_15_steps_of_the_sky, test_size(2, 30))
{
    uint64_t seed = row + 1;
    each_cell(x, y, z)
    {
        is_rock[x][y][z] = random_below(&seed, 1000) < (y > 37    ? 5U
                                                        : y == 37 ? 995U
                                                        : row % 2 ? 550U
                                                                  : 200U);
        steps_from_sky[x][y][z] = !is_rock[x][y][z] && is_within(x, y + 1, z, 0) ? 0 : 99;
    }
    for (int step = 1; step <= 15; step++)
        each_cell(x, y, z) if (!is_rock[x][y][z] && steps_from_sky[x][y][z] > step &&
                               faces_within(x, y, z, step - 1)) steps_from_sky[x][y][z] = step;
    struct served_blocks shell = shell_of(sponge, "natural");
    size_t expected = 0, found = 0;
    each_cell(x, y, z) expected += is_rock[x][y][z] && faces_within(x, y, z, 15);
    for (const struct served_block *block = shell.items; block < shell.items + shell.count;
         block++) {
        int x = block->x, y = block->height, z = -block->y - 1;
        expect(sponge(x, y, z) && block->faces && block->faces == faces_within(x, y, z, 15),
               "%d,%d,%d has the faces %u", x, y, z, block->faces);
        found += y >= 0;
    }
    ck_assert_uint_eq(found, expected);
    ck_assert_uint_gt(found, (size_t)SPAN * SPAN * 5 / 4);
}

static const char *lid;

/* A shaft leads down to a chamber with a floor of ore, across the edge of two chunks. */
static const char *vault(int x, int y, int z)
{
    if (x == 16 && z == 20 && y == GROUND)
        return lid;
    bool is_chamber = x > 12 && x < 20 && z > 18 && z < 23;
    if (y > GROUND || (x == 16 && z == 20 && y > 16) || (is_chamber && y == 16))
        return NULL;
    return is_chamber && y == 15 ? ORE : "stone";
}

static const char *const lids[] = {"glass",
                                   "ice",
                                   "glass_pane",
                                   "oak_door,facing=east",
                                   "oak_trapdoor,half=top",
                                   "oak_slab",
                                   "oak_stairs",
                                   "white_carpet",
                                   "water",
                                   "oak_leaves",
                                   "mod:gizmo",
                                   "mod:rose_quartz_bricks"};

TEST_ROWS(what_is_sealed_is_not_in_the_shell, 2 * COUNT(lids))
{
    lid = lids[row / 2];
    struct served_blocks shell = shell_of(vault, row % 2 ? "classic" : "natural");
    expect_no_ore(shell);
    ck_assert(at(shell, 16, GROUND, 20) && !at(shell, 16, GROUND - 3, 21));
}

TEST(air_spreads_past_a_torch)
{
    lid = "torch";
    struct served_blocks shell = shell_of(vault, "natural");
    ck_assert_uint_eq(at(shell, 13, 15, 22)->rgb, ORE_COLOR);
    expect_block(shell, 16, GROUND, 20, SHAPE_POST, VARIANT_SHINING);
}

static const char *yard(int x, int y, int z)
{
    static const char *const things[] = {"oak_slab,type=top",
                                         "oak_slab,type=double",
                                         "oak_stairs,facing=south,half=top",
                                         "oak_fence",
                                         "oak_fence",
                                         "stone",
                                         NULL,
                                         "poppy",
                                         "glass",
                                         "oak_leaves",
                                         "glowstone",
                                         "snow",
                                         "oak_door,facing=east",
                                         NULL,
                                         "glass_pane"};
    if (x >= 30 && x < 40 && y > 10 && y <= GROUND)
        return z == 5 && y < GROUND ? "kelp_plant" : "water";
    if (y == GROUND + 1 && z == 4 && x >= 2 && x < 2 + (int)COUNT(things))
        return things[x - 2];
    return y > GROUND ? NULL : y == GROUND ? "grass_block" : y > 8 ? "sand" : ORE;
}

TEST(blocks_have_their_shapes_and_water_its_bed)
{
    write_world(REGIONS, yard);
    struct daemon *daemon = serve("world");
    struct served_blocks shell = get_square(daemon->guest, 0, -1, "");
    static const unsigned looks[][2] = {{SHAPE_SLAB, VARIANT_UPPER},
                                        {SHAPE_CUBE},
                                        {SHAPE_STAIRS, SIDE_SOUTH | VARIANT_UPPER},
                                        {SHAPE_FENCE, FACE(WEST) | FACE(EAST)},
                                        {SHAPE_FENCE, FACE(WEST) | FACE(EAST)},
                                        {SHAPE_CUBE},
                                        [7] = {SHAPE_PLANT},
                                        {SHAPE_GLASS},
                                        {SHAPE_LEAVES},
                                        {SHAPE_LIGHT},
                                        {SHAPE_CARPET},
                                        {SHAPE_PANEL, SIDE_WEST},
                                        [14] = {SHAPE_PANE}};
    for (int i = 0; i < (int)COUNT(looks); i++)
        if (yard(i + 2, GROUND + 1, 4))
            expect_block(shell, i + 2, GROUND + 1, 4, looks[i][0], looks[i][1]);
    /* The ground shows under an upper slab, a fence and a plant, but not under a cube or snow. */
    ck_assert(at(shell, 2, GROUND, 4) && at(shell, 5, GROUND, 4) && at(shell, 9, GROUND, 4));
    ck_assert(!at(shell, 3, GROUND, 4) && !at(shell, 13, GROUND, 4));
    const struct served_block *turf = at(shell, 20, GROUND, 20);
    ck_assert(turf->shape == SHAPE_TURF && turf->faces == FACE(UP));
    expect((turf->rgb >> 8 & 255) > (turf->rgb & 255) + 40, "grass is %06x", turf->rgb);

    for (int z = 4; z <= 5; z++) {
        expect_block(shell, 35, GROUND, z, SHAPE_WATER, 0);
        ck_assert(!at(shell, 35, GROUND - 1, z));
        ck_assert_uint_eq(at(shell, 35, 10, z)->faces, FACE(UP));
    }
    ck_assert_uint_eq(at(shell, 29, 15, 4)->faces, FACE(EAST));
    expect_no_ore(shell);

    expect_height(daemon->guest, 0, 35, -5, "", GROUND + 1);
    expect_height(daemon->guest, 0, 7, -5, "fog=soft", GROUND + 2);
    expect_height(daemon->guest, 3, 2, -3, "", GROUND + 1);
    expect_no_height(daemon->guest, 0, SPAN, -5, "");
    ck_assert(json_matches(layer_info(daemon->guest, "world"), "{'heights':true,'blocks':true}"));
    json_t *listed =
        json_object_get(json_of(get(daemon->guest, "/chunks/1/-2?format=blocks")), "blocks");
    ck_assert(
        json_matches(json_array_get(listed, 0), text("[16,-32,%d,'#%06x']", GROUND, turf->rgb)));
    expect_problem(get(daemon->guest, "/chunks/9/9?format=blocks"), 404, "no chunk");
}

/* A pillar holds up a roof of ore, and a wide one has ore in it. */
static const char *cavern(int x, int y, int z)
{
    bool is_pillar = x == 20 && z == 20;
    if (x >= 30 && x < 35 && y > 40 && y < 127)
        return x == 32 ? ORE : "netherrack";
    return y == 127 ? "bedrock" : y >= 90 ? ORE : y <= 40 || is_pillar ? "netherrack" : NULL;
}

TEST(a_roof_is_left_out_and_gives_away_nothing_that_is_in_it)
{
    write_world("world/DIM-1/region", cavern);
    struct daemon *daemon = serve("world/DIM-1");
    struct served_blocks shell = get_square(daemon->guest, 0, -1, "");
    expect_no_ore(shell);
    ck_assert(at(shell, 10, 40, 10) && !at(shell, 10, 90, 10) && !at(shell, 20, 64, 20));
    ck_assert_uint_eq(at(shell, 20, 63, 20)->faces, ALL_SIDES & ~FACE(DOWN));
    ck_assert_uint_eq(at(shell, 20, 60, 20)->rgb, at(shell, 10, 40, 10)->rgb);
    expect_height(daemon->guest, 0, 10, -11, "", 41);
}

/* The roof has a tunnel, which crosses chunks, and a hall. The tunnel passes over a bridge, and
 * over a pillar with a sealed room. */
static const char *riddled_roof(int x, int y, int z)
{
    bool is_tunnel = z >= 15 && z <= 17, is_hall = z >= 30;
    if (y >= 110 && y < 114 && (is_tunnel || is_hall))
        return NULL;
    if (x >= 30 && x <= 34 && z >= 14 && z <= 18 && y > 40 && y < 70)
        return x != 32 || z != 16 || y > 52 ? "netherrack" : y > 50 ? NULL : ORE;
    if (x == 20 && y == 55)
        return "oak_planks";
    return y == 127 ? "bedrock" : y >= 70 || y <= 40 ? "netherrack" : NULL;
}

TEST(a_cleft_in_the_roof_makes_no_spike_and_opens_nothing_beneath_it)
{
    write_world("world/DIM-1/region", riddled_roof);
    struct daemon *daemon = serve("world/DIM-1");
    struct served_blocks shell = get_square(daemon->guest, 0, -1, "");
    expect_no_ore(shell);
    for (const struct served_block *block = shell.items; block < shell.items + shell.count; block++)
        expect(block->height < 64 || -block->y - 1 >= 30, "a spike at %d,%d,%d", block->x,
               block->height, -block->y - 1);
    ck_assert(at(shell, 10, 40, 16) && at(shell, 20, 55, 16) && at(shell, 20, 55, 5));
    ck_assert(at(shell, 10, 109, 30) && at(shell, 10, 109, 40));
    expect_height(daemon->guest, 0, 10, -17, "", 41);
    expect_json(get(daemon->guest, "/column?x=10&y=-17"), "{'height':109}");
}

TEST(a_height_limit_is_the_sky)
{
    lid = "stone";
    write_world(REGIONS, vault);
    struct served_blocks shell = get_square(serve("world", "--heights", "0,16")->guest, 0, -1, "");
    ck_assert(at(shell, 13, 15, 22) && !at(shell, 5, 17, 5) && !at(shell, 5, 15, 5));
    ck_assert_uint_eq(at(shell, 5, 16, 5)->faces, FACE(UP));
}
