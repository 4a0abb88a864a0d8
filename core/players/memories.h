/* A player knows a discoverable marker as they last saw it. Mostly that is the marker itself, and
 * holding the chunk under it is all the record there is. Only when it changes out of their sight do
 * they get a memory: a copy of the version that they saw, or a note that they saw none. The memory
 * goes when they look again. An explorer is the layer of a player's land on one floor. */
#pragma once

#include "core/players/sights.h"

/* Gives the layer whose land lies under the markers of a layer: its own floor, or WORLD_LAYER. */
struct name ground_of_markers(struct db *db, const struct season *season, const char *layer);
bool layer_holds_point(struct db *db, const struct season *season, const struct layer *layer,
                       double x, double y);

/* These two read the season's present or its moment. The second appends references to the copies.
 */
bool memory_exists(struct db *db, const struct season *season, const char *explorer,
                   const struct marker_facts *facts);
void memories_list(struct db *db, const struct season *season, const char *explorer,
                   marker_list *markers);
bool memories_exist(struct db *db, const struct season *season);

/* Tells those who see a marker's change, and gives memories to the others who hold its ground.
 * Either version may be NULL. */
void memories_follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                            struct marker *new);
void memories_refresh_in_sight(struct txn *txn, const struct season *season,
                               const struct sight *sight);
/* The layer has been shown the area again. Nothing happens unless it is a player's. */
void memories_refresh_in_area(struct txn *txn, const struct season *season, const char *layer,
                              struct area area);
/* Does that for the chunks that the transaction has rewritten for players who do not walk. */
void memories_follow_ground(struct txn *txn);
/* Takes the copies in the area from the explorer, at all times. */
void memories_erase(struct db *db, const struct season *season, const char *explorer,
                    struct area area);
