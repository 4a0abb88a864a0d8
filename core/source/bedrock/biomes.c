#include "core/source/bedrock/biomes.h"

#include "core/source/bedrock/layer.h"

#include <sys/param.h>

enum {
    HEIGHT_MAP_BYTES = 512,
    ABOVE_THE_TERRAIN = 0xff,
    OVERWORLD_FLOOR = -4,
    ANCIENT_BIOMES_START = 82176,
    NO_BIOME = -1
};

/* These are Java's names for Bedrock's numbers, as collected by BedrockData (github.com/pmmp, CC0)
 * and GeyserMC's mappings (MIT licence). A retired biome has the name of its successor. */
// clang-format off
static const char *const names[] = {
    [0] = "ocean", [1] = "plains", [2] = "desert", [3] = "windswept_hills", [4] = "forest",
    [5] = "taiga", [6] = "swamp", [7] = "river", [8] = "nether_wastes", [9] = "the_end",
    [10] = "frozen_ocean", [11] = "frozen_river", [12] = "snowy_plains", [13] = "snowy_plains",
    [14] = "mushroom_fields", [15] = "mushroom_fields", [16] = "beach", [17] = "desert",
    [18] = "forest", [19] = "taiga", [20] = "windswept_hills", [21] = "jungle", [22] = "jungle",
    [23] = "sparse_jungle", [24] = "deep_ocean", [25] = "stony_shore", [26] = "snowy_beach",
    [27] = "birch_forest", [28] = "birch_forest", [29] = "dark_forest", [30] = "snowy_taiga",
    [31] = "snowy_taiga", [32] = "old_growth_pine_taiga", [33] = "old_growth_pine_taiga",
    [34] = "windswept_forest", [35] = "savanna", [36] = "savanna_plateau", [37] = "badlands",
    [38] = "wooded_badlands", [39] = "badlands", [40] = "warm_ocean", [41] = "warm_ocean",
    [42] = "lukewarm_ocean", [43] = "deep_lukewarm_ocean", [44] = "cold_ocean",
    [45] = "deep_cold_ocean", [46] = "frozen_ocean", [47] = "deep_frozen_ocean",
    [48] = "bamboo_jungle", [49] = "bamboo_jungle", [129] = "sunflower_plains", [130] = "desert",
    [131] = "windswept_gravelly_hills", [132] = "flower_forest", [133] = "taiga", [134] = "swamp",
    [140] = "ice_spikes", [149] = "jungle", [151] = "sparse_jungle",
    [155] = "old_growth_birch_forest", [156] = "old_growth_birch_forest", [157] = "dark_forest",
    [158] = "snowy_taiga", [160] = "old_growth_spruce_taiga", [161] = "old_growth_spruce_taiga",
    [162] = "windswept_gravelly_hills", [163] = "windswept_savanna", [164] = "windswept_savanna",
    [165] = "eroded_badlands", [166] = "wooded_badlands", [167] = "badlands",
    [178] = "soul_sand_valley", [179] = "crimson_forest", [180] = "warped_forest",
    [181] = "basalt_deltas", [182] = "jagged_peaks", [183] = "frozen_peaks", [184] = "snowy_slopes",
    [185] = "grove", [186] = "meadow", [187] = "lush_caves", [188] = "dripstone_caves",
    [189] = "stony_peaks", [190] = "deep_dark", [191] = "mangrove_swamp", [192] = "cherry_grove",
    [193] = "pale_garden", [194] = "sulfur_caves", [195] = "dappled_forest",
};
// clang-format on

static inline int64_t number_at(struct slice bytes, size_t offset, size_t size)
{
    struct input in = input_of(bytes);
    input_take(&in, offset);
    int64_t number = (int64_t)input_number(&in, size);
    return in.is_broken ? NO_BIOME : number;
}

/* There is a layer for each section from the floor. The top of the last stands for all above. */
static int64_t number_in_layers(struct slice record, int floor, int x, int y, int z)
{
    struct input in = input_of(record);
    input_take(&in, HEIGHT_MAP_BYTES);
    struct layer_indices layer = {0};
    struct slice palette = {0};
    int section = floor;
    for (; section <= MAX(y >> 4, floor) && in.at != in.end && *in.at != ABOVE_THE_TERRAIN;
         section++) {
        layer = layer_take(&in);
        palette = input_take(&in, layer.palette_size * sizeof(int32_t));
    }
    unsigned index = layer_index(&layer, x, section - 1 == y >> 4 ? y & 15 : 15, z);
    return number_at(palette, index * sizeof(int32_t), sizeof(int32_t));
}

static int64_t number_of(const struct saved_chunk *chunk, int x, int y, int z)
{
    struct slice layers = saved_chunk_find(chunk, RECORD_BIOME_LAYERS, 0);
    if (layers.size)
        return number_in_layers(
            layers, chunk->place.dimension == DIMENSION_OVERWORLD ? OVERWORLD_FLOOR : 0, x, y, z);
    struct slice flat = saved_chunk_find(chunk, RECORD_FLAT_BIOMES, 0);
    size_t column = (size_t)z * 16 + x;
    return flat.size ? number_at(flat, HEIGHT_MAP_BYTES + column, 1)
                     : number_at(saved_chunk_find(chunk, RECORD_ANCIENT_CHUNK, 0),
                                 ANCIENT_BIOMES_START + 4 * column, 1);
}

const char *saved_chunk_biome(const struct saved_chunk *chunk, int x, int y, int z)
{
    int64_t number = number_of(chunk, x, y, z);
    return number >= 0 && number < (int64_t)COUNT(names) && names[number] ? names[number] : "";
}
