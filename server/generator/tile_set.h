/* A tile set holds the generated tiles of one picture or write, and is the supply that drawing
 * sees. Gathering finds out which tiles it needs. */
#pragma once

#include "core/tiles/supply.h"
#include "server/generator/order_queue.h"

/* The owner may set the waiter's first fields, and the three that follow it. */
struct tile_set {
    struct supply supply;
    struct waiter waiter; /* Without `arrived`, gathering waits for the tiles itself. */
    int margin;           /* See struct supply_request. */
    struct area within;   /* No tile is fetched for what lies outside. */
    int row_shift;        /* Tiles are fetched in rows of 2^this, for the pictures that follow. */
    void *owner;          /* for the waiter's functions */

    int fetches;
    struct season season;
    struct area needed; /* These are the pixels of the window, without its margin. */
    LIST(struct order_queue *) queues;
    LIST(struct tile_wait *) waits;
};

/* The set starts with no layers, and with a waiter that suits a paint task. */
struct tile_set *tile_set_new(void);
/* The pointer may be NULL. */
void tile_set_free(struct tile_set *set);
/* The set keeps a reference of its own. */
void tile_set_add(struct tile_set *set, struct order_queue *queue);

/* Returns whether the set has all the tiles for the window, and lets go of any others. */
bool tile_set_gather(struct tile_set *set, const struct season *season, struct window window,
                     struct fault *err);
/* Fails if one of its layers has nothing to show of a season that is not the present one. */
bool tile_set_check_past(const struct tile_set *set, struct db *db, const struct season *season);
/* Ends with a call of `arrived`, after which the waiter's fault says whether that failed. */
void tile_set_fetch(struct tile_set *set);
/* Lays the gathered tiles of one layer over the canvas, which may be larger than the window. */
void tile_set_draw(const struct tile_set *set, const char *layer, struct image canvas);
