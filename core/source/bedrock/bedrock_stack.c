#include "core/source/bedrock/bedrock_stack.h"

#include "core/source/bedrock/biomes.h"
#include "core/source/bedrock/block_entities.h"
#include "core/source/bedrock/sections.h"
#include "core/source/blocks/probe.h"
#include "core/source/blocks/roof.h"
#include "core/source/minecraft/appearance.h"

#include <sys/param.h>

enum {
    /* The chunks of an experiment in 1.17 numbered their sections from the new floor. */
    FIRST_SHIFTED_VERSION = 25,
    LAST_SHIFTED_VERSION = 28,
    SHIFT = 4,
    NO_CEILING = INT16_MAX
};

static void clear_above_ceilings(const struct bedrock_stack *chunk, int y,
                                 struct section_blocks *blocks)
{
    uint16_t air = (uint16_t)blocks->types.count;
    if (!air || air == SECTION_CELLS)
        return;
    if (air == 1)
        memset(blocks->cells, 0, sizeof blocks->cells);
    section_add(blocks, &chunk->rules, &(struct block_state){.is_air = true});
    for (int cell = 0; cell < SECTION_CELLS; cell++)
        if (y * SECTION_SIDE + cell / CHUNK_PIXELS >= chunk->ceilings[cell % CHUNK_PIXELS])
            blocks->cells[cell] = air;
}

static bool load_section(struct stack *stack, int y, struct section_blocks *blocks,
                         struct fault *err)
{
    const struct bedrock_stack *chunk = CONTAINER(stack, struct bedrock_stack, stack);
    struct slice record = saved_chunk_find(chunk->saved, RECORD_SECTION, y + chunk->shift),
                 ancient = saved_chunk_find(chunk->saved, RECORD_ANCIENT_CHUNK, 0);
    bool is_ancient = ancient.size && y >= 0 && y < ANCIENT_SECTIONS;
    if (record.size ? !bedrock_section_read(record, stack->rules, blocks, err)
                    : is_ancient && !ancient_section_read(ancient, y, stack->rules, blocks, err))
        return false;
    if (chunk->colors_beds)
        beds_color(chunk->saved, y, stack->rules, blocks);
    if (chunk->has_ceilings)
        clear_above_ceilings(chunk, y, blocks);
    return true;
}

static void find_heights(struct bedrock_stack *chunk)
{
    struct slice version = saved_chunk_find(chunk->saved, RECORD_VERSION, 0);
    bool is_shifted = version.size && version.start[0] >= FIRST_SHIFTED_VERSION &&
                      version.start[0] <= LAST_SHIFTED_VERSION &&
                      chunk->saved->place.dimension == DIMENSION_OVERWORLD;
    struct stack *stack = &chunk->stack;
    chunk->shift = is_shifted ? SHIFT : 0;
    stack->bottom = INT8_MAX;
    stack->top = INT8_MIN;
    list_each (record, &chunk->saved->records) {
        bool is_ancient = record->type == RECORD_ANCIENT_CHUNK;
        if (record->type != RECORD_SECTION && !is_ancient)
            continue;
        stack->bottom = MIN(stack->bottom, record->y - chunk->shift);
        stack->top = MAX(stack->top, is_ancient ? ANCIENT_SECTIONS - 1 : record->y - chunk->shift);
    }
}

/* Where the Nether has no roof of rock, whatever lies highest is a column's ceiling, if anything
 * lies beneath the air under it. */
static bool find_ceilings(struct bedrock_stack *chunk, struct fault *err)
{
    enum {
        IN_SKY,
        IN_CEILING,
        UNDER_CEILING,
        ON_FLOOR
    };
    uint8_t stages[CHUNK_PIXELS] = {IN_SKY};
    struct stack *stack = &chunk->stack;
    for (int column = 0; column < CHUNK_PIXELS; column++)
        chunk->ceilings[column] = NO_CEILING;
    for (int y = stack->top; y >= stack->bottom; y--) {
        const struct loaded_section *section = stack_section(stack, y, err);
        if (!section)
            return false;
        for (int cell = SECTION_CELLS - 1; cell >= 0; cell--) {
            uint8_t *stage = &stages[cell % CHUNK_PIXELS];
            if (*stage != ON_FLOOR &&
                section_type_at(section, cell)->state.is_air == (*stage == IN_CEILING) &&
                ++*stage == ON_FLOOR)
                chunk->ceilings[cell % CHUNK_PIXELS] =
                    (int16_t)(y * SECTION_SIDE + cell / CHUNK_PIXELS + 1);
        }
    }
    stack_clear(stack);
    chunk->has_ceilings = true;
    return true;
}

bool bedrock_stack_open(struct bedrock_stack *chunk, const struct saved_chunk *saved,
                        const struct block_rules *rules, struct fault *err)
{
    chunk->saved = saved;
    chunk->rules = *rules;
    chunk->colors_beds = chunk->has_ceilings = false;
    chunk->stack.rules = &chunk->rules;
    chunk->stack.load = load_section;
    find_heights(chunk);
    if (saved->place.dimension != DIMENSION_NETHER)
        return true;
    if (!stack_is_solid_at(&chunk->stack, NETHER_ROOF))
        return rules->highest < HEIGHT_LIMIT || find_ceilings(chunk, err);
    rules_put_under_roof(&chunk->rules, NETHER_ROOF);
    return true;
}

static struct nbt_text biome_of(const void *saved, int x, int y, int z)
{
    const char *name = saved_chunk_biome(saved, x, y, z);
    return (struct nbt_text){name, strlen(name)};
}

bool bedrock_stack_scan(struct bedrock_stack *chunk, bool notes_unknown, struct fault *err)
{
    chunk->colors_beds = true;
    if (!stack_scan(&chunk->stack, notes_unknown, err))
        return false;
    stack_tint(&chunk->stack, biome_of, chunk->saved, notes_unknown);
    return true;
}
