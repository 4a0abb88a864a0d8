/* What a pyramid holds in memory until it is flushed. */
#pragma once

#include "core/base/hash_table.h"
#include "core/store/pages/contents.h"
#include "core/store/pages/pages.h"

#include <stdatomic.h>

struct layer_key {
    int64_t season, moment;
    struct name name;
};

struct open_layer {
    struct layer_key key;
    UT_hash_handle hh;
    struct season season;
    struct layer row;
    bool is_touched, is_recounted;
    bool shrank; /* a chunk at the edge of the bounds went */
};

struct open_page {
    page_key key;
    UT_hash_handle hh;
    struct open_layer *layer;
    struct image image;
    int32_t slot; /* of its content, unless it has edits that are not stored yet */
    chunk_mask chunks;
    /* The geometry is read once it is needed, for those chunks that the page had at first. */
    struct page_geometry geometry;
    chunk_mask unread_geometry;
    bool edited;
    chunk_mask edited_chunks; /* level 0 only */
    bool moves_fog;           /* level 0 only */
    struct open_page *parent;
    bool changes_parent;
    struct open_page *twin;        /* the next of those at its place, in other layers */
    const struct open_page *whole; /* an earlier twin whose content it can name, or NULL */
    struct content encoded;
    atomic_bool is_ready; /* The first of the twins says when all of them can be stored. */
    pixel pixels[PAGE_PIXELS];
};

typedef LIST(struct open_page *) page_list;
