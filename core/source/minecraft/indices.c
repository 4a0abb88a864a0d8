#include "core/source/minecraft/indices.h"

#include <endian.h>

enum {
    BITS_MIN = 4
};

unsigned indices_bits(size_t palette_size)
{
    unsigned bits = BITS_MIN;
    while ((size_t)1 << bits < palette_size)
        bits++;
    return bits;
}

static inline uint64_t long_at(const unsigned char *longs, size_t number)
{
    uint64_t value;
    memcpy(&value, longs + number * sizeof value, sizeof value);
    return be64toh(value);
}

/* The commonest packing has a loop that the compiler vectorises. */
static void unpack_nibbles(const unsigned char *longs, uint16_t *restrict cells)
{
    uint64_t swapped[SECTION_CELLS / 16];
    for (size_t i = 0; i < COUNT(swapped); i++)
        swapped[i] = long_at(longs, i);
    const uint8_t *bytes = (const uint8_t *)swapped;
    for (size_t i = 0; i < sizeof swapped; i++) {
        cells[2 * i] = bytes[i] & 15;
        cells[2 * i + 1] = bytes[i] >> 4;
    }
}

static inline __attribute__((always_inline)) void
unpack_padded(const unsigned char *longs, unsigned bits, uint16_t *restrict cells)
{
    const size_t per_long = 64 / bits, whole = SECTION_CELLS / per_long;
    const unsigned mask = (1U << bits) - 1;
    for (size_t number = 0; number < whole; number++) {
        uint64_t value = long_at(longs, number);
#pragma GCC unroll 12
        for (size_t i = 0; i < per_long; i++)
            *cells++ = value >> i * bits & mask;
    }
    for (size_t i = 0; i < SECTION_CELLS % per_long; i++)
        *cells++ = long_at(longs, whole) >> i * bits & mask;
}

static void unpack_crossing(const unsigned char *longs, unsigned bits, uint16_t *restrict cells)
{
    for (unsigned cell = 0; cell < SECTION_CELLS; cell++) {
        unsigned number = cell * bits / 64, shift = cell * bits % 64;
        uint64_t value = long_at(longs, number) >> shift;
        if (shift + bits > 64)
            value |= long_at(longs, number + 1) << (64 - shift);
        cells[cell] = value & ((1U << bits) - 1);
    }
}

bool indices_unpack(const struct section *section, bool crosses_longs,
                    uint16_t cells[SECTION_CELLS])
{
    unsigned bits = indices_bits(section->palette_size), per_long = 64 / bits;
    if (section->long_count !=
        (crosses_longs ? SECTION_CELLS * bits / 64 : (SECTION_CELLS + per_long - 1) / per_long))
        return false;
    if (bits == BITS_MIN)
        unpack_nibbles(section->longs, cells);
    else if (crosses_longs)
        unpack_crossing(section->longs, bits, cells);
    else if (bits == BITS_MIN + 1) /* A constant makes the next commonest much faster. */
        unpack_padded(section->longs, BITS_MIN + 1, cells);
    else
        unpack_padded(section->longs, bits, cells);
    return true;
}
