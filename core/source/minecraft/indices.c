#include "core/source/minecraft/indices.h"

enum {
    BITS_MIN = 4,
    LAYER_CELLS = SECTION_SIDE * SECTION_SIDE
};

static size_t count_longs(const struct indices *indices)
{
    return indices->packing == PACKED_ACROSS_LONGS
               ? SECTION_CELLS * indices->bits / 64
               : (SECTION_CELLS + indices->per_long - 1) / indices->per_long;
}

unsigned indices_bits(size_t palette_size)
{
    unsigned bits = BITS_MIN;
    while ((size_t)1 << bits < palette_size)
        bits++;
    return bits;
}

bool indices_find(struct indices *indices, const struct section *section, bool crosses_longs)
{
    static const unsigned char zeros[SECTION_CELLS * BITS_MIN / 8];
    unsigned bits = indices_bits(section->palette_size);
    bool is_uniform = section->palette_size <= 1;
    enum packing packing = crosses_longs ? PACKED_ACROSS_LONGS : PACKED_WITH_PADDING;
    *indices = (struct indices){bits == BITS_MIN ? PACKED_IN_NIBBLES : packing,
                                is_uniform ? zeros : section->longs, bits, 64 / bits,
                                (1 << 20) / (64 / bits) + 1};
    return is_uniform || section->long_count == count_longs(indices);
}

static int top_of_section(const struct indices *indices, unsigned index)
{
    if (indices->packing == PACKED_ACROSS_LONGS)
        return SECTION_SIDE - 1;
    size_t whole = SECTION_CELLS / indices->per_long;
    uint64_t all_alike = 0;
    for (unsigned i = 0; i < indices->per_long; i++)
        all_alike = all_alike << indices->bits | index;
    for (unsigned cell = whole * indices->per_long; cell < SECTION_CELLS; cell++)
        if (index_at(indices, indices->packing, cell) != index)
            return SECTION_SIDE - 1;
    while (whole && indices_long(indices, whole - 1) == all_alike)
        whole--;
    return (int)((whole * indices->per_long + LAYER_CELLS - 1) / LAYER_CELLS) - 1;
}

/* A long is a row of 16 blocks, and all of them are looked at at once. */
static void find_tops_of_nibbles(const struct indices *indices, unsigned index, int8_t *tops)
{
    const uint64_t ones = 0x1111111111111111;
    for (int z = 0; z < SECTION_SIDE; z++) {
        uint64_t heights = 0, found = 0;
        for (int y = SECTION_SIDE - 1; y >= 0 && ~found; y--) {
            uint64_t other = indices_long(indices, y * SECTION_SIDE + z) ^ index * ones;
            other |= other >> 2;
            uint64_t fresh = ((other | other >> 1) & ones) * 15 & ~found;
            heights |= fresh & y * ones;
            found |= fresh;
        }
        for (int x = 0; x < SECTION_SIDE; x++, heights >>= 4, found >>= 4)
            *tops++ = (int8_t)((heights & 15) + (found & 1) - 1);
    }
}

void indices_find_tops(const struct indices *indices, unsigned index, int8_t tops[LAYER_CELLS])
{
    if (indices->packing == PACKED_IN_NIBBLES)
        find_tops_of_nibbles(indices, index, tops);
    else
        memset(tops, top_of_section(indices, index), LAYER_CELLS);
}
