/* A page's heights and blocks, in memory. Zeroed, the page is flat. */
#pragma once

#include "core/geo/masking.h"
#include "core/image/geometry.h"
#include "core/store/pages/page_key.h"

struct page_geometry {
    pixel *heights;                    /* PAGE_PIXELS of them, or NULL if none is known */
    struct shell *shells[PAGE_CHUNKS]; /* level 0 only */
    bool blocks_below[4];              /* A coarse page tells it of each quarter. */
};

void page_geometry_clear(struct page_geometry *page);
bool page_geometry_has_blocks(const struct page_geometry *page);
/* Gives the heights as an image, which is blank if there were none. */
struct image page_heights(struct page_geometry *page, page_key key);
/* Brings a child's quarter of the parent up to date, and returns whether it changed. Siblings may
 * do so side by side, once the parent has heights. */
bool page_geometry_reduce(struct page_geometry *parent, const struct page_geometry *child,
                          page_key child_key);
/* Compares those chunks, or all of a coarse page. */
bool page_geometries_equal(const struct page_geometry *a, const struct page_geometry *b,
                           chunk_mask chunks);
/* Gives the chunks that differ in what both pages know: gaining heights or blocks is no change. */
chunk_mask page_geometries_differ(const struct page_geometry *a, const struct page_geometry *b);

/* The functions below are for level 0, and `bit` names a chunk. */
/* The result borrows the shell. */
void page_geometry_get(const struct page_geometry *page, int bit, struct geometry *chunk);
/* NULL makes the chunk flat. Returns whether anything changed. */
bool page_geometry_set(struct page_geometry *page, int bit, const struct geometry *chunk);
void page_geometry_mask(struct page_geometry *page, page_key key, const struct masking *masking);
