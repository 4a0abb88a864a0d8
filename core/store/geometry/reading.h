/* Reading the geometry of a layer's pages. A damaged page fails the transaction. */
#pragma once

#include "core/store/geometry/page_geometry.h"
#include "core/store/pages/pages.h"

enum geometry_parts {
    ONLY_HEIGHTS,
    HEIGHTS_AND_BLOCKS
};

/* Fills a flat page with what the name shows. Gives false if it is damaged, and leaves the page
 * flat and the transaction good. */
bool geometry_try_read(struct db *db, struct page_codec *codec, page_key key, struct page_name name,
                       enum geometry_parts parts, struct page_geometry *page);
void geometry_read(struct db *db, struct page_codec *codec, page_key key, struct page_name name,
                   enum geometry_parts parts, struct page_geometry *page);
/* Lays the known heights of the level over `target`. */
void heights_read(struct db *db, struct page_codec *codec, const struct layer *layer, int level,
                  struct image target);

struct layer_geometry {
    bool has_heights, has_blocks;
};

/* It looks at the coarsest level only, and decodes nothing. */
struct layer_geometry layer_find_geometry(struct db *db, const struct layer *layer);
