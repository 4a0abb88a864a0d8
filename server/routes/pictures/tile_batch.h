/* Many tiles in one reply, which spares a page its round trips. They are asked for one after
 * another, so a batch takes one place in the queue, as a single tile does. */
#pragma once

#include "server/routes/pictures/pictures.h"

enum {
    BATCH_TILES_MAX = 64
};

/* This is a call's state. The route fills the first group. */
struct tile_batch {
    struct picture_spec spec; /* The route sets its scene. */
    struct tile_id tiles[BATCH_TILES_MAX];
    size_t count;
    struct view view;
    struct buffer location; /* Where the daemon has chosen the tiles, this text names them. */

    size_t done;
    struct buffer body, etags;
    char content_key[CONTENT_KEY_MAX + 1];
};

struct tile_batch *tile_batch_begin(struct call *call);
/* Replies with the tiles, of which there is at least one. */
call_step tile_batch_answer;
