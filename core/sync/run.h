/* What the steps of one sync_run() know. They only read it, and give their results to the report.
 */
#pragma once

#include "core/store/sources/records.h"
#include "core/sync/sync.h"

struct run {
    const struct sync *sync;
    /* The sync's source is copied here, with the path where its links lead now. */
    struct source source;
    const struct source_kind *kind;
    struct season season;
    struct source_record record;
    char *warning;     /* The warning is the one that the store has for the source, or NULL. */
    struct name style; /* The style is the one that the store has for the layer, or "". */
    part_records known;
    struct survey survey;
    micros began;
};

/* Fails the transaction unless the run's world is still the one to fill. */
static inline bool run_find_season(const struct run *run, struct txn *txn, struct season *season)
{
    return (season_followed(txn->db, run->sync->map.text, season) &&
            season->id == run->season.id) ||
           db_fail(txn->db, FAULT_CONFLICT, "the map went on to another world meanwhile");
}

static inline bool run_check_going(const struct run *run, struct fault *err)
{
    return !run->sync->stopping || !*run->sync->stopping ||
           fail(err, FAULT_BUSY, "chunkmap is stopping");
}

/* Gives the whole chunks that the run reads. */
static inline struct area run_area(const struct run *run)
{
    struct extent extent = run->sync->reread ? run->sync->reread->area : EXTENT_EVERYWHERE;
    return area_align(extent_to_area(extent, run->season.scale), CHUNK_SHIFT);
}

static inline bool run_counts(const struct run *run, const struct season *season, const char *layer)
{
    const struct reread_scope *reread = run->sync->reread;
    return !reread || (season->is_current && layer_list_has(reread->layers, layer));
}
