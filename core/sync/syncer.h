/* The thread that keeps one map in step with its sources, and tries again when one fails. */
#pragma once

#include "core/sync/status.h"

/* A reread asks for an area to be read again. It is served in slices, between which following goes
 * on. */
struct reread {
    struct reread_scope scope;
    const void *asker; /* An asker other than NULL may have only a few rereads waiting. */
    void (*done)(struct reread *reread); /* Any thread may call `done`. */
    int64_t changed;
    text_list errors; /* The asker clears the errors. */
    struct fault fault;
    /* Only the syncer uses the fields below. */
    size_t source;
    text_list parts_done;
    struct reread *prev, *next;
};

/* The syncer keeps a copy of the plan. */
struct syncer *syncer_new(struct store *store, const char *map, const struct sync_plan *plan,
                          struct fault *err);
/* A new syncer takes requests, but reads nothing until this is called. Later calls do nothing. */
void syncer_begin(struct syncer *syncer);
/* Cuts a run short, and fails the rereads that wait. Later ones fail at once. */
void syncer_stop(struct syncer *syncer);
void syncer_free(struct syncer *syncer);

const char *syncer_map(const struct syncer *syncer);
bool syncer_follows(const struct syncer *syncer, const struct sync_plan *plan);

void syncer_reread(struct syncer *syncer, struct reread *reread);
/* Asks for a run now. With `follows_another_world`, the sources count as unread until it is done.
 */
void syncer_wake(struct syncer *syncer, bool follows_another_season);
/* Tells whether every source has been read once. */
bool syncer_is_ready(struct syncer *syncer);
/* Tells whether the map showed an archived world at the last run. */
bool syncer_shows_archive(struct syncer *syncer);
/* Gives each source's status, whatever world the map shows. */
status_list syncer_statuses(struct syncer *syncer);
