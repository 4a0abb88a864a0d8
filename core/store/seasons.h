/* Creating maps, and starting, switching, scaling and deleting their seasons. */
#pragma once

#include "core/store/txn.h"

/* The rules say how a new season follows the one that the sources filled so far, which is archived.
 */
struct season_rules {
    double scale;       /* A scale of 0 stands for 1. */
    bool keeps_history; /* The old season then gets a last moment. */
    /* Clients' markers carry over in the layers that match these patterns. */
    text_list keep_markers;
};

/* Does nothing if the map is there. */
void map_create(struct txn *txn, const char *map);
/* Creates a season under a key that is free, and makes it the current and the followed one.
 * Returns how many markers it carried over. */
int64_t season_start(struct txn *txn, const char *map, const char *content_key,
                     const struct season_rules *rules);
/* Makes a season its map's current one. */
void season_show(struct txn *txn, struct season *season);
/* Makes a season the one that its map's sources fill, and archives the others. Whichever world
 * they hold then is taken for this season's. */
void season_follow(struct txn *txn, struct season *season, bool keeps_history);
/* Finds the season that the map's sources filled before this one, unless it has been deleted. */
bool season_previous(struct db *db, const struct season *season, struct season *previous);
/* Archives the followed season, and follows and shows the previous one, if there is one. */
bool season_undo(struct txn *txn, const struct season *season, bool keeps_history,
                 struct season *previous);
/* Gives `wanted` if that key is free, and otherwise the first free one of wanted-2, wanted-3... */
void season_free_key(struct db *db, const char *map, const char *wanted,
                     char key[CONTENT_KEY_MAX + 1]);
void season_rename(struct txn *txn, const struct season *season, const char *content_key);
/* Fails if the season holds chunks at another scale. */
void season_set_scale(struct txn *txn, struct season *season, double scale);
/* Takes a season that is not current from its map. seasons_purge() then frees its space. */
void season_discard(struct txn *txn, const char *map, const char *content_key);
/* Deletes at most `limit` rows of what discarded seasons held, once their moments have been purged.
 * Returns whether there may be more. */
bool seasons_purge(struct txn *txn, int limit);
