#include "core/source/minecraft/biome_tints.h"

#include "core/source/natural/words.h"

#include <sys/param.h>

/* The rows are sorted by name. Most values are facts about the game, as collected by MinedMap
 * (github.com/neocturne/MinedMap, MIT licence, (c) 2015 Matthias Schiffer). The brightest are toned
 * down, and those of biomes since 26.2 are estimates. */
static const struct biome {
    const char *name;
    uint32_t grass, foliage, water;
} biomes[] = {
    {"badlands", 0x90814d, 0x9e814d, 0x3f76e4},
    {"bamboo_jungle", 0x6cbd4c, 0x4eb43e, 0x3f76e4},
    {"basalt_deltas", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"beach", 0x91bd59, 0x77ab2f, 0x3f76e4},
    {"birch_forest", 0x88bb67, 0x6ba941, 0x3f76e4},
    {"cherry_grove", 0xb6db61, 0xb6db61, 0x5db7ef},
    {"cold_ocean", 0x8eb971, 0x71a74d, 0x3d68d2},
    {"crimson_forest", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"dappled_forest", 0xb59a4a, 0xc9862f, 0x3f76e4},
    {"dark_forest", 0x507a32, 0x59ae30, 0x3f76e4},
    {"deep_cold_ocean", 0x8eb971, 0x71a74d, 0x3d68d2},
    {"deep_dark", 0x91bd59, 0x77ab2f, 0x3f76e4},
    {"deep_frozen_ocean", 0x8eb971, 0x71a74d, 0x3d62c0},
    {"deep_lukewarm_ocean", 0x8eb971, 0x71a74d, 0x45adf2},
    {"deep_ocean", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"desert", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"dripstone_caves", 0x91bd59, 0x77ab2f, 0x3f76e4},
    {"end_barrens", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"end_highlands", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"end_midlands", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"eroded_badlands", 0x90814d, 0x9e814d, 0x3f76e4},
    {"flower_forest", 0x79c05a, 0x59ae30, 0x3f76e4},
    {"forest", 0x79c05a, 0x59ae30, 0x3f76e4},
    {"frozen_ocean", 0x80b497, 0x60a17b, 0x3d62c0},
    {"frozen_peaks", 0x80b497, 0x60a17b, 0x3f76e4},
    {"frozen_river", 0x80b497, 0x60a17b, 0x3d62c0},
    {"grove", 0x80b497, 0x60a17b, 0x3f76e4},
    {"ice_spikes", 0x80b497, 0x60a17b, 0x3f76e4},
    {"jagged_peaks", 0x80b497, 0x60a17b, 0x3f76e4},
    {"jungle", 0x6cbd4c, 0x4eb43e, 0x3f76e4},
    {"lukewarm_ocean", 0x8eb971, 0x71a74d, 0x45adf2},
    {"lush_caves", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"mangrove_swamp", 0x6a7039, 0x8db127, 0x3a7a6a},
    {"meadow", 0x83bb6d, 0x63a948, 0x2a64d8},
    {"mushroom_fields", 0x68c050, 0x4eb438, 0x3f76e4},
    {"nether_wastes", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"ocean", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"old_growth_birch_forest", 0x88bb67, 0x6ba941, 0x3f76e4},
    {"old_growth_pine_taiga", 0x86b87f, 0x68a55f, 0x3f76e4},
    {"old_growth_spruce_taiga", 0x86b783, 0x68a464, 0x3f76e4},
    {"pale_garden", 0x778272, 0x878d76, 0x76889d},
    {"plains", 0x91bd59, 0x77ab2f, 0x3f76e4},
    {"river", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"savanna", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"savanna_plateau", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"small_end_islands", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"snowy_beach", 0x80b497, 0x60a17b, 0x3d68d2},
    {"snowy_plains", 0x80b497, 0x60a17b, 0x3f76e4},
    {"snowy_slopes", 0x80b497, 0x60a17b, 0x3f76e4},
    {"snowy_taiga", 0x80b497, 0x60a17b, 0x3d68d2},
    {"soul_sand_valley", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"sparse_jungle", 0x74bf50, 0x58b43e, 0x3f76e4},
    {"stony_peaks", 0x9bbe4b, 0x82ac1d, 0x3f76e4},
    {"stony_shore", 0x8ab689, 0x6da36b, 0x3f76e4},
    {"sulfur_caves", 0x91bd59, 0x77ab2f, 0x3f76e4},
    {"sunflower_plains", 0x91bd59, 0x77ab2f, 0x3f76e4},
    {"swamp", 0x6a7039, 0x6a7039, 0x617b64},
    {"taiga", 0x86b783, 0x68a464, 0x3f76e4},
    {"the_end", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"the_void", 0x8eb971, 0x71a74d, 0x3f76e4},
    {"warm_ocean", 0x8eb971, 0x71a74d, 0x43d5ee},
    {"warped_forest", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"windswept_forest", 0x8ab689, 0x6da36b, 0x3f76e4},
    {"windswept_gravelly_hills", 0x8ab689, 0x6da36b, 0x3f76e4},
    {"windswept_hills", 0x8ab689, 0x6da36b, 0x3f76e4},
    {"windswept_savanna", 0xbfb755, 0xaea42a, 0x3f76e4},
    {"wooded_badlands", 0x90814d, 0x9e814d, 0x3f76e4},
};

/* The first row that has a word of the name applies. */
static const struct {
    const char *words, *biome;
} likenesses[] = {
    {"snow frozen frost _ice_ _icy_ glaci tundra _cold_ arctic winter", "snowy_plains"},
    {"swamp marsh _bog_ bayou wetland _fen_ _mire_ mangrove", "swamp"},
    {"tropic _reef lagoon", "lukewarm_ocean"},
    {"ocean _sea_ river _lake stream shore beach coast", "river"},
    {"badland _mesa canyon waste volcan _dead_ scorch", "badlands"},
    {"desert _dune savanna _dry_ _arid steppe outback scrub shrubland _oasis", "savanna"},
    {"jungle rainforest _lush_ bamboo", "jungle"},
    {"taiga conifer _pine spruce _fir_ boreal redwood highland", "taiga"},
    {"mountain _peak alpine _cliff _crag _hills_", "windswept_hills"},
    {"cherry sakura blossom", "cherry_grove"},
    {"autumn maple season", "dappled_forest"},
    {"_dark spooky ominous", "dark_forest"},
    {"forest _wood grove thicket orchard", "forest"},
};

static int compare_names(const void *wanted, const void *biome)
{
    const struct nbt_text *name = wanted;
    const char *other = ((const struct biome *)biome)->name;
    size_t size = strlen(other);
    int order = memcmp(name->bytes, other, MIN(name->size, size));
    return order ? order : (name->size > size) - (name->size < size);
}

static const struct biome *find(struct nbt_text name)
{
    return bsearch(&name, biomes, COUNT(biomes), sizeof *biomes, compare_names);
}

static const struct biome *guess(struct nbt_text name)
{
    struct words words = words_of(name.bytes, name.size);
    for (size_t i = 0; i < COUNT(likenesses); i++)
        if (words_match(&words, likenesses[i].words))
            return find((struct nbt_text){likenesses[i].biome, strlen(likenesses[i].biome)});
    return NULL;
}

bool biome_find_tints(struct nbt_text name, struct tints *tints)
{
    *tints = usual_tints;
    if (!name.size)
        return true;
    const struct biome *known = find(name), *biome = known ? known : guess(name);
    if (biome) {
        tints->of[TINT_GRASS] = COLOR_OF_HEX(biome->grass);
        tints->of[TINT_FOLIAGE] = COLOR_OF_HEX(biome->foliage);
        tints->of[TINT_WATER] = COLOR_OF_HEX(biome->water);
    }
    return known;
}
