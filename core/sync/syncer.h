/* The thread that keeps one map in step with its sources, and tries again when one fails. */
#pragma once

#include "core/sync/sync.h"

/* What syncer_describe() may say. Ends with NULL. */
extern const char *const source_states[];

/* A request to read an area again, whatever the stamps say. */
struct reread {
    struct extent area;
    const struct layer_list *counted;
    bool is_confined;                    /* to those layers */
    void (*done)(struct reread *reread); /* on any thread */
    int64_t changed;
    text_list errors; /* the asker's to clear */
    struct fault fault;
    struct reread *prev, *next;
};

/* Without `watches`, it reads the sources once, and then only when asked. */
struct syncer *syncer_new(struct store *store, const char *map, const source_list *sources,
                          bool watches, struct fault *err);
/* A new syncer takes requests, but reads nothing until this is called. Later calls do nothing. */
void syncer_begin(struct syncer *syncer);
/* Cuts a pass short, and fails the rereads that wait. Later ones fail at once. */
void syncer_stop(struct syncer *syncer);
void syncer_free(struct syncer *syncer);

const char *syncer_map(const struct syncer *syncer);
bool syncer_follows(const struct syncer *syncer, const source_list *sources, bool watches);

void syncer_reread(struct syncer *syncer, struct reread *reread);
/* Asks for a pass now. With `is_new_world`, the sources count as unread until it is done. */
void syncer_wake(struct syncer *syncer, bool is_new_world);
/* Whether every source has been read once. */
bool syncer_is_ready(struct syncer *syncer);
/* A list of {"path", "layer", "kind", "fills", "state", "error"}. */
json_t *syncer_describe(struct syncer *syncer);
