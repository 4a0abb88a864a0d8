/* A section has a palette index for each block, which is read in place from the big-endian
 * longs. */
#pragma once

#include "core/source/minecraft/sections.h"

#include <endian.h>

enum packing {
    PACKED_IN_NIBBLES, /* by far the commonest */
    PACKED_WITH_PADDING,
    PACKED_ACROSS_LONGS, /* before 1.16 */
};

struct indices {
    enum packing packing;
    const unsigned char *longs;
    unsigned bits;
    uint32_t per_long, reciprocal; /* a division for each block would be the main cost */
};

/* Returns how many bits an index into a palette of this size takes. */
unsigned indices_bits(size_t palette_size);
/* Returns false if the section has fewer or more longs than its palette calls for. */
bool indices_find(struct indices *indices, const struct section *section, bool crosses_longs);
/* Finds for each column a layer above which every block has this index, or -1. The layer may be
 * higher than need be. */
void indices_find_tops(const struct indices *indices, unsigned index,
                       int8_t tops[SECTION_SIDE * SECTION_SIDE]);

static inline uint64_t indices_long(const struct indices *indices, size_t number)
{
    uint64_t value;
    memcpy(&value, indices->longs + number * sizeof value, sizeof value);
    return be64toh(value);
}

/* `packing` is that of the indices, passed apart so that a caller can make it a constant. */
static inline unsigned index_at(const struct indices *indices, enum packing packing, unsigned cell)
{
    if (packing == PACKED_IN_NIBBLES)
        return indices->longs[cell / 2 ^ 7] >> cell % 2 * 4 & 15;
    unsigned mask = (1U << indices->bits) - 1;
    if (packing == PACKED_WITH_PADDING) {
        unsigned number = cell * indices->reciprocal >> 20;
        return indices_long(indices, number) >>
                   (cell - number * indices->per_long) * indices->bits &
               mask;
    }
    unsigned number = cell * indices->bits / 64, shift = cell * indices->bits % 64;
    uint64_t value = indices_long(indices, number) >> shift;
    if (shift + indices->bits > 64)
        value |= indices_long(indices, number + 1) << (64 - shift);
    return value & mask;
}

/* This is index_at() for a walk down a column, whose place within a layer stays the same. */
static inline unsigned index_in_column(const struct indices *indices, enum packing packing,
                                       unsigned column, int y)
{
    const ptrdiff_t layer = (ptrdiff_t)SECTION_SIDE * SECTION_SIDE;
    if (packing == PACKED_IN_NIBBLES)
        return (indices->longs + (column / 2 ^ 7))[y * (layer / 2)] >> column % 2 * 4 & 15;
    return index_at(indices, packing, y * layer + column);
}
