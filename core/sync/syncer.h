/* The thread that keeps one map in step with its sources, and tries again when one fails. */
#pragma once

#include "core/sync/sync.h"

/* What follower_describe() may say. Ends with NULL. */
extern const char *const source_states[];

/* A request to read an area again, whatever the stamps say. */
struct reread {
    struct extent area;
    const struct layer_list *counted;
    bool is_confined;                    /* to those layers */
    void (*done)(struct reread *reread); /* on any thread */
    int64_t changed;
    text_list problems; /* the asker's to clear */
    struct fault fault;
    struct reread *prev, *next;
};

/* Without `watches`, it reads the sources once, and then only when asked. */
struct follower *follower_start(struct store *store, const char *map, const source_list *sources,
                                bool watches, struct fault *err);
/* Cuts a pass short, and fails the rereads that wait. Later ones fail at once. */
void follower_stop(struct follower *follower);
void follower_free(struct follower *follower);

const char *follower_map(const struct follower *follower);
bool follower_follows(const struct follower *follower, const source_list *sources, bool watches);

void follower_reread(struct follower *follower, struct reread *reread);
/* Asks for a pass now. With `is_new_world`, the sources count as unread until it is done. */
void follower_wake(struct follower *follower, bool is_new_world);
/* Whether every source has been read once. */
bool follower_is_ready(struct follower *follower);
/* A list of {"path", "layer", "kind", "fills", "state", "error"}. */
json_t *follower_describe(struct follower *follower);
