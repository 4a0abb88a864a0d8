/* These functions look at single blocks, where speed matters little. */
#pragma once

#include "core/source/blocks/stack.h"

static inline const struct block_type *section_type_at(const struct loaded_section *section,
                                                       int cell)
{
    return &section->blocks.types
                .items[section_is_uniform(section) ? 0 : section->blocks.cells[cell]];
}

/* The block may have any namespace. */
bool block_is_named(const struct block_state *state, const char *name);
/* Finds the highest block of a column that can be seen, be it glass or a plant, and leaves the
 * biome to the caller. x and z count from the chunk's corner. */
bool stack_probe(struct stack *stack, int x, int z, struct top_block *column, struct fault *err);
/* Copies a block's or biome's name, without Minecraft's own namespace. */
void column_name_set(char copy[COLUMN_NAME_MAX + 1], const char *name, size_t length);
