/* Reading a layer's pages, in the present or in the moment that the layer was looked up in.
 * A damaged page fails the transaction. */
#pragma once

#include "core/store/catalog.h"
#include "core/store/pages/page_codec.h"

/* What a layer has at a place: a content, and the chunks of it that show. A content of level 0 may
 * hold more chunks, which no reader of this name must see. Zeroed, the layer has nothing there. */
struct page_name {
    int32_t slot;
    chunk_mask chunks;
};

static inline bool page_names_equal(struct page_name a, struct page_name b)
{
    return a.slot == b.slot && a.chunks == b.chunks;
}

/* `moment` is 0 for the present. */
struct page_name page_find(struct db *db, int64_t moment, page_key key);
void page_refuse_damaged(struct db *db, page_key key);
/* Writes the part of the named page that overlaps `target`. Gives false if it is damaged, and
 * leaves the transaction good. */
bool page_try_read(struct db *db, struct page_codec *codec, page_key key, struct page_name name,
                   struct image target);
/* Writes the part of the page that overlaps `target`, if there is such a page. */
void page_read(struct db *db, struct page_codec *codec, int64_t moment, page_key key,
               struct image target);
/* Does the same, and gives the page's name. */
struct page_name page_load(struct db *db, struct page_codec *codec, int64_t moment, page_key key,
                           struct image target);
/* Writes every page of the level that overlaps `target`, and leaves the rest as it is. */
void pages_read(struct db *db, struct page_codec *codec, const struct layer *layer, int level,
                struct image target);

/* Gives the present's first key from `first` up to, but without, `end`, or 0. */
page_key pages_first_key(struct db *db, page_key first, page_key end);
/* Gives the layer's first level-0 page after `after` (0 to start) that overlaps `area`, or 0.
 * The cost follows the pages found, not the size of the area. */
page_key pages_next(struct db *db, const struct layer *layer, struct area area, page_key after);
/* Gives the smallest area of whole chunks that holds all of the layer. */
struct area pages_measure(struct db *db, const struct layer *layer);
int64_t pages_count_chunks(struct db *db, const struct layer *layer, struct area area);
