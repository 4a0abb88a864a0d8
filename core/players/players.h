/* The players of each game: their names and their choices. A game is named by its first map. */
#pragma once

#include "core/layer/player.h"
#include "core/store/txn.h"

/* One of the maps that share players. */
struct game_map {
    struct name id;
    double explore_radius; /* in world units; 0 uncovers nothing, and less than 0 is the default */
    bool has_sources;      /* so its players are in the season that those fill */
};

struct game {
    struct name id;
    LIST(struct game_map) maps;
};

/* Finds the season that a map's players are in. An archived one stays as it was left. */
bool game_map_season(struct db *db, const struct game_map *map, struct season *season);
/* Does the same for the game's first map, whose seasons hold the alliances. */
bool game_season(struct db *db, const struct game *game, struct season *season);
/* Records whose players a map has, for the writes that know only the map. */
void game_adopt_map(struct txn *txn, const char *game, const char *map);
struct name game_of_map(struct db *db, const char *map);

/* A player is hidden while either says so. */
enum hider {
    HIDDEN_BY_CHOICE = 1, /* theirs or the operator's */
    HIDDEN_BY_GAME = 2,
};

struct player {
    struct name id;
    char name[PLAYER_TITLE_MAX + 1]; /* their id if they have no other */
    bool is_known, is_hidden, shares_land;
};

typedef LIST(struct player) player_list;

/* The list is sorted by id, and the caller frees its items. */
void players_list(struct db *db, const char *game, player_list *players);
/* One who is not known has their id for a name. */
struct player player_find(struct db *db, const char *game, const char *id);
/* Counts the players of that name, in any letter case, and gives the id of one of them. */
int players_named(struct db *db, const char *game, const char *name, struct name *id);

/* Makes the player known, also one who was forgotten. A name of NULL keeps theirs. */
void player_save(struct txn *txn, const char *game, const char *id, const char *name);
/* These two are for a known player. `hiders` are bits of enum hider. */
void player_save_hidden(struct txn *txn, const char *game, const char *id, unsigned hiders,
                        bool is_hidden);
void player_save_sharing(struct txn *txn, const char *game, const char *id, bool shares_land);

/* Deletes the player's row, and keeps hashes by which the game's files can be told to be old.
 * `last_seen` is their marker from those files, or NULL. */
void player_mark_forgotten(struct txn *txn, const char *game, const char *id,
                           const struct marker *last_seen);
/* Keeps a hash of a name that the forgotten player had, until they or another of that name play. */
void player_mark_name_forgotten(struct txn *txn, const char *game, const char *id,
                                const char *name);
bool player_name_is_forgotten(struct db *db, const char *game, const char *name);
bool players_have_forgotten(struct db *db, const char *game);
/* With a `last_seen` marker, a player who has moved since does not count as forgotten. */
bool player_is_forgotten(struct db *db, const char *game, const char *id,
                         const struct marker *last_seen);
