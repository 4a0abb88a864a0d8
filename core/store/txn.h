/* The writer's open transaction, as its jobs see it. Jobs fail through `db`. */
#pragma once

#include "core/store/change.h"

struct txn {
    struct db *db;
    struct pyramid *pyramid;
    struct live_markers *live_markers;
    change_list changes; /* published once committed */
};

/* Takes the change's marker. */
static inline void txn_record(struct txn *txn, struct change change)
{
    *list_add(&txn->changes) = change;
}
