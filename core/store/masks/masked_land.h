/* A layer's land as readers see it, without what masks hide. A chunk is there if any of it shows.
 */
#pragma once

#include "core/image/image.h"
#include "core/store/masks/masks.h"
#include "core/store/pages/page_key.h"

/* Erases every pixel of that level which a mask touches, since it may carry the masked colour. */
void masking_erase(const struct masking *masking, int level, struct image image);
void masks_erase(struct db *db, const struct season *season, int level, struct image image);
/* Gives the chunks of a level-0 page of which anything shows. */
chunk_mask masking_shown_chunks(const struct masking *masking, struct area page);

bool masked_has_land(struct db *db, const struct masking *masking, const struct layer *layer,
                     struct area area);
struct area masked_bounds(struct db *db, const struct masking *masking, const struct layer *layer);
/* The result covers all these layers together. */
struct area masked_layers_bounds(struct db *db, const struct season *season,
                                 const struct layer_list *layers);
/* Sets the layer's `chunks` and `bounds` to those that show. */
void masked_measure(struct db *db, const struct masking *masking, struct layer *layer);
