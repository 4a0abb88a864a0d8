/* Where a page lies, as one integer: the layer's id, then the page's path down a quadtree.
 * The path is a leading 1 and two bits (y, x) per step. So a parent's path is its child's without
 * the last two bits, and the pages of an aligned square, such as a tile, are neighbours on disk. */
#pragma once

#include "core/base/memory.h"
#include "core/geo/geo.h"

enum {
    PAGE_SHIFT = 6,
    PAGE_SIDE = 1 << PAGE_SHIFT,
    PAGE_PIXELS = PAGE_SIDE * PAGE_SIDE,
    PAGE_CHUNKS = PAGE_PIXELS / CHUNK_PIXELS,
    PAGE_DEPTH = 20, /* steps from the root to a level-0 page */
    PAGE_PATH_BITS = 2 * PAGE_DEPTH + 1,
    LAYER_ID_MAX = (1 << (63 - PAGE_PATH_BITS)) - 2,
};

typedef int64_t page_key;
typedef LIST(page_key) page_keys;

/* x and y count pages of that level. */
page_key page_key_at(int64_t layer, int level, int32_t x, int32_t y);
page_key page_key_parent(page_key key);
/* `quarter` is 0 to 3. Not for level 0. */
page_key page_key_child(page_key key, int quarter);
/* The same place in another layer. Layer 0 gives the path alone. */
page_key page_key_in(int64_t layer, page_key key);
int64_t page_key_layer(page_key key);
int page_key_level(page_key key);
struct window page_key_window(page_key key);

/* A bit for each of the 16 chunks of a level-0 page, from the south-west, row by row. */
typedef uint16_t chunk_mask;

#define ALL_CHUNKS ((chunk_mask)0xffff)

/* Gives the bit of the chunk that holds a pixel of a page, by its index from the south-west. */
static inline int page_chunk_of_pixel(size_t index)
{
    return (int)(index / PAGE_SIDE / CHUNK_SIDE * 4 + index % PAGE_SIDE / CHUNK_SIDE);
}

/* Gives the pixels of the chunk that `bit` stands for. */
struct area page_chunk_area(struct area page, int bit);
/* Gives the chunks of the page that `area` touches. */
chunk_mask page_chunks_in(struct area page, struct area area);
struct area page_chunks_bounds(struct area page, chunk_mask chunks);

/* A level's keys run from its first up to the first of the next finer level; -1 ends the layer. */
page_key page_key_first(int64_t layer, int level);
