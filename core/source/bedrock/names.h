/* This module turns Bedrock's blocks into Java's, for which we have colours. One world mixes the
 * names of every version, since a chunk keeps those that it was saved with. */
#pragma once

#include "core/source/blocks/section.h"
#include "core/source/leveldb/slice.h"

struct bedrock_block {
    struct block_state state;
    bool is_added; /* An add-on has added it, and it keeps its name. */
};

/* Reads an entry of a palette. */
struct bedrock_block bedrock_block_take(struct input *in);
/* Before 1.2.13, a block was a number with four bits of data. */
struct bedrock_block bedrock_block_of_id(unsigned id, unsigned data);
