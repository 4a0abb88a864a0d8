/* What the steps of one sync_run() know. Those that read parts or write patches only read it. */
#pragma once

#include "core/store/sources/records.h"
#include "core/sync/sync.h"

struct run {
    const struct sync *sync;
    /* The sync's source is copied here, with the path where its links lead now. */
    struct source source;
    const struct source_kind *kind;
    struct season season; /* The id is 0 if the map follows none. */
    struct source_record record;
    char *warning;     /* The warning is the one that the store has for the source, or NULL. */
    struct name style; /* The style is the one that the store has for the layer, or "". */
    part_records known;
    struct survey survey;
    struct identity identity;    /* It is taken after the survey, so no part is newer. */
    struct fault identity_fault; /* It says why the identity is empty, if a file is at fault. */
    micros began;
};

/* Locates the source, loads its records and surveys it. The run must be closed even if it fails. */
bool run_open(struct run *run, const struct sync *sync, struct fault *err);
bool run_survey(struct run *run, struct fault *err);
void run_close(struct run *run);

/* Fails the transaction unless the run's season is still the one to fill. */
bool run_find_season(const struct run *run, struct txn *txn, struct season *season);
/* Also fails it if the operator or another map's run has given the source another standing. */
bool run_check_record(const struct run *run, struct txn *txn);
/* Checks that, saves the record, and gives its id. */
int64_t run_save_record(const struct run *run, struct txn *txn, const struct source_record *record);
/* Gives the run's record with the identity that the source has now. */
struct source_record run_identified_record(const struct run *run);
/* Tells whether the source still holds the world that was surveyed. Any thread may call it. */
bool run_has_same_world(const struct run *run);
/* Gives when the part was saved, in seconds since 1970, or 0. Any thread may call it. */
int64_t run_saved_at(const struct run *run, const struct part *part);
/* Gives a stamp of the options that decide which land is drawn. */
int64_t run_options_stamp(const struct run *run);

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

/* A part without a layer has markers only. */
static inline bool part_is_land(const struct part *part)
{
    return part->layer.text[0];
}
