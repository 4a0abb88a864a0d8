/* Core without the daemon: a store with the map "main", and tiles whose renders a test can hold
 * or fail. A test has at most one rig. */
#pragma once

#include "core/store/store.h"
#include "core/tiles/tiles.h"
#include "tests/support/pictures.h"

#include <semaphore.h>

#define RIG_MAP "main"

/* What is left 0 is ample. */
struct rig_options {
    int workers;
    size_t queue_limit, pool_bytes;
};

struct rig {
    struct store *store;
    struct workers *tile_workers, *overview_workers;
    struct tiles *tiles;
};

/* A request for a picture, and in time its answer. */
struct pending {
    struct picture_ask ask;
    struct fault err;
    bool was_immediate;
    sem_t answered;
};

struct rig *rig_start(struct rig_options options);
/* To the current world. It returns once that is committed and published. */
void rig_write(struct rig *rig, const char *layer, struct chunks chunks);
void rig_switch_season(struct rig *rig, const char *content_key);

/* Of the layer "world". */
struct picture_spec tile_spec(int level, int32_t x, int32_t y);
struct pending *ask_for(struct rig *rig, struct picture_spec spec);
struct pending *await_answer(struct pending *pending);
/* Expects a picture, be it stale or not. */
struct image await_image(struct pending *pending);

/* A held render has read the store and drawn its picture, but not yet handed it in. */
void hold_renders(void);
void await_held_render(void);
void release_renders(void);
void fail_renders(bool failing);
/* The window of the nth render to start, from 0. */
struct window rendered(size_t nth);
