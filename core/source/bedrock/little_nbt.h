/* Bedrock's NBT has Java's tags, but is little-endian. It is turned into Java's to be looked into.
 */
#pragma once

#include "core/source/leveldb/slice.h"
#include "core/source/minecraft/nbt_value.h"

static inline struct slice little_nbt_string(struct input *in)
{
    return input_take(in, input_number(in, 2));
}

void little_nbt_skip(struct input *in, enum nbt_tag tag);
/* Reads a root compound. The value points into `copy`, and has the tag NBT_END after damage. */
struct nbt_value little_nbt_take(struct input *in, struct buffer *copy);
