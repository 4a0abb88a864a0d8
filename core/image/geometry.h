/* Geometry is what a map knows beyond its colours: heights, and the blocks of a world's shell. */
#pragma once

#include "core/image/image.h"

#include <stdatomic.h>

/* A height is kept as a pixel in the Terrarium encoding, so whatever copies, masks or encodes an
 * image serves for heights too. The pixel 0 is an unknown height. */
enum {
    HEIGHT_STEPS = 256, /* in a unit */
    HEIGHT_OFFSET = 32768
};

/* A code counts steps from the lowest height, and has 24 bits. */
static inline uint32_t height_code(pixel height)
{
    return __builtin_bswap32(height) >> 8;
}

static inline pixel height_of_code(uint32_t code)
{
    return __builtin_bswap32(code << 8 | 0xff);
}

static inline pixel height_of_whole(int units)
{
    return height_of_code((uint32_t)(units + HEIGHT_OFFSET) * HEIGHT_STEPS);
}

/* Rounds to a step. NaN is unknown. Returns false if the height is out of range. */
bool height_from_units(double units, pixel *height);
double height_in_units(pixel height);
/* Fills `coarse` from `fine`, which is twice as wide and high, with the mean of the known heights.
 * That is whole if they all are. Returns whether any height changed. */
bool heights_reduce(struct image coarse, struct image fine);

/* docs/3d.md tells what the shapes are, and their variants. Their numbers are stored and sent. */
enum shape {
    SHAPE_CUBE,
    SHAPE_TURF,
    SHAPE_LEAVES,
    SHAPE_GLASS,
    SHAPE_ICE,
    SHAPE_WATER,
    SHAPE_LIGHT,
    SHAPE_SLAB, /* From here on, a shape fills only a part of its cell. */
    SHAPE_STAIRS,
    SHAPE_CARPET,
    SHAPE_PANEL,
    SHAPE_FENCE,
    SHAPE_WALL,
    SHAPE_PANE,
    SHAPE_PLANT,
    SHAPE_POST
};

enum {
    VARIANT_UPPER = 4,
    VARIANT_SHINING = 1,
    VARIANT_TALL = 2
};

/* XOR with 1 gives the opposite side. */
enum side {
    SIDE_WEST,
    SIDE_EAST,
    SIDE_SOUTH,
    SIDE_NORTH,
    SIDE_DOWN,
    SIDE_UP,
    SIDE_COUNT,
    ALL_SIDES = (1 << SIDE_COUNT) - 1
};

/* A look is red, green, blue, and then shape + 16 * variant, as bytes in memory. */
typedef uint32_t block_look;

static inline block_look look_of(pixel color, enum shape shape, unsigned variant)
{
    return (color & 0xffffff) | (uint32_t)shape << 24 | variant << 28;
}

static inline enum shape look_shape(block_look look)
{
    return look >> 24 & 15;
}

struct shell_block {
    block_look look;
    int16_t height;
    uint8_t column; /* It counts as a chunk's pixels do. */
    uint8_t faces;  /* It has a bit for each side that can be seen. */
};

enum {
    SHELL_BLOCKS_MAX = UINT16_MAX
};

/* A shell is a chunk's blocks, column by column and from the top down. It is never empty: NULL
 * stands for that. Once filled it never changes, so holders of a reference need no lock. */
struct shell {
    atomic_int references;
    uint32_t count;
    struct shell_block blocks[];
};

/* The caller fills in the blocks. */
struct shell *shell_new(size_t count);
/* Takes blocks of any columns, in which each column's come from the top down. */
struct shell *shell_of_blocks(const struct shell_block *blocks, size_t count);
struct shell *shell_retain(struct shell *shell);
void shell_release(struct shell *shell);
bool shells_equal(const struct shell *a, const struct shell *b);
/* Consumes the shell, and gives one with just the columns whose pixel in `shown` is not 0. */
struct shell *shell_filter_take(struct shell *shell, const pixel shown[CHUNK_PIXELS]);

/* This is one chunk's. It holds a reference to its shell. Zeroed, the chunk is flat. */
struct geometry {
    pixel heights[CHUNK_PIXELS];
    struct shell *shell;
};

/* A look table numbers looks in the order in which they are met. It starts zeroed. */
struct look_table {
    LIST(block_look) looks;
    uint32_t *slots; /* Each has a look's number plus 1, or 0. */
    unsigned slot_bits;
};

uint32_t look_table_index(struct look_table *table, block_look look);
void look_table_clear(struct look_table *table);
