/* This module decodes a map block of 16x16x16 nodes, in serialisation versions 25 to 29. */
#pragma once

#include "core/source/natural/terrain.h"

/* A top view shows a column of blocks from above, and starts zeroed. */
struct top_view {
    int found;     /* So many of its places need no deeper block. */
    bool has_land; /* Some block had a node that shows. */
    union {
        /* The classic style has the southern row first. A pixel of 0 is not drawn yet. */
        struct {
            pixel pixels[CHUNK_PIXELS];
            int16_t heights[CHUNK_PIXELS];
        };
        /* The natural style begins its terrain with the first land. */
        struct {
            struct terrain terrain;
            uint8_t stages[CHUNK_PIXELS];
        };
    };
};

/* A reader belongs to one thread, and sees the nodes from `lowest` to `highest`. */
struct block_reader *block_reader_new(struct colors *colors, bool is_natural, int lowest,
                                      int highest);
void block_reader_free(struct block_reader *reader);

/* Fills the undrawn pixels that the block at `y`, counted in blocks, has a visible node for. */
bool block_draw(struct block_reader *reader, const void *data, size_t size, int y,
                struct top_view *view, struct fault *err);
