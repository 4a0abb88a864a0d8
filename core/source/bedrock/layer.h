/* A layer has an index into a palette for each block of a section, packed into words. */
#pragma once

#include "core/source/blocks/section.h"
#include "core/source/leveldb/slice.h"

struct layer_indices {
    unsigned bits;
    const unsigned char *words;
    size_t palette_size; /* from 1 to SECTION_CELLS, or 0 if the input is broken */
};

/* Reads a layer up to its palette. */
struct layer_indices layer_take(struct input *in);
unsigned layer_index(const struct layer_indices *layer, int x, int y, int z);
/* Fills the cells in the order of a section's blocks. */
void layer_unpack(const struct layer_indices *layer, uint16_t cells[SECTION_CELLS]);
/* Turns Bedrock's order, 256 * x + 16 * z + y, into that of a section's blocks. */
void cells_transpose(const uint16_t *restrict saved, uint16_t *restrict cells);
