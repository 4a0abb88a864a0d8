/* This module gives a saved chunk to the reader of blocks. */
#pragma once

#include "core/source/bedrock/saved_chunk.h"
#include "core/source/blocks/stack.h"

struct bedrock_stack {
    struct stack stack;
    const struct saved_chunk *saved; /* It is borrowed until the stack is cleared. */
    struct block_rules rules;        /* They have this chunk's roof. */
    int shift;                       /* A section's key has its y plus this. */
    bool colors_beds;
    bool has_ceilings; /* In each column, only what is below its ceiling shows. */
    int16_t ceilings[CHUNK_PIXELS];
};

/* The stack must be zeroed or cleared. */
bool bedrock_stack_open(struct bedrock_stack *chunk, const struct saved_chunk *saved,
                        const struct block_rules *rules, struct fault *err);
/* Does as stack_scan(), and adds the tints of the biomes. */
bool bedrock_stack_scan(struct bedrock_stack *chunk, bool notes_unknown, struct fault *err);
