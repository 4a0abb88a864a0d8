/* This module gives a chunk's NBT to the reader of blocks. */
#pragma once

#include "core/source/blocks/stack.h"
#include "core/source/minecraft/sections.h"

struct chunk_stack {
    struct stack stack;
    struct block_rules rules;        /* They have this chunk's roof. */
    const struct sections *sections; /* They are borrowed until the stack is cleared. */
};

/* The stack must be zeroed or cleared. `has_roof` in the rules only says that one is expected. */
void chunk_stack_open(struct chunk_stack *chunk, const struct sections *sections,
                      const struct block_rules *rules);
/* Does as stack_scan(), and adds the tints of the biomes. Unknown biomes are counted too. */
bool chunk_stack_scan(struct chunk_stack *chunk, bool notes_unknown, struct fault *err);
