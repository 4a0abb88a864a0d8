/* A volume is what is open in a window of 3x3 chunks: the sky, the air within 15 steps of it, and
 * the water beneath that air. It is a list of slices, each one block thick, from the top down, and
 * goes only as deep as anything is open. A slice has a row for each z, with a bit for each x. */
#pragma once

#include "core/source/blocks/stack.h"

enum {
    WINDOW_SIDE = 3 * SECTION_SIDE,
    /* Only air is known of the whole window. The rest is known of the core: the chunk in the
     * middle, and this margin. */
    CORE_MARGIN = 3,
    CORE_FIRST = SECTION_SIDE - CORE_MARGIN,
    CORE_SIDE = SECTION_SIDE + 2 * CORE_MARGIN
};

typedef uint64_t row_bits;

struct core_row {
    row_bits water, partial, drawn;
    row_bits wet; /* This water is open. */
    row_bits cut; /* The sky shows here only because a roof is left out, or nothing is generated. */
};

struct slice {
    int height;
    /* The first slice has no blocks, and is all cut. Nothing in the last two is open. */
    struct slice *above, *below;
    const struct loaded_section *sections[3][3]; /* NULL where all is closed */
    row_bits air[WINDOW_SIDE];                   /* This air is open. */
    row_bits dark[WINDOW_SIDE];                  /* This air is not. */
    row_bits arriving[WINDOW_SIDE];              /* The spread is about to go on from here. */
    struct core_row core[CORE_SIDE];
    /* The shell notes the faces in the middle chunk that show through a neighbour's gaps. */
    uint16_t glimpsed[SECTION_SIDE];
    uint8_t glimpsed_faces[CHUNK_PIXELS];
};

/* Returns the first slice. A section that cannot be loaded counts as closed. */
struct slice *volume_new(const struct stack_window *window);
void volume_free(struct slice *first);

static inline struct core_row *core_row(struct slice *slice, int z)
{
    return &slice->core[z - CORE_FIRST];
}

/* x and z count from the window's north-west. Gives NULL where all is closed. */
static inline const struct block_type *type_at(const struct slice *slice, unsigned x, unsigned z)
{
    const struct loaded_section *section = slice->sections[z / SECTION_SIDE][x / SECTION_SIDE];
    unsigned cell = ((slice->height & 15) * SECTION_SIDE + (z & 15)) * SECTION_SIDE + (x & 15);
    if (!section)
        return NULL;
    return &section->blocks.types
                .items[section_is_uniform(section) ? 0 : section->blocks.cells[cell]];
}
