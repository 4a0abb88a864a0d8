#include "core/source/bedrock/sections.h"

#include "core/source/bedrock/layer.h"
#include "core/source/bedrock/names.h"
#include "core/source/minecraft/appearance.h"

#define DAMAGED "its blocks are damaged"

enum {
    VERSION_ONE_LAYER = 1,
    VERSION_WITH_LAYERS = 8,
    VERSION_WITH_Y = 9,
    NUMBERED_STATES = 256 * 16
};

/* An add-on's block is often an invisible helper, and may lie over a whole world. */
static void add_block(struct section_blocks *blocks, const struct block_rules *rules,
                      const struct bedrock_block *block)
{
    section_add(blocks, rules, &block->state);
    struct block_type *type = &blocks->types.items[blocks->types.count - 1];
    if (block->is_added && type->material.is_unknown) {
        type->material = (struct material){.kind = MATERIAL_CLEAR, .is_unknown = true};
        type->ends = 1 << STAGE_IN_SKY; /* The scan must still meet it to count it. */
    }
}

/* A column's blocks are together, and `height` of them lie between one column and the next. */
static void read_numbered(const unsigned char *ids, const unsigned char *nibbles, size_t height,
                          const struct block_rules *rules, struct section_blocks *blocks)
{
    uint16_t saved[SECTION_CELLS], numbers[NUMBERED_STATES] = {0};
    for (size_t cell = 0; cell < SECTION_CELLS; cell++) {
        size_t at = cell / SECTION_SIDE * height + cell % SECTION_SIDE;
        unsigned id = ids[at], data = nibbles[at / 2] >> at % 2 * 4 & 15;
        uint16_t *number = &numbers[id * 16 + data];
        if (!*number) {
            struct bedrock_block block = bedrock_block_of_id(id, data);
            add_block(blocks, rules, &block);
            *number = (uint16_t)blocks->types.count;
        }
        saved[cell] = *number - 1;
    }
    cells_transpose(saved, blocks->cells);
}

bool ancient_section_read(struct slice record, int y, const struct block_rules *rules,
                          struct section_blocks *blocks, struct fault *err)
{
    const size_t cells = (size_t)ANCIENT_SECTIONS * SECTION_CELLS, base = (size_t)y * SECTION_SIDE;
    if (record.size < cells + cells / 2)
        return fail(err, FAULT_DAMAGED, DAMAGED);
    read_numbered(record.start + base, record.start + cells + base / 2, cells / CHUNK_PIXELS, rules,
                  blocks);
    return true;
}

/* Gives the index of the type's waterlogged twin. */
static uint16_t add_waterlogged(struct section_blocks *blocks, const struct block_rules *rules,
                                uint16_t index)
{
    struct block_state state = blocks->types.items[index].state;
    if (state.is_air || blocks->types.count == SECTION_CELLS)
        return index;
    block_state_waterlog(&state);
    add_block(blocks, rules, &(struct bedrock_block){state, memchr(state.name, ':', state.length)});
    return (uint16_t)(blocks->types.count - 1);
}

/* The second layer holds the water of waterlogged blocks, and plants under snow. */
static void read_water(struct input *in, const struct block_rules *rules,
                       struct section_blocks *blocks)
{
    struct layer_indices layer = layer_take(in);
    bool is_water[SECTION_CELLS], has_water = false;
    for (size_t i = 0; i < layer.palette_size; i++) {
        struct block_state state = bedrock_block_take(in).state;
        has_water |= is_water[i] =
            nbt_text_is((struct nbt_text){state.name, state.length}, "water");
    }
    if (!has_water || in->is_broken)
        return;
    uint16_t liquids[SECTION_CELLS], twins[SECTION_CELLS];
    size_t dry_types = blocks->types.count;
    memset(twins, 0xff, dry_types * sizeof *twins);
    layer_unpack(&layer, liquids);
    for (size_t cell = 0; cell < SECTION_CELLS; cell++) {
        uint16_t *index = &blocks->cells[cell];
        if (*index >= dry_types || liquids[cell] >= layer.palette_size)
            input_give_up(in);
        else if (is_water[liquids[cell]]) {
            if (twins[*index] == UINT16_MAX)
                twins[*index] = add_waterlogged(blocks, rules, *index);
            *index = twins[*index];
        }
    }
}

static void read_layers(struct input *in, uint64_t count, const struct block_rules *rules,
                        struct section_blocks *blocks)
{
    struct layer_indices layer = layer_take(in);
    for (size_t i = 0; i < layer.palette_size && !in->is_broken; i++) {
        struct bedrock_block block = bedrock_block_take(in);
        add_block(blocks, rules, &block);
    }
    if (layer.palette_size > 1 || count > 1)
        layer_unpack(&layer, blocks->cells);
    if (layer.bits > 12) /* Larger indices than SECTION_CELLS must not reach the scan. */
        for (size_t cell = 0; cell < SECTION_CELLS; cell++)
            if (blocks->cells[cell] >= layer.palette_size)
                input_give_up(in);
    if (count > 1)
        read_water(in, rules, blocks);
}

bool bedrock_section_read(struct slice record, const struct block_rules *rules,
                          struct section_blocks *blocks, struct fault *err)
{
    struct input in = input_of(record);
    int version = (int)input_number(&in, 1);
    if (version > VERSION_WITH_Y)
        return fail(err, FAULT_DAMAGED, "its blocks have version %d, and chunkmap reads up to %d",
                    version, VERSION_WITH_Y);
    if (version == VERSION_ONE_LAYER || version >= VERSION_WITH_LAYERS) {
        uint64_t layers = version == VERSION_ONE_LAYER ? 1 : input_number(&in, 1);
        input_take(&in, version == VERSION_WITH_Y);
        if (layers)
            read_layers(&in, layers, rules, blocks);
    } else {
        struct slice both = input_take(&in, SECTION_CELLS + SECTION_CELLS / 2);
        if (both.size)
            read_numbered(both.start, both.start + SECTION_CELLS, SECTION_SIDE, rules, blocks);
    }
    return !in.is_broken || fail(err, FAULT_DAMAGED, DAMAGED);
}
