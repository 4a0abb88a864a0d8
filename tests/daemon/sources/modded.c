/* Minecraft worlds that mods, datapacks and plugins have changed. */
#include "tests/support/api.h"
#include "tests/support/games/jars.h"
#include "tests/support/games/nbt.h"

#define ANN "00000000-0000-4000-8000-00000000000a"
#define RED_BIOME "{'temperature':0.7,'downfall':0.8,'effects':{'grass_color':14708768}}"
#define BIOME_PATH "data/autumn/worldgen/biome/deep/vale.json"

static pixel color_of(struct daemon *daemon, const char *map, int x, int z)
{
    return color_at(overview_of(get(daemon->admin, text("/maps/%s/overview", map))), x, -z - 1);
}

static int largest_channel(pixel color)
{
    int largest = pixel_channel(color, 1) > pixel_channel(color, 0);
    return pixel_channel(color, 2) > pixel_channel(color, largest) ? 2 : largest;
}

static void expect_top(struct daemon *daemon, const char *map, int x, int z, const char *block,
                       int height)
{
    expect_json(get(daemon->admin, text("/maps/%s/column?x=%d&y=%d", map, x, -z - 1)),
                text("{'block':'%s','height':%d}", block, height));
}

/* Somebody has built on the roof, and broken a hole into it. */
static const char *cavern(int x, int y, int z)
{
    bool is_hole = x == 9 && z == 9;
    return y == 120               ? "glowstone"
           : y == 111 && !is_hole ? "bedrock"
           : y > 90 && y < 111    ? "stone"
           : y == 40              ? "moss_block"
                                  : NULL;
}

static const char *platform(int x, int y, int z)
{
    (void)x, (void)z;
    return y == 110 ? "bedrock" : y == 60 ? "stone" : NULL;
}

TEST(a_roof_is_decided_from_the_land)
{
    WRITE_MCA("world/region", {.blocks = platform});
    WRITE_MCA("world/dimensions/cavemod/deep/region", {.blocks = cavern});
    WRITE_MCA("world/DIM-1/region", {.blocks = platform});
    struct daemon *daemon = serve("world");
    expect_top(daemon, "cavemod.deep", 4, 4, "moss_block", 40);
    ck_assert_int_eq(largest_channel(color_of(daemon, "cavemod.deep", 4, 4)), 1);
    expect_top(daemon, "main", 4, 4, "bedrock", 110);
    expect_top(daemon, "nether", 4, 4, "bedrock", 110);
}

static const char *numbered(int x, int y, int z)
{
    (void)z;
    return y > 3 ? NULL : x < 4 ? "395,2" : x < 8 ? "200" : "1482";
}

static const char *const registries[] = {
    "'Registries':{'minecraft:blocks':{'ids':[{'K':'mod:grass','V':395},{'K':'mod:red_wool','V':"
    "200},{'K':'mod:leaves','V':1482}]}}",
    "'ItemData':[{'K':'\\u0001mod:grass','V':395},{'K':'\\u0002mod:seed','V':395},{'K':'\\u0001mod:"
    "red_wool','V':200},{'K':'\\u0001mod:leaves','V':1482}]"};

TEST_ROWS(forges_numbers_get_their_names_and_a_named_folder_a_map, COUNT(registries))
{
    WRITE_MCA("world/region", {.blocks = numbered, .version = V1_12});
    WRITE_MCA("world/LOST/region", {.blocks = numbered, .version = V1_12});
    write_dat("world/level.dat", text("{'FML':{%s},'Data':{}}", registries[row]));
    write_file("world/colors.txt", bytes_of("legacy:1482 0000ff\n"));
    struct daemon *daemon = serve("world");
    expect_top(daemon, "LOST", 1, 8, "mod:grass", 3);
    expect_top(daemon, "main", 6, 8, "mod:red_wool", 3);
    ck_assert_int_eq(largest_channel(color_of(daemon, "LOST", 1, 8)), 1);
    ck_assert_int_eq(largest_channel(color_of(daemon, "main", 6, 8)), 0);
    ck_assert_int_eq(largest_channel(color_of(daemon, "main", 12, 8)), 2);
}

static void put_array(struct buffer *out, const char *name, struct bytes content)
{
    buffer_append(out, (char[]){7, 0, (char)strlen(name)}, 3);
    buffer_append_text(out, name);
    buffer_append(out, &(uint32_t){htobe32(content.size)}, 4);
    buffer_append(out, content.data, content.size);
}

/* Every block has the id 0x1111, in the form of one mod or another. */
TEST_ROWS(ids_over_4095_are_read, 3)
{
    static const char start[] =
        "\12\0\0\12\0\5Level\1\0\20TerrainPopulated\1\11\0\10Sections\12\0\0\0\1\1\0\1Y\0",
                      palette[] = "\13\0\7Palette\0\0\0\1\0\1\21\20";
    struct buffer nbt = {0};
    buffer_append(&nbt, start, sizeof start - 1);
    put_array(&nbt, row == 1 ? "Blocks16" : "Blocks",
              bytes_repeated(row == 2 ? 0 : 0x11, row == 1 ? 8192 : 4096));
    for (int i = 0; row == 0 && i < 2; i++)
        put_array(&nbt, i ? "Add2" : "Add", bytes_repeated(0x11, 2048));
    buffer_append(&nbt, palette, row == 2 ? sizeof palette - 1 : 0);
    buffer_append(&nbt, "\0\0", 3);
    WRITE_MCA("world/region", {.nbt = bytes_from(&nbt)});
    write_dat("world/level.dat",
              "{'FML':{'Registries':{'minecraft:blocks':{'ids':[{'K':'mod:sand','V':4369}]}}}}");
    expect_top(serve("world"), "main", 3, 8, "mod:sand", 15);
}

static const char *lawn(int x, int y, int z)
{
    (void)x, (void)z;
    return y == 5 ? "grass_block" : NULL;
}

static struct mc_biome vale(int x, int y, int z)
{
    (void)x, (void)y, (void)z;
    return (struct mc_biome){.name = "autumn:deep/vale"};
}

TEST_ROWS(a_biome_takes_its_colours_from_packs_jars_and_the_advice, 6)
{
    WRITE_MCA("server/world/region", {.blocks = lawn, .biomes = vale});
    write_dat("server/world/level.dat", "{'Data':{'DataPacks':{'Disabled':['file/old.zip']}}}");
    const char *jar =
        (const char *[]){NULL, "server/world/datapacks/a.zip",  "server/mods/a.jar", "a.jar",
                         NULL, "server/world/datapacks/old.zip"}[row];
    run_shell("mkdir -p server/mods server/world/datapacks");
    if (jar)
        WRITE_JAR(jar, {BIOME_PATH, json(RED_BIOME)});
    if (row == 0)
        write_file("server/world/datapacks/a/" BIOME_PATH,
                   json("{'effects':{'grass_color':'#e07020'}}"));
    if (row == 3)
        run_chunkmap(0, "colors", "server/world/colors.txt", jar);
    if (row == 4)
        write_file("server/world/colors.txt", bytes_of("autumn:deep/vale e07020\n"));
    struct daemon *daemon = serve("server/world");
    bool is_disabled = row == 5;
    await_source(daemon, "current", is_disabled ? "a biome's line is like" : NULL);
    ck_assert_int_eq(largest_channel(color_of(daemon, "main", 8, 8)), is_disabled);
}

/* An old server names only the kind of world, beside the world's id. */
TEST_ROWS(a_player_in_a_plugins_world_is_on_its_map_alone, 2)
{
    const char *const worlds[] = {"world", "Creative"};
    for (int i = 0; i < 2; i++) {
        WRITE_MCA(text("%s/region", worlds[i]), {.blocks = lawn});
        write_dat(text("%s/level.dat", worlds[i]), "{'Data':{}}");
        struct bytes id = bytes_repeated(0, 16);
        id.data[15] = (char)i;
        write_file(text("%s/uid.dat", worlds[i]), id);
    }
    run_shell("mkdir Creative/playerdata");
    write_dat("world/playerdata/" ANN ".dat",
              text("{'Pos':[8.5,64.0,8.5],%s}",
                   row ? "'Dimension':0,'WorldUUIDMost:L':0,'WorldUUIDLeast:L':1"
                       : "'Dimension':'minecraft:creative'"));
    write_file("config.json", json("{'maps':[{'id':'main','sources':['world']},{'id':'creative','"
                                   "sources':['Creative'],'game_map':'main'}]}"));
    struct daemon *daemon = serve("--config", "config.json");
    expect_json(get(daemon->admin, "/maps/creative/markers"), "{'markers':[{'x':8.5,'y':-8.5}]}");
    expect_json(get(daemon->admin, "/maps/main/markers"), "{'markers':[]}");
}

TEST(the_border_stops_at_the_worlds_limit)
{
    WRITE_MCA("world/region", {.blocks = lawn});
    write_dat(
        "world/level.dat",
        "{'Data':{'BorderCenterX':29990000.0,'BorderCenterZ':-29990000.0,'BorderSize':40000.0}}");
    expect_json(get(serve("world")->admin, "/markers"),
                "{'markers':[{'shape':{'line':[[29970000,29970000],[29999984,29970000],[29999984,"
                "29999984],[29970000,29999984],[29970000,29970000]]}}]}");
}

static const struct real_case {
    const char *name, *map, *block;
    int x, z, height, channel; /* The last is the largest of its colour, or -1. */
} cases[] = {
    {"roofed-dimension", "minecraft.resource_nether", "warped_nylium", 4, 4, 40, -1},
    {"roofed-dimension", "cavemod.deep", "moss_block", 4, 4, 60, 1},
    {"nether-without-roof", "nether", "gold_block", 24, 8, 150, 0},
    {"forge-1.12-names", "main", "somemod:grass", 3, 8, 68, 1},
    {"forge-1.12-names", "main", "somemod:maple_leaves", 12, 8, 68, 1},
    {"extended-ids", "main", "somemod:meadow_grass", 3, 8, 68, -1},
    {"extended-ids", "main", "somemod:white_sand", 12, 8, 68, -1},
    {"datapack-biome", "main", NULL, 8, 2, 0, 0},
    {"datapack-biome", "main", NULL, 8, 8, 0, 0},
    {"datapack-biome", "main", NULL, 8, 14, 0, 0},
    {"datapack-biome", "main", NULL, 72, 2, 0, 1},
};

TEST_ROWS(the_reported_cases_are_right, COUNT(cases))
{
    const struct real_case *it = &cases[row];
    struct daemon *daemon = serve(real_data(text("cases/minecraft-%s", it->name)));
    if (it->block)
        expect_top(daemon, it->map, it->x, it->z, it->block, it->height);
    pixel color = color_of(daemon, it->map, it->x, it->z);
    expect(color && (it->channel < 0 || largest_channel(color) == it->channel), "it is %s",
           color_name(color));
}
