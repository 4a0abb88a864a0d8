/* The shells of a page's chunks, as streams of numbers. Each goes chunk by chunk, and within a
 * chunk in the order of its blocks. */
#pragma once

#include "core/store/geometry/page_geometry.h"
#include "core/store/geometry/streams.h"

enum shell_stream {
    STREAM_LOOKS,   /* each look, in the order in which it is met */
    STREAM_COUNTS,  /* the blocks of each column */
    STREAM_DROPS,   /* each gap above a block: up to the last one, or to the column's height */
    STREAM_TOPS,    /* the look of each column's first block, by its number */
    STREAM_BENEATH, /* the looks of the other blocks */
    STREAM_FACES,   /* how a block's faces differ from the prediction, plus 64 after a gap */
    SHELL_STREAMS
};

/* `heights` are the page's. */
void shells_put(struct stream streams[SHELL_STREAMS], struct shell *const shells[PAGE_CHUNKS],
                const pixel *heights);
/* Returns false if the streams are damaged. The caller releases the shells either way. */
bool shells_get(struct stream streams[SHELL_STREAMS], struct shell *shells[PAGE_CHUNKS],
                const pixel *heights);
