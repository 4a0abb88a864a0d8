/* A layer's pages in the store. A damaged page fails the transaction. */
#pragma once

#include "core/base/db.h"
#include "core/store/pages/page_codec.h"

/* Writes the part of the page that overlaps `target`. False if there is no such page. */
bool page_read(struct db *db, struct page_codec *codec, page_key key, struct image target);
/* Writes every page of the level that overlaps `target`, and leaves the rest as it is. */
void pages_read(struct db *db, struct page_codec *codec, int64_t layer, int level,
                struct image target);

/* What page_encode() gave. A blank page is deleted. */
void page_store(struct db *db, page_key key, const struct buffer *encoded);

/* The layer's first level-0 page after `after` (0 to start) that overlaps `area`, or 0.
 * The cost follows the pages found, not the size of the area. */
page_key pages_next(struct db *db, int64_t layer, struct area area, page_key after);
/* The smallest area of whole chunks that holds all of the layer. */
struct area pages_measure(struct db *db, struct page_codec *codec, int64_t layer);
