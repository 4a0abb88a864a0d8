/* A discoverable marker shows to whoever reads a player's layer that holds the chunk under it, even
 * if they may not read the marker's own layer. Nothing records that: it follows from the pages, so
 * it holds for the past too. */
#pragma once

#include "core/store/txn.h"

typedef bool layer_filter(const void *context, const char *layer);

/* Explorers are the players' layers that pass a filter. They are looked up when first needed. */
struct explorers {
    const struct season *season;
    layer_filter *includes_layer;
    const void *context;
    bool are_listed;
    layer_rows layers;
};

bool explorers_have_found(struct db *db, struct explorers *explorers,
                          const struct marker_facts *facts);
void explorers_clear(struct explorers *explorers);

/* Tells those who have discovered a marker of its change. Either version may be NULL. */
void discoveries_follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                               struct marker *new);
/* Announces the markers on the ground that the transaction has given to players. The pyramid must
 * have been flushed. */
void discoveries_follow_ground(struct txn *txn);
