/* Removing all that the store has of a player, from every season and moment of their game. */
#pragma once

#include "core/players/players.h"

struct belongings {
    int64_t layers, chunks, markers, tokens;
};

/* The chunks and markers are those of each season's present. */
struct belongings player_count_belongings(struct db *db, const struct game *game, const char *id);

/* Takes their name, position, alliances and tokens, and appends the ids of those tokens. */
void forgetting_begin(struct txn *txn, const struct game *game, const char *id, text_list *tokens);
/* Deletes a batch of what their layers hold. Returns whether there may be more. */
bool forgetting_step(struct txn *txn, const struct game *game, const char *id);
