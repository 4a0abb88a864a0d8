/* Walking uncovers a player's layer: it copies from WORLD_LAYER each chunk whose middle is in
 * sight, and keeps those current while they are. A chunk that the game has not saved yet is
 * awaited, and copied when it arrives, wherever the player is by then. */
#pragma once

#include "core/base/clock.h"
#include "core/image/image.h"
#include "core/store/pages/page_key.h"
#include "core/store/txn.h"

enum {
    SIGHT_RADIUS_DEFAULT = 128,
    SIGHT_RADIUS_MAX = 1024
};

/* What a player sees, in pixels. */
struct sight {
    double x, y, radius;
};

/* Gives the radius in pixels for a map's setting in world units, where less than 0 is the default.
 */
static inline double sight_radius(double explore_radius, double scale)
{
    return explore_radius < 0 ? SIGHT_RADIUS_DEFAULT
                              : __builtin_fmin(explore_radius / scale, SIGHT_RADIUS_MAX);
}

/* Sets up the writing connection. */
void exploration_prepare(struct db *db);

/* Moves the sight of the player whose layer it is, until a time on clock_now()'s clock. Nothing is
 * uncovered on the way, so a teleport leaves no trail. */
void exploration_move(struct txn *txn, const struct season *season, const char *layer,
                      struct sight sight, micros until);
void exploration_end(struct txn *txn, const struct season *season, const char *layer);
/* Also forgets the chunks that the layer awaits. */
void exploration_forget(struct txn *txn, const struct season *season, const char *layer);

/* Passes the transaction's changes of WORLD_LAYER on to the players who see or await them. The
 * pyramid must have been flushed. */
void exploration_catch_up(struct txn *txn);

/* These three bring the chunks of a WORLD_LAYER that is not stored, all of which are awaited.
 * The first finds the next level-0 tile with awaited chunks. `after` starts at 0, and moves on. */
bool exploration_next_tile(struct db *db, const struct season *season, page_key *after,
                           struct tile_id *tile);
/* The image is a whole tile without its border. Nothing in it is awaited afterwards. */
void exploration_deliver(struct txn *txn, const struct season *season, struct image tile);
/* Makes the players await the chunks of the area that they see now. */
void exploration_await_again(struct txn *txn, const struct season *season, struct area area);
