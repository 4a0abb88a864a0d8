/* Creating maps, and starting, switching, scaling and deleting their worlds. */
#pragma once

#include "core/store/txn.h"

/* The rules say how a new world follows the one that the sources filled so far, which is archived.
 */
struct season_rules {
    double scale;       /* A scale of 0 stands for 1. */
    bool keeps_history; /* The old world then gets a last moment. */
    /* Clients' markers carry over in the layers that match these patterns. */
    text_list keep_markers;
};

/* Does nothing if the map is there. */
void map_create(struct txn *txn, const char *map);
/* Creates a world under a key that is free, and makes it the current and the followed one.
 * Returns how many markers it carried over. */
int64_t world_start(struct txn *txn, const char *map, const char *content_key,
                    const struct season_rules *rules);
/* Makes a world its map's current one. */
void world_show(struct txn *txn, struct world *world);
/* Makes a world the one that its map's sources fill, and archives the others. */
void world_follow(struct txn *txn, struct world *world, bool keeps_history);
/* Gives `wanted` if that key is free, and otherwise the first free one of wanted-2, wanted-3... */
void world_free_key(struct db *db, const char *map, const char *wanted,
                    char key[CONTENT_KEY_MAX + 1]);
void world_rename(struct txn *txn, const struct world *world, const char *content_key);
/* Fails if the world holds chunks at another scale. */
void world_set_scale(struct txn *txn, struct world *world, double scale);
/* Takes a world that is not current from its map. worlds_purge() then frees its space. */
void world_discard(struct txn *txn, const char *map, const char *content_key);
/* Deletes at most `limit` rows of what discarded worlds held, once their moments have been purged.
 * Returns whether there may be more. */
bool worlds_purge(struct txn *txn, int limit);
