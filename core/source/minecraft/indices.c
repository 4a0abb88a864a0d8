#include "core/source/minecraft/indices.h"

#include <sys/param.h>

enum {
    BITS_MIN = 4,
    LAYER_CELLS = SECTION_SIDE * SECTION_SIDE,
    LAYER_BYTES = LAYER_CELLS / 2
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

static inline uint8_t raise_if(uint8_t condition, uint8_t height, uint8_t higher)
{
    uint8_t wanted = higher & -(condition != 0);
    return MAX(height, wanted);
}

/* A byte holds two columns. The loops have no branches, so that the compiler vectorises them. */
static void find_tops_of_nibbles(const unsigned char *bytes, uint8_t index, int8_t *restrict tops)
{
    uint8_t even[LAYER_BYTES] = {0}, odd[LAYER_BYTES] = {0}, both = index * 0x11;
    for (uint8_t height = 1; height <= SECTION_SIDE; height++, bytes += LAYER_BYTES)
        for (int i = 0; i < LAYER_BYTES; i++) {
            uint8_t other = bytes[i] ^ both;
            even[i] = raise_if(other & 15, even[i], height);
            odd[i] = raise_if(other & 240, odd[i], height);
        }
    for (size_t i = 0; i < LAYER_BYTES; i++) {
        tops[2 * i] = (int8_t)(even[i ^ 7] - 1);
        tops[2 * i + 1] = (int8_t)(odd[i ^ 7] - 1);
    }
}

void indices_find_tops(const struct indices *indices, unsigned index, int8_t tops[LAYER_CELLS])
{
    if (indices->packing == PACKED_IN_NIBBLES)
        find_tops_of_nibbles(indices->longs, index, tops);
    else
        memset(tops, top_of_section(indices, index), LAYER_CELLS);
}
