/* A supply holds the generated tiles of one picture. Drawing finds out which it needs. If any is
 * missing, the drawing fails and the supply is short: its owner calls supply_fetch(), leaves the
 * worker to others, and draws again when the tiles have arrived. */
#pragma once

#include "core/tiles/generated_layers.h"

/* A picture gives up on its tiles shortly before its client is given up on, so that the refusal
 * names the generator. */
#define PICTURE_SUPPLY_PATIENCE (9 * SECOND)

/* The owner embeds the supply, and sets the waiter's first fields and `margin`. */
struct supply {
    struct waiter waiter; /* Without `arrived`, drawing waits for the tiles itself. */
    int margin;           /* A window's margin is drawn from the borders of the tiles inside it. */
    struct area within;   /* No tile is fetched for what lies outside. */
    int row_shift;        /* Tiles are fetched in rows of 2^this, for the pictures that follow. */

    bool is_short, is_stale;
    int fetches;
    struct season season;
    struct area needed; /* These are the pixels of the window, without its margin. */
    LIST(struct generated_layer *) layers;
    LIST(struct tile_wait *) waits;
};

/* Call it before the transaction that draws begins. Returns whether any of the layers is generated.
 */
bool supply_open(struct supply *supply, struct generated_layers *generated, const char *map,
                 const struct layer_list *layers);
/* A zeroed supply may be closed too. */
void supply_close(struct supply *supply);

/* Gives NULL for a stored layer. The supply may be NULL. A generator has no past, so every layer
 * of a moment or of another season counts as stored. */
struct generated_layer *supply_layer(const struct supply *supply, const struct season *season,
                                     const char *name);

/* Returns whether the supply has all the tiles for the window, and lets go of any others. */
bool supply_gather(struct supply *supply, const struct season *season, struct window window,
                   struct fault *err);
/* Fails if one of its layers has nothing to show of a season that is not the present one. */
bool supply_check_past(const struct supply *supply, struct db *db, const struct season *season);
/* Ends with a call of `arrived`, after which the waiter's fault says whether that failed. */
void supply_fetch(struct supply *supply);
/* Lays the gathered tiles of one layer over the canvas, which may be larger than the window. */
void supply_draw(const struct supply *supply, const struct generated_layer *layer,
                 struct image canvas);
