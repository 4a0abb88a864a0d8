#include "core/source/minecraft/blocks.h"

#define UNKNOWN_COLOUR pixel_rgb(0x70, 0x70, 0x70)

struct properties {
    bool is_waterlogged, is_upper, is_open;
};

static void read_properties(struct nbt *nbt, struct properties *properties)
{
    for (struct nbt_field field; nbt_next(nbt, &field);) {
        if (field.tag != NBT_STRING) {
            nbt_skip(nbt, field.tag);
            continue;
        }
        struct nbt_text value = nbt_string(nbt);
        if (nbt_text_is(value, "true")) {
            properties->is_waterlogged |= nbt_text_is(field.name, "waterlogged");
            properties->is_open |= nbt_text_is(field.name, "open");
        } else if (nbt_text_is(value, "top") || nbt_text_is(value, "double"))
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

bool block_read(struct nbt *palette, enum nbt_tag tag, const struct colours *colours,
                struct block *block)
{
    struct properties properties = {0};
    struct nbt_text full = {0};
    if (tag == NBT_STRING)
        full = nbt_string(palette);
    for (struct nbt_field field; tag == NBT_COMPOUND && nbt_next(palette, &field);)
        if (nbt_field_is(field, NBT_STRING, "Name"))
            full = nbt_string(palette);
        else if (nbt_field_is(field, NBT_COMPOUND, "Properties"))
            read_properties(palette, &properties);
        else
            nbt_skip(palette, field.tag);
    if (!full.size)
        return false;

    struct nbt_text name = nbt_text_local(full);
    *block = (struct block){.name = full};
    block->is_air =
        nbt_text_is(name, "air") || nbt_text_is(name, "cave_air") || nbt_text_is(name, "void_air");
    if (block->is_air)
        return true;
    block->colour = UNKNOWN_COLOUR;
    block->is_unknown = !colours_find(colours, full.bytes, full.size, &block->colour);
    block->is_water = nbt_text_is(name, "water") || nbt_text_is(name, "bubble_column") ||
                      block->colour == WATER_COLOUR;
    block->is_wet = block->is_water || properties.is_waterlogged;
    if (properties.is_waterlogged && block->colour && !has_solid_top(name, properties)) {
        colours_find(colours, "water", strlen("water"), &block->colour);
        block->is_water = true;
    }
    return true;
}
