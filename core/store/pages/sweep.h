/* Erasing or copying the chunks of an area, a batch at a time, so that other writes get through.
 * Every batch leaves all levels whole, and repeating one does no harm. */
#pragma once

#include "core/store/pages/pyramid.h"

enum sweep_kind {
    SWEEP_ERASE,
    SWEEP_REVEAL,    /* copies the chunks that a layer lacks */
    SWEEP_OVERWRITE, /* copies all */
};

struct sweep {
    enum sweep_kind kind;
    struct area area; /* every chunk that it touches */
    struct name from;
    const struct layer_list *layers;
    int64_t from_moment; /* 0 is the present. */
};

/* Zeroed at the start. */
struct sweep_progress {
    int layer;
    page_key last_page;
    int64_t changed;
    bool finished;
};

/* Does one batch, and returns the progress that holds once it is committed. */
struct sweep_progress sweep_step(struct txn *txn, const struct season *season,
                                 const struct sweep *sweep, struct sweep_progress progress);

/* Some chunks of a level-0 page, in whichever layer. */
struct page_part {
    page_key place;
    chunk_mask chunks;
};

typedef LIST(struct page_part) page_parts;

/* Copies those of the chunks that `from` has, all at once. The places must rise. */
void sweep_copy_parts(struct txn *txn, const struct season *season, const char *from,
                      const char *into, const page_parts *parts);

/* An image of whole chunks may stand for a layer that is not stored. */
struct image_copy {
    struct image image;
    const char *from;
    bool overwrites;
};

/* Copies the chunks of `parts` that the image has, or all that it has for NULL. The parts must lie
 * inside the image. Returns how many chunks have changed. */
int64_t sweep_copy_image(struct txn *txn, const struct season *season,
                         const struct image_copy *copy, const char *into, const page_parts *parts);
