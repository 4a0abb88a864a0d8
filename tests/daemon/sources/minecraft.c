#include "tests/support/games/minecraft.h"
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"

#define REGIONS "world/region"

enum {
    DARK = 180,
    MIDDLE = 220,
    LIGHT = 255
};
enum {
    GRASS = 0x7fb238,
    SAND = 0xf7e9a3,
    STONE = 0x707070,
    WATER = 0x4040ff,
    WOOD = 0x8f7748,
    NETHER = 0x700200,
    LAVA = 0xff0000
};

static pixel shaded(int base, int shade)
{
    return RGB((base >> 16) * shade / 255, (base >> 8 & 255) * shade / 255,
               (base & 255) * shade / 255);
}

static struct image look(struct daemon *daemon, const char *map)
{
    return overview_of(expect_status(get(daemon->guest, text("/maps/%s/overview", map)), 200));
}

#define expect_block(image, x, z, base, shade) expect_color(image, x, -(z)-1, shaded(base, shade))

static const char *meadow(int x, int y, int z)
{
    (void)x, (void)z;
    return y == 60 ? "grass_block,snowy=false" : y < 60 ? "stone" : NULL;
}

static const char *dune(int x, int y, int z)
{
    return y > 60 && y <= 70 ? "sand" : meadow(x, y, z);
}

static int hill_height(int x, int z)
{
    return 58 + ((x * 7 + z * z * 3) & 15) / 2;
}

/* The ground has so many states that indices take 5 to 7 bits, where the two packings differ. */
static const char *hills(int x, int y, int z)
{
    static char states[100][24];
    int state = (x * 31 + y * 17 + z * 5 + 100000) % (20 + 40 * (x >> 4 & 1));
    sprintf(states[state], "stone,state=%d", state);
    if (y == hill_height(x, z))
        return (x + z) % 3 ? "grass_block" : "sand";
    return y < hill_height(x, z) ? states[state] : y == 90 ? "glass" : NULL;
}

static const struct mc_chunk forms[] = {
    {.version = V1_13},           {.version = V1_16},
    {.version = V1_18},           {.version = V26_3},
    {.compression = GZIP},        {.compression = PLAIN},
    {.compression = LZ4},         {.compression = ZLIB + OWN_FILE},
    {.status = "minecraft:full"},
};

TEST_ROWS(every_form_gives_the_same_relief_across_chunks_and_regions, COUNT(forms))
{
    for (int z = -2; z < 2; z += 2) {
        struct mc_chunk chunks[4];
        for (int i = 0; i < 4; i++) {
            chunks[i] = forms[row];
            chunks[i].blocks = hills;
            chunks[i].x = -2 + i % 2;
            chunks[i].z = z + i / 2;
        }
        write_mca(REGIONS, chunks, 4);
    }
    struct daemon *daemon = serve_classic("world");
    expect_layer(daemon->guest, "world", 8, (struct area){-32, -32, 0, 32});
    expect_json(get(daemon->guest, "/info"), "{'axes':{'y':{'name':'z','sign':-1}}}");
    struct image image = look(daemon, "main");
    for (int z = -32; z < 32; z++)
        for (int x = -32; x < 0; x++) {
            int rise = z == -32 ? 0 : hill_height(x, z) - hill_height(x, z - 1);
            expect_block(image, x, z, (x + z) % 3 ? GRASS : SAND,
                         rise > 0   ? LIGHT
                         : rise < 0 ? DARK
                                    : MIDDLE);
        }
}

/* x + 1 deep, across a section's floor, with plants and a drowned fence in it. */
static const char *sea(int x, int y, int z)
{
    static const char *const waters[] = {"water,level=0", "kelp", "oak_fence,waterlogged=true",
                                         "seagrass"};
    return y > 66 ? NULL : y > 65 - x ? waters[(y + z) % 4] : "sand";
}

TEST(water_is_shaded_by_its_depth)
{
    WRITE_MCA(REGIONS, {.blocks = sea});
    struct image image = look(serve_classic("world"), "main");
    for (int z = 0; z < 16; z++)
        for (int x = 0; x < 16; x++) {
            double murk = (x + 1) * 0.1 + (x + z) % 2 * 0.2;
            expect_block(image, x, z, WATER, murk < 0.5 ? LIGHT : murk > 0.9 ? DARK : MIDDLE);
        }
}

static const char *jetty(int x, int y, int z)
{
    static const char *const tops[] = {"oak_slab,type=top,waterlogged=true",
                                       "oak_slab,type=bottom,waterlogged=true",
                                       "oak_trapdoor,half=top,open=true,waterlogged=true",
                                       "oak_slab,type=bottom,waterlogged=false"};
    return y == 61 ? tops[x % 4] : meadow(x, y, z);
}

TEST(a_waterlogged_block_is_water_unless_its_top_is_solid)
{
    WRITE_MCA(REGIONS, {.blocks = jetty});
    struct image image = look(serve_classic("world"), "main");
    for (int x = 0; x < 4; x++)
        expect_block(image, x, 5, x % 3 ? WATER : WOOD, x % 3 ? LIGHT : MIDDLE);
}

static const char *autumn(int x, int y, int z)
{
    static const char *const tops[] = {"red_poplar_leaves", "sea_pickle",
                                       "sea_pickle,waterlogged=false", "moving_piston"};
    return y == 61 ? tops[x % 4] : meadow(x, y, z);
}

TEST(a_bare_id_is_a_block_in_its_default_state)
{
    WRITE_MCA(REGIONS, {.blocks = autumn, .version = V26_3});
    struct daemon *daemon = serve_classic("world");
    await_source(daemon, "current", NULL);
    struct image image = look(daemon, "main");
    expect_block(image, 0, 5, 0x993333, MIDDLE);
    expect_block(image, 1, 5, WATER, LIGHT);
    expect_block(image, 2, 5, 0x667f33, MIDDLE);
    expect_block(image, 3, 5, STONE, MIDDLE);
}

/* The wool and clay below make more than 16 kinds of block in a section. */
static const char *numbered(int x, int y, int z)
{
    static const char *const tops[] = {"2", "12", "35,14", "9", "1000,3"};
    static char dyed[32][8];
    sprintf(dyed[x % 16 + y % 2 * 16], "%d,%d", y % 2 ? 35 : 159, x % 16);
    return y == 61 ? tops[(x + z) % 5] : y < 61 ? dyed[x % 16 + y % 2 * 16] : NULL;
}

TEST(chunks_from_before_palettes_are_drawn_among_newer_ones)
{
    WRITE_MCA(REGIONS, {.blocks = meadow}, {0, 1, .blocks = numbered, .version = V1_12},
              {1, 1, .blocks = numbered, .version = V1_12, .status = "unpopulated"});
    struct daemon *daemon = serve_classic("world");
    await_source(daemon, "current", "legacy:1000 (51)");
    expect_layer(daemon->guest, "world", 2, (struct area){0, -32, 16, 0});
    static const int colors[] = {GRASS, SAND, 0x993333, WATER, STONE};
    struct image image = look(daemon, "main");
    for (int z = 16; z < 32; z++)
        for (int x = 0; x < 16; x++)
            expect_block(image, x, z, colors[(x + z) % 5],
                         z == 16 || (x + z) % 5 == 3 ? LIGHT : MIDDLE);
}

static const char *cavern(int x, int y, int z)
{
    (void)z;
    if (y == 127 || y <= 31)
        return y == 127 ? "bedrock" : "lava";
    return y > 100 || x == 0 ? "netherrack" : NULL;
}

static const char *const layouts[][3] = {
    {"world/region", "world/DIM-1/region", "world/DIM1/region"},
    {"world/region", "world_nether/DIM-1/region", "world_the_end/DIM1/region"},
    {"world/dimensions/minecraft/overworld/region", "world/dimensions/minecraft/the_nether/region",
     "world/dimensions/minecraft/the_end/region"},
};

TEST_ROWS(the_nether_and_the_end_are_maps_of_their_own, COUNT(layouts))
{
    WRITE_MCA(layouts[row][0], {.blocks = meadow});
    WRITE_MCA(layouts[row][1], {.blocks = cavern});
    WRITE_MCA(layouts[row][2], {.blocks = dune});
    struct daemon *daemon = serve_classic("world");
    expect_json(get(daemon->guest, "/maps"), "{'default':'main','maps':[{'id':'main'},{'id':'"
                                             "nether','name':'world: the Nether'},{'id':'end'}]}");
    expect_block(look(daemon, "main"), 3, 3, GRASS, MIDDLE);
    expect_block(look(daemon, "nether"), 3, 3, LAVA, MIDDLE);
    expect_block(look(daemon, "nether"), 0, 3, NETHER, MIDDLE);
    expect_block(look(daemon, "end"), 3, 3, SAND, MIDDLE);
}

TEST(options_choose_heights_shading_and_unfinished_chunks)
{
    WRITE_MCA(REGIONS, {.blocks = meadow}, {0, 1, .blocks = dune},
              {1, 0, .blocks = dune, .status = "minecraft:features"});
    struct daemon *daemon = serve_classic("world");
    expect_block(look(daemon, "main"), 0, 16, SAND, LIGHT);
    expect_no_chunk(daemon->guest, "world", 1, -1);
    stop(daemon);
    daemon = serve_classic("world", "--no-shading", "--unfinished");
    expect_block(look(daemon, "main"), 0, 16, SAND, MIDDLE);
    expect_block(look(daemon, "main"), 16, 0, SAND, MIDDLE);
    stop(daemon);
    daemon = serve_config(
        "{'maps':[{'id':'main','sources':[{'path':'world/region','heights':[-10,-3]}]}]}");
    expect_block(look(daemon, "main"), 0, 16, STONE, MIDDLE);
    expect_no_chunk(daemon->guest, "world", 1, -1);
}

TEST(a_world_that_the_game_has_optimized_keeps_its_explored_land)
{
    WRITE_MCA(
        REGIONS, {0, .blocks = meadow, .version = V1_13, .status = "mobs_spawned"},
        {1, .blocks = meadow, .version = V1_16, .status = "spawn"},
        {2, .blocks = meadow, .status = "empty", .former_status = "heightmaps"},
        {3, .blocks = meadow, .status = "minecraft:empty", .former_status = "minecraft:spawn"},
        {4, .blocks = meadow, .status = "empty", .former_status = "carvers"});
    expect_layer(serve_classic("world")->guest, "world", 4, (struct area){0, -16, 64, 0});
}

static const char *modded(int x, int y, int z)
{
    return y == 61 && x < 3 ? x ? "gems:ruby" : "gems:mist" : meadow(x, y, z);
}

TEST(unknown_blocks_are_not_logged_again_at_each_save)
{
    WRITE_MCA(REGIONS, {.blocks = modded});
    struct daemon *daemon = serve_classic("world");
    expect_contains(daemon_log(daemon), "gems:ruby (32)");
    WRITE_MCA(REGIONS, {-64, .blocks = modded});
    await_source(daemon, "current", "gems:ruby (256)");
    ck_assert_ptr_null(strstr(daemon_log(daemon), "gems:ruby (256)"));
}

TEST(unknown_blocks_are_summed_up_until_they_are_given_colours)
{
    WRITE_MCA(REGIONS, {.blocks = modded});
    struct daemon *daemon = serve_classic("world");
    await_source(daemon, "current", "gems:ruby (32), gems:mist (16)");
    expect_block(look(daemon, "main"), 1, 1, STONE, MIDDLE);

    struct stream *stream = listen_to(daemon->guest, "");
    write_file("colors",
               bytes_of("\xef\xbb\xbfgems:ruby 255 0 0 # "
                        "red\r\n\r\ngems:mist\tnone\r\nminecraft:grass_block #f7e9a3\r\noops\r\n"));
    ck_assert_int_eq(rename("colors", "world/Colors.txt"), 0);
    await_tiles(stream, "world", (struct area){0, -16, 16, 0});
    expect_block(look(daemon, "main"), 1, 1, LAVA, MIDDLE);
    expect_block(look(daemon, "main"), 0, 1, SAND, MIDDLE);
    await_source(daemon, "current", "Colors.txt, line 5");
}

TEST(a_saved_chunk_is_redrawn_with_its_southern_neighbour_and_no_other)
{
    WRITE_MCA(REGIONS, {0, -1, .blocks = meadow}, {5, -1, .blocks = meadow},
              {9, -9, .blocks = meadow});
    WRITE_MCA(REGIONS, {.blocks = meadow});
    stop(serve_classic("world"));
    struct daemon *daemon = serve_classic("world");
    /* It would be painted over if its chunk were read again. */
    write_chunks(daemon, "world", CHUNKS(plain(5, 0, RED)));
    struct stream *stream = listen_to(daemon->guest, "");
    WRITE_MCA("next", {0, -1, .blocks = dune}, {5, -1, .blocks = meadow});
    ck_assert_int_eq(rename("next/r.0.-1.mca", REGIONS "/r.0.-1.mca"), 0);
    /* The two regions may be announced together or apart. */
    for (struct area seen = {0}; !area_contains(seen, (struct area){0, -16, 16, 16});)
        seen = area_unite(seen, event_area(await_event(stream, "tiles", "{}")));

    struct image image = look(daemon, "main");
    expect_block(image, 0, -1, SAND, MIDDLE);
    expect_block(image, 0, 0, GRASS, DARK);
    expect_chunk(daemon->guest, "world", plain(5, 0, RED));
    expect_no_chunk(daemon->guest, "world", 9, 8);
    expect_json(post(daemon->admin, "/invalidate?area=80,0,81,1", bytes_of("")), "{'changed':1}");
    expect_block(look(daemon, "main"), 80, -1, GRASS, MIDDLE);
}

TEST(a_backup_that_is_restored_after_an_area_was_invalidated_is_drawn)
{
    WRITE_MCA(REGIONS, {.blocks = meadow});
    struct daemon *daemon = serve_classic("world", "--no-watch");
    WRITE_MCA(REGIONS, {.blocks = dune});
    expect_json(post(daemon->admin, "/invalidate?area=0,-16,16,0", bytes_of("")), "{'changed':1}");
    stop(daemon);
    WRITE_MCA(REGIONS, {.blocks = meadow});
    expect_block(look(serve_classic("world"), "main"), 3, 3, GRASS, MIDDLE);
}

TEST(a_deleted_region_goes_but_an_emptied_or_cut_file_stays)
{
    const char *path = WRITE_MCA(REGIONS, {.blocks = meadow});
    WRITE_MCA(REGIONS, {32, 0, .blocks = meadow});
    struct bytes whole = read_file(path);
    struct daemon *daemon = serve_classic("world", "--no-watch");
    static const size_t cuts[] = {0, 100, 8192, 8300};
    for (size_t i = 0; i < COUNT(cuts); i++) {
        write_file(path, (struct bytes){whole.data, cuts[i]});
        expect_json(post(daemon->admin, "/invalidate", bytes_of("")), "{'changed':0}");
    }
    remove_tree(path);
    expect_json(post(daemon->admin, "/invalidate", bytes_of("")), "{'changed':1}");
    expect_layer(daemon->guest, "world", 1, (struct area){512, -16, 528, 0});
}

static struct bytes replaced(struct bytes nbt, const char *old, const char *new)
{
    for (char *at = nbt.data; (at = memmem(at, nbt.data + nbt.size - at, old, strlen(old))); at++)
        memcpy(at, new, strlen(old));
    return nbt;
}

TEST(a_damaged_chunk_is_reported_and_keeps_its_old_picture)
{
    struct mc_chunk sound = {.blocks = dune}, chunks[6];
    for (int i = 0; i < 6; i++)
        chunks[i] = (struct mc_chunk){.x = i, .blocks = meadow};
    write_mca(REGIONS, chunks, 6);
    struct daemon *daemon = serve_classic("world", "--no-watch");
    chunks[0].blocks = dune;
    chunks[1].nbt = (struct bytes){mc_chunk_nbt(sound).data, 500};
    chunks[2].nbt = replaced(mc_chunk_nbt(sound), "Name", "Nome");
    chunks[3].nbt = bytes_repeated(0, 40 * MIB);
    chunks[4].compression = 9;
    chunks[5].nbt = replaced(mc_chunk_nbt(sound), "Status", "Statue");
    write_mca(REGIONS, chunks, 6);
    const char *reply =
        expect_json(post(daemon->admin, "/invalidate", bytes_of("")), "{'changed':1}").body.data;
    expect_contains(reply, "r.0.0.mca: chunk 1,0 is skipped: its NBT is damaged");
    expect_contains(reply, "chunk 2,0 is skipped: its palette has a shape");
    expect_contains(reply, "chunk 3,0 is skipped: it inflates past the limit of 32 MiB");
    expect_contains(reply, "chunk 4,0 is skipped: its compression, number 9");
    expect_contains(reply, "chunk 5,0 is skipped: it has no Status");
    expect_layer(daemon->guest, "world", 6, (struct area){0, -16, 96, 0});
}

TEST(worlds_before_1_2_are_refused)
{
    write_file("beta/region/r.0.0.mcr", bytes_repeated(0, 8192));
    expect_contains(run_chunkmap(1, "import", "beta", "--db", STORE).log, "before 1.2");
}

TEST(what_is_named_in_place_of_the_world_gets_advice)
{
    const char *region = WRITE_MCA("server/" REGIONS, {.blocks = meadow});
    write_file("server/world/level.dat", bytes_of("\x1f\x8b"));
    const char *const paths[] = {region, "server/world/level.dat"};
    for (size_t i = 0; i < COUNT(paths); i++)
        expect_contains(run_chunkmap(1, "serve", paths[i], "--db", STORE).log,
                        "name the world's folder");
}
