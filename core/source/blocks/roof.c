#include "core/source/blocks/roof.h"

#include "core/source/blocks/probe.h"

static bool is_solid(const struct block_state *state)
{
    return !state->is_air;
}

static bool is_bedrock(const struct block_state *state)
{
    return block_is_named(state, "bedrock");
}

/* Players break holes into a roof. */
static bool is_mostly(const struct loaded_section *section, int layer,
                      bool (*fits)(const struct block_state *state))
{
    int others = 0;
    for (int column = 0; section && column < CHUNK_PIXELS && others < CHUNK_PIXELS / 2; column++)
        others += !fits(&section_type_at(section, layer * CHUNK_PIXELS + column)->state);
    return section && others < CHUNK_PIXELS / 2;
}

static const struct loaded_section *section_or_none(struct stack *stack, int y)
{
    struct fault ignored;
    return y >= stack->bottom && y <= stack->top ? stack_section(stack, y, &ignored) : NULL;
}

bool stack_is_solid_at(struct stack *stack, int height)
{
    return is_mostly(section_or_none(stack, height >> 4), height & 15, is_solid);
}

int stack_find_bedrock_roof(struct stack *stack, int section_y)
{
    const struct loaded_section *section = section_or_none(stack, section_y);
    int layer = SECTION_SIDE - 1;
    while (layer >= 0 && !is_mostly(section, layer, is_bedrock))
        layer--;
    int height = section_y * SECTION_SIDE + layer;
    return layer >= 0 && stack_is_solid_at(stack, height - 1) ? height : NO_HEIGHT;
}

void rules_put_under_roof(struct block_rules *rules, int roof)
{
    if (rules->highest == HEIGHT_LIMIT)
        rules->highest = roof;
    rules->has_roof = rules->highest <= roof;
}
