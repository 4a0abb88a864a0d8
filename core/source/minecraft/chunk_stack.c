#include "core/source/minecraft/chunk_stack.h"

#include "core/source/minecraft/biome_tints.h"
#include "core/source/minecraft/biomes.h"
#include "core/source/minecraft/indices.h"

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
    state->is_waterlogged = full.size || properties.tells_water ? properties.is_waterlogged
                                                                : is_waterlogged_by_default(name);
    state->is_submerged = state->is_waterlogged && !has_solid_top(name, properties);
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
        section_add(blocks, stack->rules, &state);
    }
    return section->palette_size <= 1 ||
           indices_unpack(section, sections->crosses_longs, blocks->cells) ||
           fail(err, FAULT_DAMAGED, "its blocks do not fit their palette");
}

void chunk_stack_open(struct chunk_stack *chunk, const struct sections *sections,
                      const struct block_rules *rules)
{
    chunk->sections = sections;
    chunk->stack.rules = rules;
    chunk->stack.bottom = sections->bottom;
    chunk->stack.top = sections->top;
    chunk->stack.load = load_section;
}

static void note_unknown_biome(struct colors *colors, struct nbt_text biome)
{
    char *name = text_format("the biome %.*s", (int)biome.size, biome.bytes);
    colors_note_unknown(colors, name, strlen(name), CHUNK_PIXELS / TINT_CELLS);
    free(name);
}

/* Caves have biomes of their own, so each cell's is taken at the surface. */
static void find_tints(struct chunk_stack *chunk, bool notes_unknown)
{
    const struct sections *sections = chunk->sections;
    struct terrain *terrain = &chunk->stack.terrain;
    struct nbt_text last = {0};
    struct tints tints = usual_tints;
    bool is_known = true;
    for (int cell = 0; cell < TINT_CELLS; cell++) {
        int x = (cell % TINT_SIDE << TINT_CELL_SHIFT) + 2,
            z = (cell / TINT_SIDE << TINT_CELL_SHIFT) + 2;
        int top = terrain->tops[z * CHUNK_SIDE + x];
        struct nbt_text biome =
            biome_at(sections, x, top == NO_HEIGHT ? sections->top * SECTION_SIDE : top, z);
        if (biome.bytes != last.bytes)
            is_known = biome_find_tints(last = biome, &tints);
        terrain->tints[cell] = tints;
        if (!is_known && notes_unknown)
            note_unknown_biome(chunk->stack.rules->colors, biome);
    }
}

bool chunk_stack_scan(struct chunk_stack *chunk, bool notes_unknown, struct fault *err)
{
    if (!stack_scan(&chunk->stack, notes_unknown, err))
        return false;
    if (chunk->stack.rules->is_natural)
        find_tints(chunk, notes_unknown);
    return true;
}
