#include "core/source/natural/materials.h"

#include "core/source/natural/forms.h"
#include "core/source/natural/words.h"

#include <stdatomic.h>
#include <xxhash.h>

enum {
    CACHE_SLOTS = 8192,
    CACHE_PROBES = 8,
    WATER_TEXTURE = 0xbce2bc,
    PLANT_ALPHA = 110,
    CLEAR_GLASS_ALPHA = 64,
    DYED_GLASS_ALPHA = 128,
    ICE_ALPHA = 184
};

#define BUILT_SHAPES "_stair _slab_ _wall_ _fence_ brick"

/* The first rule that has a word of the name applies. */
static const struct rule {
    const char *words;
    enum material_kind kind;
    uint32_t rgb;
    enum tint tint;
    bool takes_dye; /* A dye in the name gives all of the colour, rather than half. */
} rules[] = {
    // clang-format off
    {"_air_ _void_ barrier invisible torch _button _lever _ladder _sign_ banner _rail_ _wire "
     "_string_ _rope _chain_ _light_# _potted _candle firefl cicada butterfl", MATERIAL_CLEAR, 0, 0, false},
    {"cauldron _pot_ bottle _bucket _tank _wheel _pipe _table _lamp machine furnace",
     MATERIAL_GROUND, 0x77777a, 0, false},
    {"waterlily lily_pad lilypad", MATERIAL_COVER, 0x3f7a34, 0, false},
    {"_water_source _water_flowing ^water_$ ^flowing_water_$ ^river_water_$ bubble_column",
     MATERIAL_WATER, WATER_TEXTURE, TINT_WATER, false},
    {"_lava_source _lava_flowing ^lava_$ ^flowing_lava_$", MATERIAL_LAVA, 0xe8701a, 0, false},
    {"^ice_$ frosted_ice thin_ice", MATERIAL_GLASS, 0xb4cff5, 0, false},
    {"glass _pane_", MATERIAL_GLASS, 0xd5e8ee, 0, true},
    {"^snow_$ ^snow_#_$ snow_layer", MATERIAL_SNOW, 0xe1e7ee, 0, false},
    {"_snow_ snowblock _cloud", MATERIAL_GROUND, 0xe1e7ee, 0, false},
    {"_ice_ icicle", MATERIAL_GROUND, 0xa3c2f2, 0, false},
    {"_leaf_litter", MATERIAL_PLANT, 0x8a6438, 0, false},
    {"cherry_leaves leaves_cherry cherryleaves sakura_leaves blossom_leaves", MATERIAL_COVER, 0xe5acc2, 0, false},
    {"autumn_leaves", MATERIAL_COVER, 0xb4642a, 0, true},
    {"dead_leaves dry_leaves", MATERIAL_COVER, 0x7d6238, 0, false},
    {"needles spruceleaves spruce_leaves leaves_spruce pine_leaves _fir_leaves redwood_leaves",
     MATERIAL_COVER, 0x35573a, 0, false},
    {"darkleaves dark_leaves _hedge", MATERIAL_COVER, 0x6c6c6c, TINT_FOLIAGE, false},
    {"leaves _leaf_ foliage frond _vine", MATERIAL_COVER, 0x8c8c8c, TINT_FOLIAGE, true},
    {"mushroom_block mushroom_cap mushroom_stem huge_mushroom wart_block shroomlight", MATERIAL_COVER, 0x9c6a50, 0, true},
    {"^bamboo_$ cactus papyrus sugar_cane _reeds _cocoa", MATERIAL_COVER, 0x5d8f30, 0, false},
    {"^chorus_", MATERIAL_COVER, 0x7a557a, 0, false},
    {"_log_ tree_ _trunk _branch _bark ^bee_nest", MATERIAL_COVER, 0x6b5233, 0, false},
    {"with_dry_grass dry_grass_block", MATERIAL_GROUND, 0xa8964e, 0, false},
    {"with_grass grass_block ^grass_$ _grassy _turf", MATERIAL_GROUND, 0xb3b3b3, TINT_GRASS, false},
    {"_path_ farmland _soil_", MATERIAL_GROUND, 0x8c7041, 0, false},
    {"podzol _litter_ _mud_ _peat", MATERIAL_GROUND, 0x5e4524, 0, false},
    {"mycelium", MATERIAL_GROUND, 0x6f6265, 0, false},
    {"_dirt _loam _silt", MATERIAL_GROUND, 0x866043, 0, false},
    {"redsand red_sand desert_stone", MATERIAL_GROUND, 0xb8662a, 0, false},
    {"_sand end_stone limestone", MATERIAL_GROUND, 0xdbcfa3, 0, false},
    {"_gravel", MATERIAL_GROUND, 0x837f7e, 0, false},
    {"grass_# tallgrass tall_grass short_grass junglegrass double_grass seagrass _fern _kelp sapling "
     "sprout _weed _roots_ mayapple fiddlehead _clover", MATERIAL_CLEAR, 0, 0, false},
    {"flower _rose_ tulip daisy poppy dandelion orchid allium bluet lilac peony geranium viola _petals "
     "lavender lily", MATERIAL_PLANT, 0xd9c46a, 0, true},
    {"bush_$ shrub _plant_$ _crop _herb", MATERIAL_PLANT, 0x55702f, 0, true},
    {"mushroom_$ shroom_$ _fungus mushgloom", MATERIAL_PLANT, 0x9c6a50, 0, true},
    {"_moss_", MATERIAL_GROUND, 0x596d2d, 0, false},
    {"_wool _carpet concrete _bed_ _cloth _dye", MATERIAL_COVER, 0xd8d8d4, 0, true},
    {"terracotta hardened_clay", MATERIAL_GROUND, 0x985e43, 0, false},
    {"_clay", MATERIAL_GROUND, 0xa0a6b3, 0, false},
    {"obsidian blackstone basalt coal_block coalblock _ash_$ asphalt", MATERIAL_GROUND, 0x35323a, 0, false},
    {"netherrack nether_brick", MATERIAL_GROUND, 0x612626, 0, false},
    {"marble quartz calcite chalk diorite _salt _bone", MATERIAL_GROUND, 0xdedbd5, 0, false},
    {"deepslate _slate _shale bedrock", MATERIAL_GROUND, 0x505053, 0, false},
    {"granite", MATERIAL_GROUND, 0x956756, 0, false},
    {"stone_brick stonebrick cobble", MATERIAL_COVER, 0x7d7d7d, 0, false},
    {"_ore_ stone rock_ andesite _tuff", MATERIAL_GROUND, 0x7d7d7d, 0, false},
    {"brick _tile shingle _roof", MATERIAL_COVER, 0x966153, 0, false},
    {"plank wood _fence _door _trapdoor _chest _barrel _crate shelf _root_ _oak_ _thorns",
     MATERIAL_COVER, 0x9c7c4b, 0, false},
    {"_gold _brass _hay _straw thatch _wheat _honey", MATERIAL_GROUND, 0xc9a83a, 0, false},
    {"copper bronze pumpkin magma", MATERIAL_GROUND, 0xbd6d3f, 0, false},
    {"_iron _steel _metal _silver _tin_ _zinc alumin", MATERIAL_GROUND, 0xbfc1c3, 0, false},
    {"crystal diamond aurora prismarine", MATERIAL_GROUND, 0x6fc4c0, 0, true},
    // clang-format on
};

static const struct dye {
    const char *words;
    uint32_t rgb;
} dyes[] = {
    {"_light_blue_", 0x3aafd9},  {"_light_gray_ _light_grey_", 0x8e8e86},
    {"_white_", 0xe9ecec},       {"_orange_", 0xe07a1f},
    {"_magenta_", 0xbd44b3},     {"_yellow_", 0xe8c033},
    {"_lime_", 0x70b919},        {"_pink_", 0xed8dac},
    {"_gray_ _grey_", 0x4a5054}, {"_cyan_", 0x158991},
    {"_blue_", 0x35439d},        {"_purple_ _violet_", 0x792aac},
    {"_brown_", 0x724728},       {"_green_", 0x546d1b},
    {"_red_", 0xa12722},         {"_black_", 0x1d1d21},
};

struct material_cache {
    const struct colors *colors;
    pixel fallback;
    /* A slot is filled once. Its hash, which is of the name, is stored after its material. */
    struct cache_slot {
        _Atomic uint64_t hash;
        struct material material;
    } slots[CACHE_SLOTS];
};

static const struct rule *rule_for(const struct words *words)
{
    for (size_t i = 0; i < COUNT(rules); i++)
        if (words_match(words, rules[i].words))
            return &rules[i];
    return NULL;
}

static pixel dye_in(const struct words *words)
{
    for (size_t i = 0; i < COUNT(dyes); i++)
        if (words_match(words, dyes[i].words))
            return COLOR_OF_HEX(dyes[i].rgb);
    return 0;
}

static unsigned alpha_of(enum material_kind kind, const struct words *words)
{
    if (kind != MATERIAL_GLASS)
        return kind == MATERIAL_PLANT ? PLANT_ALPHA : kind == MATERIAL_CLEAR ? 0 : 255;
    if (words_match(words, "_ice_"))
        return ICE_ALPHA;
    return dye_in(words) || words_match(words, "tinted") ? DYED_GLASS_ALPHA : CLEAR_GLASS_ALPHA;
}

/* Luanti often leaves the noun to the mod's name, as in wool:red. */
struct material material_guess(const char *name, size_t length)
{
    struct words words = words_of(name, length), mod = words_of_mod(name, length);
    const struct rule *rule = rule_for(&words);
    if (!rule && words_match(&mod, "_wool_ _flowers_"))
        rule = rule_for(&mod);
    pixel dye = dye_in(&words);
    enum material_kind solid = words_match(&words, BUILT_SHAPES) ? MATERIAL_COVER : MATERIAL_GROUND;
    if (!rule)
        return (struct material){dye, solid, .is_unknown = !dye};
    struct material material = {COLOR_OF_HEX(rule->rgb),
                                rule->kind == MATERIAL_GROUND ? solid : rule->kind,
                                .tint = rule->tint};
    if (dye && rule->takes_dye)
        material = (struct material){dye, .kind = material.kind};
    else if (dye && !rule->tint && !words_match(&words, "red_sand"))
        material.color = pixel_over(pixel_with_alpha(dye, 128), material.color);
    material.color = pixel_with_alpha(material.color, alpha_of(material.kind, &words));
    return material;
}

/* Files for other mappers have dark water with an alpha, which is meant to lie over a bright bed.
 */
static struct material water_of(struct tinted_color given)
{
    pixel usual = color_tinted(COLOR_OF_HEX(WATER_TEXTURE), usual_tints.of[TINT_WATER]);
    return (struct material){given.tint ? given.color : pixel_over(given.color, usual),
                             MATERIAL_WATER, .tint = given.tint};
}

/* A block that its name would hide is a plant if a file gives it a colour. */
static struct material with_color(struct material guess, struct tinted_color given)
{
    struct material material = {given.color, guess.kind, .tint = given.tint};
    unsigned alpha = pixel_alpha(given.color);
    if (!alpha)
        return (struct material){0};
    if (guess.kind == MATERIAL_WATER || given.tint == TINT_WATER)
        material = water_of(given);
    else if (alpha < 255)
        material.kind = guess.kind == MATERIAL_PLANT || guess.kind == MATERIAL_CLEAR
                            ? MATERIAL_PLANT
                            : MATERIAL_GLASS;
    else if (guess.kind == MATERIAL_CLEAR)
        material = (struct material){pixel_with_alpha(given.color, PLANT_ALPHA), MATERIAL_PLANT,
                                     .tint = given.tint};
    else
        material.color =
            pixel_with_alpha(given.color, guess.color ? pixel_alpha(guess.color) : 255);
    return material;
}

static struct material work_out(const struct material_cache *cache, const char *name, size_t length)
{
    struct material guess = material_guess(name, length), material = guess;
    struct tinted_color given;
    if (colors_find_tinted(cache->colors, name, length, &given))
        material = with_color(material, given);
    else {
        if (material.is_unknown)
            material = (struct material){cache->fallback,
                                         cache->fallback ? MATERIAL_GROUND : MATERIAL_CLEAR,
                                         .is_unknown = true};
        material.is_unknown = true;
    }
    if (material.kind == MATERIAL_PLANT || material.kind == MATERIAL_GLASS)
        material.color = color_tinted(material.color, usual_tints.of[material.tint]);
    material.form = form_of(name, length, guess, material);
    return material;
}

struct material_cache *material_cache_new(const struct colors *colors, pixel fallback)
{
    struct material_cache *cache = NEW(struct material_cache);
    cache->colors = colors;
    cache->fallback = fallback;
    return cache;
}

struct material material_find(struct material_cache *cache, const char *name, size_t length)
{
    enum {
        VACANT,
        CLAIMED,
        FILLED
    };
    uint64_t hash = XXH3_64bits(name, length);
    for (size_t i = 0; i < CACHE_PROBES; i++) {
        struct cache_slot *slot = &cache->slots[(hash + i) % CACHE_SLOTS];
        uint64_t seen = slot->hash;
        if (seen == (hash | FILLED))
            return slot->material;
        if (seen == VACANT && atomic_compare_exchange_strong(&slot->hash, &seen, CLAIMED)) {
            slot->material = work_out(cache, name, length);
            slot->hash = hash | FILLED;
            return slot->material;
        }
    }
    return work_out(cache, name, length);
}
