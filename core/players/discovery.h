/* A discoverable marker shows to whoever reads the land of a player who has seen it, even if they
 * may not read the marker's own layer. memories.h says in which version. */
#pragma once

#include "core/store/txn.h"

typedef bool layer_filter(const void *context, const char *layer);

/* Explorers are the layers of explored land that pass a filter. They are looked up when first
 * needed. */
struct explorers {
    const struct season *season;
    layer_filter *includes_layer;
    const void *context;
    struct live_markers *live; /* With NULL, no marker with a ttl is discovered. */

    bool are_listed;
    layer_rows layers;
    /* These facts are of the layer of the marker that was last asked about. */
    struct name marker_layer, ground;
    bool has_landmarks;
};

bool explorers_exist(struct db *db, struct explorers *explorers);
/* Tells whether they know the marker as it is at the season's time. */
bool explorers_have_found(struct db *db, struct explorers *explorers,
                          const struct marker_facts *facts);
/* Appends references to the other versions that they remember, one for each marker. */
void explorers_recall(struct db *db, struct explorers *explorers, marker_list *markers);
/* Gives a reference to whichever version they know, or NULL. */
struct marker *explorers_find(struct db *db, struct explorers *explorers, const char *layer,
                              const char *id);
void explorers_clear(struct explorers *explorers);

/* Announces the markers on the ground that the transaction has given to explorers. The pyramid must
 * have been flushed. */
void discoveries_follow_ground(struct txn *txn);
