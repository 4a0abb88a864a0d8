/* The writer's open transaction, as its jobs see it. Jobs fail through `db`. */
#pragma once

#include "core/store/change.h"

struct txn;

/* The store knows layers, pages and markers. Its opener says what else a write brings about. */
struct write_rules {
    void (*prepare)(struct db *db); /* The writing connection has been opened. */
    /* Records the changes that listeners are to hear of. `old` is NULL for a new marker, and `new`
     * for one that has been removed. */
    void (*marker_changed)(struct txn *txn, const struct season *season, struct marker *old,
                           struct marker *new);
    /* The layer's row is still there. */
    void (*layer_deleted)(struct txn *txn, const struct season *season, const char *layer);
    void (*finish)(struct txn *txn); /* The jobs are done, and the pyramid is flushed. */
};

struct txn {
    const struct write_rules *rules;
    struct db *db;
    struct pyramid *pyramid;
    struct live_markers *live_markers;
    change_list changes; /* The changes are published once they are committed. */
    /* The disk is full, and only the store's reserve is left to work in. */
    bool is_short_of_space;
    /* A job sets this flag so that the disk gets the space back at once. */
    bool shrinks_file;
};

/* Takes the change's marker. */
static inline void txn_record(struct txn *txn, struct change change)
{
    *list_add(&txn->changes) = change;
}

/* Those who listen to the map are told, whichever of its seasons the change is in. */
static inline void txn_record_history(struct txn *txn, const struct season *season)
{
    txn_record(txn, (struct change){CHANGE_HISTORY,
                                    .season = {season->id, season->map, .is_current = true}});
}
