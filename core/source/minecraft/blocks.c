#include "core/source/minecraft/blocks.h"

#define UNKNOWN_COLOR pixel_rgb(0x70, 0x70, 0x70)

struct properties {
    bool tells_water, is_waterlogged, is_upper, is_open;
};

static void read_properties(struct nbt *nbt, struct properties *properties)
{
    for (struct nbt_field field; nbt_next(nbt, &field);) {
        if (field.tag != NBT_STRING) {
            nbt_skip(nbt, field.tag);
            continue;
        }
        struct nbt_text value = nbt_string(nbt);
        if (nbt_text_is(field.name, "waterlogged")) {
            properties->tells_water = true;
            properties->is_waterlogged = nbt_text_is(value, "true");
        } else if (nbt_text_is(value, "true"))
            properties->is_open |= nbt_text_is(field.name, "open");
        else if (nbt_text_is(value, "top") || nbt_text_is(value, "double"))
            properties->is_upper |=
                nbt_text_is(field.name, "half") || nbt_text_is(field.name, "type");
    }
}

static bool ends_with(struct nbt_text name, const char *ending)
{
    size_t size = strlen(ending);
    return name.size >= size && memcmp(name.bytes + name.size - size, ending, size) == 0;
}

static bool has_solid_top(struct nbt_text name, struct properties properties)
{
    return (properties.is_upper && !properties.is_open) || nbt_text_is(name, "mangrove_roots") ||
           nbt_text_is(name, "scaffolding") || ends_with(name, "copper_grate");
}

static bool is_waterlogged_by_default(struct nbt_text name)
{
    return ends_with(name, "_coral") || ends_with(name, "_coral_fan") ||
           ends_with(name, "_coral_wall_fan") || nbt_text_is(name, "sea_pickle") ||
           nbt_text_is(name, "conduit");
}

/* From 26.3 on, a block in its default state is its id alone. A list that mixes those with
 * compounds wraps each in a compound, as a field without a name. */
bool block_state_read(struct nbt *palette, enum nbt_tag tag, struct block_state *state)
{
    struct properties properties = {0};
    struct nbt_text full = {0}, id = {0};
    if (tag == NBT_STRING)
        id = nbt_string(palette);
    for (struct nbt_field field; tag == NBT_COMPOUND && nbt_next(palette, &field);)
        if (nbt_field_is(field, NBT_STRING, "Name"))
            full = nbt_string(palette);
        else if (nbt_field_is(field, NBT_STRING, "id") || nbt_field_is(field, NBT_STRING, ""))
            id = nbt_string(palette);
        else if (nbt_field_is(field, NBT_COMPOUND, "Properties") ||
                 nbt_field_is(field, NBT_COMPOUND, "properties"))
            read_properties(palette, &properties);
        else
            nbt_skip(palette, field.tag);
    *state = (struct block_state){.name = full.size ? full : id};
    struct nbt_text name = nbt_text_local(state->name);
    state->is_air =
        nbt_text_is(name, "air") || nbt_text_is(name, "cave_air") || nbt_text_is(name, "void_air");
    state->is_waterlogged = full.size || properties.tells_water ? properties.is_waterlogged
                                                                : is_waterlogged_by_default(name);
    state->is_submerged = state->is_waterlogged && !has_solid_top(name, properties);
    return state->name.size;
}

bool block_read(struct nbt *palette, enum nbt_tag tag, const struct colors *colors,
                struct block *block)
{
    struct block_state state;
    if (!block_state_read(palette, tag, &state))
        return false;
    *block = (struct block){.name = state.name, .is_air = state.is_air};
    if (block->is_air)
        return true;
    struct nbt_text name = nbt_text_local(state.name);
    block->color = UNKNOWN_COLOR;
    block->is_unknown = !colors_find(colors, state.name.bytes, state.name.size, &block->color);
    block->is_water = nbt_text_is(name, "water") || nbt_text_is(name, "bubble_column") ||
                      block->color == WATER_COLOR;
    block->is_wet = block->is_water || state.is_waterlogged;
    if (state.is_submerged && block->color) {
        colors_find(colors, "water", strlen("water"), &block->color);
        block->is_water = true;
    }
    return true;
}
