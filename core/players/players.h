/* The players of each game: their names and their allies. */
#pragma once

#include "core/layer/player.h"
#include "core/store/txn.h"

struct player {
    struct name game, id;
    char name[PLAYER_TITLE_MAX + 1]; /* their id if they have no other */
    text_list allies;                /* whom they name, which need not be mutual */
};

typedef LIST(struct player) player_list;

/* Lists a game's players by id, or with NULL those of all games. */
void players_list(struct db *db, const char *game, player_list *players);
void player_list_clear(player_list *players);
/* Gives a player without allies. One who is not known has their id for a name. */
struct player player_find(struct db *db, const char *game, const char *id);

/* What is NULL stays as it is. */
struct player_update {
    struct name id;
    const char *name;
    const text_list *allies, *file_allies;
};

void player_save(struct txn *txn, const char *game, const struct player_update *update);
/* Takes the allies from the files away from all but the players with these sorted ids. */
void players_forget_file_allies(struct txn *txn, const char *game, const text_list *ids);
