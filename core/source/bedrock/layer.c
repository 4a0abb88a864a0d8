#include "core/source/bedrock/layer.h"

enum {
    WORD_BITS = 32,
    BITS_MAX = 16
};

static size_t count_words(unsigned bits)
{
    size_t per_word = WORD_BITS / bits;
    return (SECTION_CELLS + per_word - 1) / per_word;
}

/* With no bits there are no words and no size, but one entry. */
struct layer_indices layer_take(struct input *in)
{
    struct layer_indices layer = {.bits = input_number(in, 1) >> 1, .palette_size = 1};
    if (layer.bits && layer.bits <= BITS_MAX) {
        layer.words = input_take(in, count_words(layer.bits) * sizeof(uint32_t)).start;
        layer.palette_size = input_number(in, 4);
    }
    if (layer.bits > BITS_MAX || !layer.palette_size || layer.palette_size > SECTION_CELLS)
        input_give_up(in);
    return in->is_broken ? (struct layer_indices){0} : layer;
}

static uint32_t word_at(const struct layer_indices *layer, size_t number)
{
    uint32_t word;
    memcpy(&word, layer->words + number * sizeof word, sizeof word);
    return word;
}

unsigned layer_index(const struct layer_indices *layer, int x, int y, int z)
{
    if (!layer->bits)
        return 0;
    unsigned cell = (x * SECTION_SIDE + z) * SECTION_SIDE + y, per_word = WORD_BITS / layer->bits;
    return word_at(layer, cell / per_word) >> cell % per_word * layer->bits &
           ((1U << layer->bits) - 1);
}

typedef uint16_t eight_cells __attribute__((vector_size(16), aligned(2), may_alias));

/* Three rounds of interleaving turn 8x8 cells, whose rows lie a layer apart. */
static void transpose_square(const uint16_t *from, uint16_t *to)
{
    eight_cells rows[8], mixed[8];
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        rows[i] = *(const eight_cells *)(from + i * CHUNK_PIXELS);
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            mixed[2 * i] = __builtin_shufflevector(rows[i], rows[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            mixed[2 * i + 1] =
                __builtin_shufflevector(rows[i], rows[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        memcpy(rows, mixed, sizeof rows);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        *(eight_cells *)(to + i * CHUNK_PIXELS) = rows[i];
}

void cells_transpose(const uint16_t *restrict saved, uint16_t *restrict cells)
{
    for (size_t z = 0; z < SECTION_SIDE; z++)
        for (size_t x = 0; x < SECTION_SIDE; x += 8)
            for (size_t y = 0; y < SECTION_SIDE; y += 8)
                transpose_square(saved + x * CHUNK_PIXELS + z * SECTION_SIDE + y,
                                 cells + y * CHUNK_PIXELS + z * SECTION_SIDE + x);
}

/* Callers pass a constant, so that the inner loop is unrolled. */
static inline __attribute__((always_inline)) void unpack_words(const struct layer_indices *layer,
                                                               unsigned bits, uint16_t *saved)
{
    for (size_t number = 0; number < count_words(bits); number++) {
        uint32_t word = word_at(layer, number);
#pragma GCC unroll 32
        for (unsigned i = 0; i < WORD_BITS / bits; i++)
            *saved++ = word >> i * bits & ((1U << bits) - 1);
    }
}

static void unpack_nibbles(const unsigned char *restrict bytes, uint16_t *restrict saved)
{
    for (size_t i = 0; i < SECTION_CELLS / 2; i++) {
        saved[2 * i] = bytes[i] & 15;
        saved[2 * i + 1] = bytes[i] >> 4;
    }
}

void layer_unpack(const struct layer_indices *layer, uint16_t cells[SECTION_CELLS])
{
    uint16_t saved[SECTION_CELLS + WORD_BITS];
    switch (layer->bits) {
    case 0:
        memset(cells, 0, SECTION_CELLS * sizeof *cells);
        return;
    case 1:
        unpack_words(layer, 1, saved);
        break;
    case 2:
        unpack_words(layer, 2, saved);
        break;
    case 3:
        unpack_words(layer, 3, saved);
        break;
    case 4:
        unpack_nibbles(layer->words, saved);
        break;
    case 5:
        unpack_words(layer, 5, saved);
        break;
    default:
        unpack_words(layer, layer->bits, saved);
    }
    cells_transpose(saved, cells);
}
