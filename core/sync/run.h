/* The state of one sync_run(), shared by its steps. */
#pragma once

#include "core/store/sources/records.h"
#include "core/sync/sync.h"

struct pass {
    const struct sync *sync;
    struct sync_report *report;
    struct world world;
    struct source_record record;
    part_records known;
    struct survey survey;
};

/* Fails the transaction unless the pass's world is still the one to fill. */
static inline bool pass_find_world(const struct pass *pass, struct txn *txn, struct world *world)
{
    return world_newest(txn->db, pass->sync->map.text, world) &&
           (world->id == pass->world.id ||
            db_fail(txn->db, FAULT_CONFLICT, "the map went on to another world meanwhile"));
}

static inline bool pass_is_stopping(const struct pass *pass)
{
    return pass->sync->stopping && *pass->sync->stopping;
}

/* The whole chunks that it reads. */
static inline struct area pass_area(const struct pass *pass)
{
    struct extent extent = pass->sync->forced ? *pass->sync->forced : EXTENT_EVERYWHERE;
    return area_align(extent_to_area(extent, pass->world.scale), CHUNK_SHIFT);
}

static inline bool pass_counts(const struct pass *pass, const struct world *world,
                               const char *layer)
{
    return !pass->sync->counted ||
           (world->is_current && layer_list_has(pass->sync->counted, layer));
}
