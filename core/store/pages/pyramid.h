/* Writing chunks. Edited pages gather in memory, and pyramid_flush() stores them together with
 * every coarser page that they change, inside the same transaction. */
#pragma once

#include "core/image/geometry.h"
#include "core/store/pages/pages.h"
#include "core/store/txn.h"

struct pyramid *pyramid_new(void);
void pyramid_free(struct pyramid *pyramid);

/* A layer to read and write chunks of, until the transaction ends. Its first chunk creates it. */
struct open_layer *layer_open(struct txn *txn, const struct season *season, const char *name);
/* Gives the layer its place among those of the season, even without chunks. */
bool layer_create(struct txn *txn, struct open_layer *layer);
/* Writing an absent chunk deletes; any other leaves the geometry as it is. Returns whether anything
 * changed. */
bool layer_write(struct txn *txn, struct open_layer *layer, const struct chunk *chunk);
/* Fills in the pixels of the chunk at chunk->x, chunk->y. Returns whether it is there. */
bool layer_read(struct txn *txn, struct open_layer *layer, struct chunk *chunk);
/* Sets the geometry of a chunk that the layer holds. NULL makes it flat. Returns whether anything
 * changed. */
bool layer_write_geometry(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y,
                          const struct geometry *geometry);
/* Leaves a chunk only its heights. */
void layer_drop_blocks(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y);
/* The shell is borrowed until the next call for any layer. */
void layer_read_geometry(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y,
                         struct geometry *geometry);
bool layer_holds(struct txn *txn, struct open_layer *layer, int32_t x, int32_t y);
/* Tells whether any chunk that the area touches has an edit that is not flushed yet. */
bool layer_has_edits(struct txn *txn, const struct open_layer *layer, struct area area);
/* As pages_next(). It sees only what has been flushed. */
page_key layer_next_page(struct txn *txn, const struct open_layer *layer, struct area area,
                         page_key after);
/* Gives the title that shows unless a client has set one. */
void layer_set_title(struct txn *txn, struct open_layer *layer, const char *title);

/* Brings the database up to date with the edits so far, and records their changes. */
void pyramid_flush(struct txn *txn);
/* Flushes, and closes every layer. Whatever changes pages or layers by other ways does this first.
 */
void pyramid_close(struct txn *txn);
struct page_codec *pyramid_codec(struct txn *txn);
/* Ends a transaction's use: closes its layers and drops whatever was not flushed. */
void pyramid_reset(struct pyramid *pyramid);
