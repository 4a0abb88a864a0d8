#include "core/source/natural/forms.h"

#include "core/source/natural/words.h"

/* The first rule that has a word of the name applies. */
static const struct form_rule {
    const char *words;
    enum form form;
    bool needs_no_color; /* It holds although the map from above looks through the block. */
} rules[] = {
    // clang-format off
    {"^kelp_ seagrass_$", FORM_WATER, true},
    {"_trapdoor_", FORM_TRAPDOOR, true},
    {"_door_ ^hidden_$", FORM_DOOR, true},
    {"^double_ _double_$", FORM_CUBE, false},
    {"_slab_ _bed_ campfire stonecutter daylight", FORM_SLAB, false},
    {"_stair", FORM_STAIRS, false},
    {"_fence_ ^gate_", FORM_FENCE, false},
    {"_wall_$", FORM_WALL, false},
    {"_pane_ _bars_ ^bar_", FORM_PANE, true},
    {"^ice_$ frosted_ice thin_ice", FORM_ICE, true},
    {"_glass_", FORM_GLASS, true},
    {"glowstone sea_lantern jack_o_lantern shroomlight froglight meselamp", FORM_LIGHT, true},
    {"redstone_lamp mangrove_roots", FORM_CUBE, true},
    {"_torch_", FORM_TORCH, true},
    {"_ladder_", FORM_LADDER, true},
    {"_rail_", FORM_RAIL, true},
    {"_lantern_$", FORM_LANTERN, false},
    {"^bamboo_$ _chain_$ _rod_$ pointed_dripstone", FORM_ROD, false},
    {"lily_pad waterlily lilypad", FORM_PAD, false},
    {"_carpet_ pressure_plate repeater comparator", FORM_CARPET, false},
    {"_leaves_ leaves_$ needles", FORM_LEAVES, false},
    {"sugar_cane papyrus _reeds_ ^wheat_ ^carrots_ ^potatoes_ ^beetroots_ cobweb _fire_$ melon_stem "
     "pumpkin_stem nether_wart_$ ^cocoa_ ^potted_ flower_pot _coral_$ _coral_fan dripleaf sea_pickle",
     FORM_PLANT, false},
    {"grass_block dirt_with_ ^podzol_ ^mycelium_", FORM_TURF, false},
    // clang-format on
};

/* A name like rose_quartz_bricks suggests a plant, and air must not pass through a wall of it. */
#define SOLID_WORDS "_block_$ brick plank _stone_$ _ore_ _tile"

enum form form_of(const char *name, size_t length, struct material guess, struct material material)
{
    struct words words = words_of(name, length), mod = words_of_mod(name, length);
    bool shows = material.kind != MATERIAL_CLEAR;
    if (material.kind == MATERIAL_WATER || material.kind == MATERIAL_LAVA)
        return material.kind == MATERIAL_WATER ? FORM_WATER : FORM_LIGHT;
    if (material.kind == MATERIAL_SNOW)
        return FORM_CARPET;
    if (shows && words_match(&mod, "^walls_$"))
        return FORM_WALL;
    for (const struct form_rule *rule = rules; rule < rules + COUNT(rules); rule++)
        if ((shows || rule->needs_no_color) && words_match(&words, rule->words))
            return rule->form;
    bool seems_slight = guess.kind == MATERIAL_CLEAR || guess.kind == MATERIAL_PLANT;
    /* A block of which nothing is known may be a wall. */
    if ((guess.is_unknown && material.is_unknown) ||
        (seems_slight && (shows || material.is_unknown) && words_match(&words, SOLID_WORDS)))
        return FORM_CUBE;
    return !shows                            ? FORM_NONE
           : material.kind == MATERIAL_PLANT ? FORM_PLANT
           : material.kind == MATERIAL_GLASS ? FORM_GLASS
                                             : FORM_CUBE;
}
