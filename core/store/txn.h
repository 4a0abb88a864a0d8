/* The writer's open transaction, as its jobs see it. Jobs fail through `db`. */
#pragma once

#include "core/store/change.h"

struct txn {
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
