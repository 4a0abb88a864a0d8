/* Two players are allies while each names the other. An alliance belongs to a season of the game's
 * first map, and opens nothing from before it began. */
#pragma once

#include "core/store/txn.h"

/* A player has a list from each owner, and no owner changes another's. The store has the numbers.
 */
enum list_owner {
    OWNED_BY_FILE,
    OWNED_BY_PUSH,
    OWNED_BY_PLAYER
};

struct ally_list {
    enum list_owner owner;
    const text_list *ids;
    int64_t part; /* of a source, for a list from a file */
};

/* Replaces one of a player's lists. */
void allies_name(struct txn *txn, int64_t season, const char *player, struct ally_list list);
/* Empties the lists from a file, but for those of the players with these sorted ids. */
void allies_drop_file(struct txn *txn, int64_t part, const text_list *kept);
/* Takes the player out of every list of the season, and empties their own. */
void allies_forget(struct txn *txn, int64_t season, const char *player);

/* These three append sorted ids. The last gives those who name the player in a list of their own,
 * and are no allies yet. */
void allies_list_named(struct db *db, int64_t season, const char *player, enum list_owner owner,
                       text_list *ids);
void allies_list_mutual(struct db *db, int64_t season, const char *player, text_list *ids);
void allies_list_inviting(struct db *db, int64_t season, const char *player, text_list *ids);

/* Appends a CHANGE_ALLIES for each player of any season who has allies. */
void alliances_load(struct db *db, change_list *changes);
