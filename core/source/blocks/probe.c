#include "core/source/blocks/probe.h"

#include <stdio.h>
#include <sys/param.h>

bool block_is_named(const struct block_state *state, const char *name)
{
    size_t length = strlen(name);
    if (state->length < length)
        return false;
    const char *ending = state->name + state->length - length;
    return memcmp(ending, name, length) == 0 && (ending == state->name || ending[-1] == ':');
}

static bool is_invisible(const struct block_state *state)
{
    return state->is_air || block_is_named(state, "barrier") || block_is_named(state, "light") ||
           block_is_named(state, "structure_void");
}

void column_name_set(char copy[COLUMN_NAME_MAX + 1], const char *name, size_t length)
{
    size_t own = strlen("minecraft:");
    size_t skipped = length > own && memcmp(name, "minecraft:", own) == 0 ? own : 0;
    snprintf(copy, COLUMN_NAME_MAX + 1, "%.*s", (int)(length - skipped),
             length ? name + skipped : "");
    text_mend_utf8(copy);
}

bool stack_probe(struct stack *stack, int x, int z, struct top_block *column, struct fault *err)
{
    const struct block_rules *rules = stack->rules;
    const struct loaded_section *section = NULL;
    bool is_in_roof = rules->has_roof && stack->top >= rules->highest >> 4;
    for (int y = MIN(stack->top * SECTION_SIDE + SECTION_SIDE - 1, rules->highest);
         y >= MAX(stack->bottom * SECTION_SIDE, rules->lowest); y--) {
        if ((!section || (y & 15) == 15) && !(section = stack_section(stack, y >> 4, err)))
            return false;
        const struct block_state *block =
            &section_type_at(section, (y & 15) * CHUNK_PIXELS + z * SECTION_SIDE + x)->state;
        if (block->is_ungenerated)
            return fail(err, FAULT_DAMAGED, "its blocks do not fit their palette");
        is_in_roof &= !block->is_air;
        if (is_in_roof || is_invisible(block))
            continue;
        column->has_block = true;
        column->height = y;
        column_name_set(column->block, block->name, block->length);
        break;
    }
    return true;
}
