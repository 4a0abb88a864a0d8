/* A Minecraft region's sectors. Two of its slots point at them, so one chunk shades the next. */
#include "tests/support/games/minecraft.h"
#include "tests/fuzz/fuzz.h"

enum {
    HEADER_BYTES = 8192
};

static const char *shore(int x, int y, int z)
{
    static const char *const blocks[] = {"water", "oak_slab,type=top,waterlogged=true", "mod:ore",
                                         "glass", "sand"};
    return y >= 0 && y < 8 ? blocks[(x + y + z) % 5] : NULL;
}

static const char *numbered_shore(int x, int y, int z)
{
    static const char *const blocks[] = {"9", "18,1", "1000,3", "20", "12"};
    return y < 8 ? blocks[(x + y + z) % 5] : NULL;
}

static struct mc_biome stripes(int x, int y, int z)
{
    static const struct mc_biome biomes[] = {{"swamp", 6}, {"taiga", 5}, {"mod:dry_hills", 200}};
    return biomes[(x + y + z + 48) / 4 % 3];
}

void fuzz_begin(void)
{
    static const struct mc_chunk forms[] = {
        {.version = V1_12, .compression = PLAIN},
        {.version = V1_13, .compression = PLAIN},
        {.version = V26_3, .compression = PLAIN},
        {.version = V1_18, .compression = PLAIN, .former_status = "spawn"},
        {.compression = LZ4},
        {.compression = GZIP},
        {.compression = ZLIB + OWN_FILE},
    };
    for (size_t i = 0; i < COUNT(forms); i++) {
        struct mc_chunk chunk = forms[i];
        chunk.blocks = chunk.version == V1_12 ? numbered_shore : shore;
        chunk.biomes = stripes;
        struct bytes file = read_file(write_mca("world/region", &chunk, 1));
        seed((struct bytes){file.data + HEADER_BYTES, file.size - HEADER_BYTES});
    }
    write_mca("nether/DIM-1/region", &(struct mc_chunk){.blocks = shore}, 1);
}

void fuzz(struct bytes input)
{
    struct bytes file = {allocate_zeroed(1, HEADER_BYTES + input.size), HEADER_BYTES + input.size};
    uint32_t slot = htobe32(2 << 8 | (input.size % 2 ? 255 : 5));
    memcpy(file.data, &slot, sizeof slot);
    memcpy(file.data + 32 * sizeof slot, &slot, sizeof slot);
    memcpy(file.data + HEADER_BYTES, input.data, input.size);
    bool is_nether = input.size % 3 == 0;
    put_file(is_nether ? "nether/DIM-1/region/r.0.0.mca" : "world/region/r.0.0.mca", file);
    read_source(is_nether ? "nether" : "world");
    free(file.data);
}
