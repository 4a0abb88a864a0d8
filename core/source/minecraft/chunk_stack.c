#include "core/source/minecraft/chunk_stack.h"

#include "core/source/blocks/roof.h"
#include "core/source/minecraft/appearance.h"
#include "core/source/minecraft/biomes.h"
#include "core/source/minecraft/indices.h"

#include <sys/param.h>

struct properties {
    bool tells_water, is_waterlogged, is_upper, is_double, is_open;
    enum facing facing;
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
        else if (nbt_text_is(field.name, "half") || nbt_text_is(field.name, "type")) {
            properties->is_double |= nbt_text_is(value, "double");
            properties->is_upper |= properties->is_double || nbt_text_is(value, "top");
        } else if (nbt_text_is(field.name, "facing"))
            properties->facing = nbt_text_is(value, "west")    ? FACING_WEST
                                 : nbt_text_is(value, "east")  ? FACING_EAST
                                 : nbt_text_is(value, "south") ? FACING_SOUTH
                                                               : FACING_NORTH;
    }
}

static bool is_waterlogged_by_default(struct nbt_text name)
{
    return nbt_text_ends_with(name, "_coral") || nbt_text_ends_with(name, "_coral_fan") ||
           nbt_text_ends_with(name, "_coral_wall_fan") || nbt_text_is(name, "sea_pickle") ||
           nbt_text_is(name, "conduit");
}

/* From 26.3 on, a block in its default state is its id alone. A list that mixes those with
 * compounds wraps each in a compound, as a field without a name. */
static bool block_state_read(struct nbt *palette, enum nbt_tag tag, struct block_state *state)
{
    struct properties properties = {.facing = FACING_NORTH};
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
    struct nbt_text whole = full.size ? full : id, name = nbt_text_local(whole);
    *state = (struct block_state){whole.bytes,
                                  whole.size,
                                  .is_upper = properties.is_upper,
                                  .is_double = properties.is_double,
                                  .is_open = properties.is_open,
                                  .facing = properties.facing};
    state->is_air =
        nbt_text_is(name, "air") || nbt_text_is(name, "cave_air") || nbt_text_is(name, "void_air");
    if (full.size || properties.tells_water ? properties.is_waterlogged
                                            : is_waterlogged_by_default(name))
        block_state_waterlog(state);
    return state->length;
}

static bool load_section(struct stack *stack, int y, struct section_blocks *blocks,
                         struct fault *err)
{
    const struct sections *sections = CONTAINER(stack, struct chunk_stack, stack)->sections;
    const struct section *section = &sections->by_y[y - SECTION_Y_MIN];
    struct nbt palette = section->palette;
    for (size_t i = 0; i < section->palette_size; i++) {
        struct block_state state;
        if (i == SECTION_CELLS || !block_state_read(&palette, section->entry_tag, &state))
            return fail(err, FAULT_DAMAGED, "its palette has a shape that chunkmap does not know");
        const char *mods = section->is_numbered ? colors_name_of_number(stack->rules->colors,
                                                                        nbt_number(&palette, 2))
                                                : NULL;
        if (mods)
            state = (struct block_state){.name = mods, .length = strlen(mods)};
        section_add(blocks, stack->rules, &state);
    }
    return section->palette_size <= 1 ||
           indices_unpack(section, sections->crosses_longs, blocks->cells) ||
           fail(err, FAULT_DAMAGED, "its blocks do not fit their palette");
}

static bool may_hold_bedrock(const struct section *section)
{
    return section->palette_size &&
           memmem(section->palette.at, section->palette.end - section->palette.at, "bedrock",
                  strlen("bedrock"));
}

/* Where a roof is expected, as in the Nether, it need not be of bedrock. */
static int find_roof(struct chunk_stack *chunk, bool is_expected)
{
    int roof = NO_HEIGHT;
    for (int y = chunk->stack.top;
         roof == NO_HEIGHT && y >= MAX(chunk->stack.bottom, LOWEST_ROOF / SECTION_SIDE); y--)
        if (may_hold_bedrock(&chunk->sections->by_y[y - SECTION_Y_MIN]))
            roof = stack_find_bedrock_roof(&chunk->stack, y);
    return roof == NO_HEIGHT && is_expected && stack_is_solid_at(&chunk->stack, NETHER_ROOF)
               ? NETHER_ROOF
               : roof;
}

/* Most of a chunk's sections are so, and need not even be loaded. */
static bool is_plain_air(const struct section *section)
{
    static const char entry[] = "\x08\0\x04Name\0\x0d" NAMESPACE "air";
    return section->palette_size == 1 &&
           section->palette.end - section->palette.at == sizeof entry &&
           memcmp(section->palette.at, entry, sizeof entry) == 0;
}

void chunk_stack_open(struct chunk_stack *chunk, const struct sections *sections,
                      const struct block_rules *rules)
{
    chunk->sections = sections;
    chunk->rules = *rules;
    chunk->rules.has_roof = false;
    chunk->stack.rules = &chunk->rules;
    chunk->stack.bottom = sections->bottom;
    chunk->stack.top = sections->top;
    while (chunk->stack.top > sections->bottom &&
           is_plain_air(&sections->by_y[chunk->stack.top - SECTION_Y_MIN]))
        chunk->stack.top--;
    chunk->stack.load = load_section;
    int roof = find_roof(chunk, rules->has_roof);
    if (roof != NO_HEIGHT)
        rules_put_under_roof(&chunk->rules, roof);
}

static struct nbt_text biome_of(const void *sections, int x, int y, int z)
{
    return biome_at(sections, x, y, z);
}

bool chunk_stack_scan(struct chunk_stack *chunk, bool notes_unknown, struct fault *err)
{
    if (!stack_scan(&chunk->stack, notes_unknown, err))
        return false;
    stack_tint(&chunk->stack, biome_of, chunk->sections, notes_unknown);
    return true;
}
