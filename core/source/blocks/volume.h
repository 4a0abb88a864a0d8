/* A volume is what is open in a window of 3x3 chunks: the sky, the air within 15 steps of it, and
 * the water beneath that air. It is a list of slices, each one block thick, from the top down, and
 * goes only as deep as anything is open.
 *
 * A slice has a tile for each chunk, and a tile a row of bits for each z. So a tile is one vector.
 */
#pragma once

#include "core/source/blocks/stack.h"

enum {
    WINDOW_TILES = 9, /* They count in rows from the north-west. */
    MIDDLE_TILE = 4,
    PLANE_STRIDE = 3 * SECTION_SIDE + 1
};

/* A plane has a bit for each cell of a slice. Tiles that lie north and south of each other follow
 * one another, between rows of zeros. */
struct plane {
    uint16_t rows[3 * PLANE_STRIDE + 1];
};

/* A medium is air or water. Its masks have a bit for each tile. */
struct medium {
    struct plane open, closed;
    unsigned closed_tiles; /* These may have closed cells. */
    unsigned fresh_tiles;  /* The last step opened cells in these. */
};

struct slice {
    int height;
    /* The first slice has no blocks, and is all cut. Nothing in the last two is open. */
    struct slice *above, *below;
    const struct loaded_section *sections[WINDOW_TILES]; /* NULL where all is closed */
    const struct layer_traits *traits[WINDOW_TILES];
    struct medium air, water;
    struct plane open; /* It ends up with both. Until then it has what a step is about to open. */
    unsigned opening_tiles;
    /* The sky shows here only because a roof is left out, or because nothing is generated. */
    struct plane cut;
    /* The shell notes the faces in the middle tile that show through a neighbour's gaps. */
    uint16_t glimpsed[SIDE_COUNT][SECTION_SIDE];
    bool starts_block; /* Slices are allocated many at a time. */
};

/* Returns the first slice. A section that cannot be loaded counts as closed. */
struct slice *volume_new(const struct stack_window *window);
void volume_free(struct slice *first);

#define plane_tile(plane, tile)                                                                    \
    ((plane)->rows + 1 + (size_t)(tile) % 3 * PLANE_STRIDE + (size_t)(tile) / 3 * SECTION_SIDE)

/* A tile beyond the window is empty. */
static inline const uint16_t *tile_beside(const struct plane *plane, int tile, int east)
{
    static const uint16_t empty[SECTION_SIDE];
    return tile % 3 == 1 + east ? empty : plane_tile(plane, tile + east);
}

/* x and z count from the window's north-west. Gives NULL where all is closed. */
static inline const struct block_type *type_at(const struct slice *slice, unsigned x, unsigned z)
{
    const struct loaded_section *section = slice->sections[z / SECTION_SIDE * 3 + x / SECTION_SIDE];
    unsigned cell = ((slice->height & 15) * SECTION_SIDE + (z & 15)) * SECTION_SIDE + (x & 15);
    if (!section)
        return NULL;
    return &section->blocks.types
                .items[section_is_uniform(section) ? 0 : section->blocks.cells[cell]];
}
