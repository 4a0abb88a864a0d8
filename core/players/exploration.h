/* Walking uncovers a player's land: it copies each chunk that is in sight, and keeps those current
 * while they are. A chunk that the game has not saved yet is awaited, for as long as a game may
 * take to save it. */
#pragma once

#include "core/image/image.h"
#include "core/players/sights.h"

/* Sets up the writing connection. */
void exploration_prepare(struct db *db);

/* Moves a player's sight, or with a zeroed one ends it. Nothing is uncovered on the way, so a
 * teleport leaves no trail. */
void exploration_move(struct txn *txn, const struct season *season, const char *player,
                      const struct sight *sight);
/* Call it when a layer has lost land. If it is a player's, it awaits nothing any more, and their
 * next position uncovers all that they see. */
void exploration_restart(struct txn *txn, const struct season *season, const char *layer);

/* Passes the transaction's changes of land on to the players who see or await them. The pyramid
 * must have been flushed. */
void exploration_catch_up(struct txn *txn);

/* These three bring the chunks of a WORLD_LAYER that is not stored, all of which are awaited.
 * The first finds the next level-0 tile with awaited chunks. `after` starts at 0, and moves on. */
bool exploration_next_tile(struct db *db, const struct season *season, page_key *after,
                           struct tile_id *tile);
/* The image is a whole tile without its border. Nothing in it is awaited afterwards. */
void exploration_deliver(struct txn *txn, const struct season *season, struct image tile);
/* Makes the players await the chunks of the area that they see now. */
void exploration_await_again(struct txn *txn, const struct season *season, struct area area);
