#include "core/source/minecraft/biomes.h"

#include "core/base/memory.h"

#include <endian.h>
#include <sys/param.h>

enum {
    CELL_SHIFT = 2,
    LAYER_CELLS = 16,
    COLUMNS = SECTION_SIDE * SECTION_SIDE,
    USUAL_CELLS = 1024
};

/* Before 1.18, biomes were numbers. These are the names that they were upgraded to. */
// clang-format off
static const char *const names_by_number[] = {
    [0] = "ocean", [1] = "plains", [2] = "desert", [3] = "windswept_hills", [4] = "forest",
    [5] = "taiga", [6] = "swamp", [7] = "river", [8] = "nether_wastes", [9] = "the_end",
    [10] = "frozen_ocean", [11] = "frozen_river", [12] = "snowy_plains", [13] = "snowy_plains",
    [14] = "mushroom_fields", [15] = "mushroom_fields", [16] = "beach", [17] = "desert",
    [18] = "forest", [19] = "taiga", [20] = "windswept_hills", [21] = "jungle", [22] = "jungle",
    [23] = "sparse_jungle", [24] = "deep_ocean", [25] = "stony_shore", [26] = "snowy_beach",
    [27] = "birch_forest", [28] = "birch_forest", [29] = "dark_forest", [30] = "snowy_taiga",
    [31] = "snowy_taiga", [32] = "old_growth_pine_taiga", [33] = "old_growth_pine_taiga",
    [34] = "windswept_forest", [35] = "savanna", [36] = "savanna_plateau", [37] = "badlands",
    [38] = "wooded_badlands", [39] = "badlands", [40] = "small_end_islands", [41] = "end_midlands",
    [42] = "end_highlands", [43] = "end_barrens", [44] = "warm_ocean", [45] = "lukewarm_ocean",
    [46] = "cold_ocean", [47] = "warm_ocean", [48] = "deep_lukewarm_ocean",
    [49] = "deep_cold_ocean", [50] = "deep_frozen_ocean", [127] = "the_void",
    [129] = "sunflower_plains", [130] = "desert", [131] = "windswept_gravelly_hills",
    [132] = "flower_forest", [133] = "taiga", [134] = "swamp", [140] = "ice_spikes",
    [149] = "jungle", [151] = "sparse_jungle", [155] = "old_growth_birch_forest",
    [156] = "old_growth_birch_forest", [157] = "dark_forest", [158] = "snowy_taiga",
    [160] = "old_growth_spruce_taiga", [161] = "old_growth_spruce_taiga",
    [162] = "windswept_gravelly_hills", [163] = "windswept_savanna", [164] = "windswept_savanna",
    [165] = "eroded_badlands", [166] = "wooded_badlands", [167] = "badlands",
    [168] = "bamboo_jungle", [169] = "bamboo_jungle", [170] = "soul_sand_valley",
    [171] = "crimson_forest", [172] = "warped_forest", [173] = "basalt_deltas",
    [174] = "dripstone_caves", [175] = "lush_caves",
};
// clang-format on

static unsigned cell_of(int x, int layer, int z)
{
    return layer * LAYER_CELLS + (z >> CELL_SHIFT << CELL_SHIFT) + (x >> CELL_SHIFT);
}

/* A chunk of 1.17 does not say where a world of another height begins, but its blocks do. */
static struct nbt_text numbered_biome_at(const struct sections *sections, int x, int y, int z)
{
    const struct numbered_biomes *biomes = &sections->biomes;
    int bottom = biomes->count == USUAL_CELLS ? 0 : sections->bottom * SECTION_SIDE,
        layers = (int)(biomes->count / LAYER_CELLS);
    size_t cell = biomes->count == COLUMNS
                      ? (unsigned)(z * SECTION_SIDE + x)
                      : cell_of(x, MAX(MIN((y - bottom) >> CELL_SHIFT, layers - 1), 0), z);
    if (cell >= biomes->count)
        return (struct nbt_text){0};
    uint32_t number = 0;
    memcpy(&number, biomes->numbers + cell * biomes->size, biomes->size);
    number = biomes->size == 1 ? number : be32toh(number);
    const char *name = number < COUNT(names_by_number) ? names_by_number[number] : NULL;
    return (struct nbt_text){name, name ? strlen(name) : 0};
}

/* Returns the size of the palette if the longs are too few. */
static size_t index_of_cell(const struct paletted_biomes *biomes, unsigned cell)
{
    if (biomes->palette_size <= 1)
        return 0;
    unsigned bits = 64 - __builtin_clzll(biomes->palette_size - 1), per_long = 64 / bits;
    if (cell / per_long >= biomes->long_count)
        return biomes->palette_size;
    uint64_t value;
    memcpy(&value, biomes->longs + cell / per_long * sizeof value, sizeof value);
    return be64toh(value) >> cell % per_long * bits & (((uint64_t)1 << bits) - 1);
}

struct nbt_text biome_at(const struct sections *sections, int x, int y, int z)
{
    if (sections->biomes.count)
        return numbered_biome_at(sections, x, y, z);
    if (y >> 4 < sections->bottom || y >> 4 > sections->top)
        return (struct nbt_text){0};
    const struct paletted_biomes *biomes = &sections->by_y[(y >> 4) - SECTION_Y_MIN].biomes;
    size_t index = index_of_cell(biomes, cell_of(x, (y & 15) >> CELL_SHIFT, z));
    if (index >= biomes->palette_size)
        return (struct nbt_text){0};
    struct nbt palette = biomes->palette;
    nbt_skip_items(&palette, NBT_STRING, index);
    return nbt_text_local(nbt_string(&palette));
}
