/* Creating maps, and switching, scaling and deleting their worlds. */
#pragma once

#include "core/store/txn.h"

/* Does nothing if the map is there. */
void map_create(struct txn *txn, const char *map);
/* Makes the world of that key current. Returns whether it had to be created, with `scale`. */
bool world_switch(struct txn *txn, const char *map, const char *content_key, double scale);
/* Fails if the world holds chunks at another scale. */
void world_set_scale(struct txn *txn, struct world *world, double scale);
/* Takes a world that is not current from its map. worlds_purge() then frees its space. */
void world_discard(struct txn *txn, const char *map, const char *content_key);
/* Deletes one batch of what discarded worlds held. Returns whether there may be more. */
bool worlds_purge(struct txn *txn);
