/* Pictures on demand: from the pool, or else from one render that all who ask share.
 *
 * A picture asked for after a change was published shows that change. Only when it cannot be
 * drawn, or not in time, does an older picture of the same season stand in, marked stale. */
#pragma once

#include "core/tiles/picture_key.h"
#include "core/tiles/supply.h"
#include "core/tiles/workers.h"

struct tiles_options {
    size_t pool_bytes;
    micros patience;
    /* Overviews have workers of their own, so that they never hold up tiles. */
    struct workers *tile_workers, *overview_workers;
    supply_opener *open_supply; /* Without it, every layer counts as stored. */
    void *supplier;             /* its context */
    struct picture *(*render)(struct painter *, const struct picture_spec *, struct fault *);
};

struct picture_ask {
    /* Any thread may call `answered`, which must not block. */
    void (*answered)(struct picture_ask *ask);
    /* This is optional. A worker asks it before drawing, under a lock, so it must not block.
     * It fills `err` if the answer is no. */
    bool (*is_wanted)(struct picture_ask *ask);
    uint64_t caller;         /* Callers take turns at generators. */
    struct picture *picture; /* The picture is a reference, or NULL. */
    struct fault *err;       /* The fault is filled if there is no picture. */
    bool is_stale;
    micros deadline;
    struct picture_ask *prev, *next;
};

struct tiles_counts {
    uint64_t hits, misses, renders, failures, stale_answers, evictions;
    size_t pool_bytes, pool_pictures;
};

struct tiles *tiles_new(struct tiles_options options);
/* Stop the workers first. */
void tiles_free(struct tiles *tiles);

/* The result is true if the ask is answered at once. If not, `answered` is called later. */
bool tiles_ask(struct tiles *tiles, const struct picture_spec *spec, struct picture_ask *ask);
/* Answers the asks whose deadline is at or before `now`. Call it a few times a second. */
void tiles_give_up(struct tiles *tiles, micros now);

/* These two keep a generator's tiles in the pool. The first gives a reference, or NULL. */
struct picture *tiles_find(struct tiles *tiles, const struct picture_key *key, bool *is_old);
void tiles_keep(struct tiles *tiles, const struct picture_key *key, struct picture *picture,
                bool is_old);
/* Drops the map's pictures, even as fallbacks. */
void tiles_forget_map(struct tiles *tiles, const char *map);

/* This function is a change_listener. */
void tiles_notice(void *context, const change_list *changes);
/* Counts the current pictures in the pool that these changes would make old. */
size_t tiles_count_touched(struct tiles *tiles, const change_list *changes);
struct tiles_counts tiles_count(struct tiles *tiles);
