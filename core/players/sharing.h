/* A player who shares their land has it in their shared layers too, under the same names of pages,
 * so that it takes no space of its own. */
#pragma once

#include "core/players/players.h"

/* Copies all of the player's land on the game's maps, or takes the copy away. */
void sharing_set(struct txn *txn, const struct game *game, const char *player, bool shares_land);
/* Passes on the transaction's changes of the land of those who share it. The pyramid must have been
 * flushed. */
void sharing_follow_ground(struct txn *txn);

/* Appends the names of a player's layers in a season, those that only moments still show too. */
void player_list_layers(struct db *db, int64_t season, const char *player, name_list *layers);
