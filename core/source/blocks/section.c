#include "core/source/blocks/section.h"

#define CLASSIC_UNKNOWN pixel_rgb(0x70, 0x70, 0x70)
#define CLASSIC_WATER pixel_rgb(0x40, 0x40, 0xff)

static void find_natural(struct block_type *type, const struct block_rules *rules)
{
    const struct block_state *state = &type->state;
    type->material = material_find(rules->materials, state->name, state->length);
    if (state->is_submerged && type->material.kind != MATERIAL_COVER)
        type->material = material_find(rules->materials, "water", strlen("water"));
    type->ends = stages_ended_by(type->material.kind);
}

static bool is_named(const struct block_state *state, const char *name)
{
    const char *colon = memrchr(state->name, ':', state->length);
    size_t skipped = colon ? colon + 1 - state->name : 0;
    return state->length - skipped == strlen(name) &&
           memcmp(state->name + skipped, name, strlen(name)) == 0;
}

/* Only Minecraft's classic style knows water, whose depth counts waterlogged blocks too. */
static void find_classic(struct block_type *type, const struct block_rules *rules)
{
    const struct block_state *state = &type->state;
    bool is_minecraft = rules->game == GAME_MINECRAFT;
    pixel color = is_minecraft ? CLASSIC_UNKNOWN : 0;
    bool is_unknown = !colors_find(rules->colors, state->name, state->length, &color);
    bool is_water = is_minecraft && (color == CLASSIC_WATER || is_named(state, "water") ||
                                     is_named(state, "bubble_column"));
    type->ends = !(is_water || state->is_waterlogged) << STAGE_IN_WATER;
    if (state->is_submerged && color) {
        colors_find(rules->colors, "water", strlen("water"), &color);
        is_water = true;
    }
    enum material_kind kind = !color ? MATERIAL_CLEAR : is_water ? MATERIAL_WATER : MATERIAL_GROUND;
    type->material = (struct material){color, kind, .is_unknown = is_unknown};
    type->ends |= (color != 0) << STAGE_IN_SKY;
}

void section_add(struct section_blocks *section, const struct block_rules *rules,
                 const struct block_state *state)
{
    struct block_type *type = list_add(&section->types);
    *type = (struct block_type){.state = *state};
    if (state->is_air)
        type->ends = 1 << STAGE_IN_ROOF | !rules->is_natural << STAGE_IN_WATER;
    else if (!state->is_ungenerated)
        (rules->is_natural ? find_natural : find_classic)(type, rules);
    if (rules->has_geometry)
        type->body = body_of(rules, state);
    /* Luanti looks through an unknown node, which a scan must still meet to count it. */
    if (type->material.is_unknown && rules->game == GAME_LUANTI)
        type->ends |= 1 << STAGE_IN_SKY;
}
