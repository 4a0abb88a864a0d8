/* A datapack's biome, or a level.dat with Forge's numbers and a list of datapacks. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/games/nbt.h"

#define BIOME "world/datapacks/a/data/a/worldgen/biome/b.json"

static const char *numbered(int x, int y, int z)
{
    (void)x, (void)z;
    return y ? NULL : "395";
}

void fuzz_begin(void)
{
    struct bytes biome =
        bytes_of("{\"temperature\":0.5,\"downfall\":0.5,\"effects\":{\"water_color\":\"#102030\","
                 "\"foliage_color\":99,\"grass_color_modifier\":\"dark_forest\"}}");
    WRITE_MCA("world/region", {.blocks = numbered, .version = V1_12});
    write_file(BIOME, biome);
    seed(biome);
    seed(nbt_of("{'Data':{'DataPacks':{'Enabled':['file/a'],'Disabled':['file/"
                "b']}},'FML':{'ItemData':[{'K':'\\u0001a:b','V':395}],"
                "'Registries':{'minecraft:blocks':{'ids':[{'K':'a:c','V':395}]}}}}"));
}

void fuzz(struct bytes input)
{
    put_file(input.size && input.data[0] == '{' ? BIOME : "world/level.dat", input);
    read_source("world");
}
