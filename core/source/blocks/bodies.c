#include "core/source/blocks/bodies.h"

#include "core/source/blocks/section.h"
#include "core/source/natural/forms.h"

#define UNKNOWN_COLOR COLOR_OF_HEX(0x7d7d7d)

static const struct form_look {
    enum shape shape;
    uint8_t variant;
    bool is_airy;
    uint32_t rgb; /* It serves if the block has no colour from above. */
} looks[] = {
    [FORM_CUBE] = {.shape = SHAPE_CUBE},
    [FORM_TURF] = {.shape = SHAPE_TURF},
    [FORM_LEAVES] = {.shape = SHAPE_LEAVES},
    [FORM_GLASS] = {SHAPE_GLASS, .rgb = 0xd5e8ee},
    [FORM_ICE] = {SHAPE_ICE, .rgb = 0xb4cff5},
    [FORM_WATER] = {SHAPE_WATER, .rgb = 0x2e69a8},
    [FORM_LIGHT] = {SHAPE_LIGHT, .rgb = 0xf2d27a},
    [FORM_SLAB] = {.shape = SHAPE_SLAB},
    [FORM_STAIRS] = {.shape = SHAPE_STAIRS},
    [FORM_CARPET] = {.shape = SHAPE_CARPET},
    [FORM_RAIL] = {SHAPE_CARPET, .is_airy = true, .rgb = 0x7e7059},
    [FORM_PAD] = {SHAPE_CARPET, .is_airy = true},
    [FORM_TRAPDOOR] = {SHAPE_CARPET, .rgb = 0x9c7c4b},
    [FORM_DOOR] = {SHAPE_PANEL, .rgb = 0x9c7c4b},
    [FORM_LADDER] = {SHAPE_PANEL, .is_airy = true, .rgb = 0x7c6137},
    [FORM_FENCE] = {.shape = SHAPE_FENCE},
    [FORM_WALL] = {.shape = SHAPE_WALL},
    [FORM_PANE] = {SHAPE_PANE, .rgb = 0xd5e8ee},
    [FORM_PLANT] = {SHAPE_PLANT, .is_airy = true},
    [FORM_TORCH] = {SHAPE_POST, VARIANT_SHINING, true, 0xffd070},
    [FORM_LANTERN] = {SHAPE_POST, VARIANT_SHINING, true, 0xffd070},
    [FORM_ROD] = {SHAPE_POST, VARIANT_TALL, .is_airy = true},
};

/* Returns the sides of its cell that the block covers whole. */
static unsigned orient(enum form form, const struct block_state *state, struct form_look *look)
{
    unsigned base = 1U << (state->is_upper ? SIDE_UP : SIDE_DOWN);
    if (form == FORM_SLAB && state->is_double)
        look->shape = SHAPE_CUBE;
    if (form == FORM_TRAPDOOR && state->is_open)
        look->shape = SHAPE_PANEL;
    switch (look->shape) {
    case SHAPE_SLAB:
    case SHAPE_CARPET:
        look->variant = state->is_upper ? VARIANT_UPPER : 0;
        return base;
    case SHAPE_STAIRS:
        look->variant = state->facing | (state->is_upper ? VARIANT_UPPER : 0);
        return base | 1U << state->facing;
    case SHAPE_PANEL:
        look->variant = state->facing ^ 1;
        return 1U << look->variant;
    default:
        return look->shape < SHAPE_SLAB ? ALL_SIDES : 0;
    }
}

struct body body_of(const struct block_rules *rules, const struct block_state *state)
{
    if (state->is_ungenerated || state->is_air)
        return (struct body){.traits = 1 << TRAIT_AIRY | state->is_ungenerated << TRAIT_WATERY};
    struct material material = material_find(rules->materials, state->name, state->length);
    enum form form = material.form;
    if (form == FORM_WATER ? material.kind != MATERIAL_WATER
                           : state->is_waterlogged && (form == FORM_NONE || looks[form].is_airy)) {
        material = material_find(rules->materials, "water", strlen("water"));
        form = FORM_WATER;
    }
    if (form == FORM_NONE)
        return (struct body){.traits = 1 << TRAIT_AIRY};
    struct form_look look = looks[form];
    unsigned gaps = ALL_SIDES & ~orient(form, state, &look);
    /* A lantern's mean colour is that of its frame. */
    pixel color = material.color && form != FORM_LANTERN ? material.color
                  : look.rgb                             ? COLOR_OF_HEX(look.rgb)
                                                         : UNKNOWN_COLOR;
    bool is_tinted = material.kind == MATERIAL_PLANT || material.kind == MATERIAL_GLASS;
    return (struct body){look_of(color, look.shape, look.variant),
                         is_tinted ? TINT_NONE : material.tint,
                         1 << TRAIT_DRAWN | look.is_airy << TRAIT_AIRY |
                             (form == FORM_WATER) << TRAIT_WATERY | (gaps != 0) << TRAIT_PARTIAL,
                         gaps};
}
