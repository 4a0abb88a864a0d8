/* A chunk's block entities hold the text of its signs, and the colours of its beds. */
#pragma once

#include "core/source/bedrock/saved_chunk.h"
#include "core/source/blocks/places.h"
#include "core/source/blocks/section.h"

/* Adds a marker for each sign that opts in, and tells whether there is any. */
bool bedrock_signs_add(const struct saved_chunk *chunk, const struct place_rules *rules,
                       const struct part *part, struct sink *sink);
/* Gives the beds in the section at `y` their colours. */
void beds_color(const struct saved_chunk *chunk, int y, const struct block_rules *rules,
                struct section_blocks *blocks);
