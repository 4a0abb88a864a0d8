/* Walking uncovers a player's layer: it copies from WORLD_LAYER each chunk whose middle is in
 * sight, and keeps those current while they are. A chunk that the game has not saved yet is
 * awaited, and copied when it arrives, wherever the player is by then. */
#pragma once

#include "core/base/clock.h"
#include "core/store/txn.h"

enum {
    SIGHT_RADIUS_MAX = 1024
};

/* What a player sees, in pixels. */
struct sight {
    double x, y, radius;
};

/* Sets up the writing connection. */
void exploration_prepare(struct db *db);

/* Moves the sight of the player whose layer it is, until a time on clock_now()'s clock. Nothing is
 * uncovered on the way, so a teleport leaves no trail. */
void exploration_move(struct txn *txn, const struct world *world, const char *layer,
                      struct sight sight, micros until);
void exploration_end(struct txn *txn, const struct world *world, const char *layer);
/* Also forgets the chunks that the layer awaits. */
void exploration_forget(struct txn *txn, const struct world *world, const char *layer);

/* Passes the transaction's changes of WORLD_LAYER on to the players who see or await them. The
 * pyramid must have been flushed. */
void exploration_catch_up(struct txn *txn);
