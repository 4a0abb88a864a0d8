/* The patches of one run on their way to the writer. Parts are read side by side, but each waits
 * for its turn here, so that they are stored in their order. */
#pragma once

#include "core/sync/part_order.h"
#include "core/sync/patch_writer.h"

struct patch_queue *patch_queue_new(const struct run *run, const part_list *parts);
/* Waits until all is stored, frees the queue, and adds what changed to the report. */
bool patch_queue_finish(struct patch_queue *queue, struct sync_report *report, struct fault *err);

/* Ends the run. Nothing more is stored. */
void patch_queue_fail(struct patch_queue *queue, const struct fault *fault);
/* Fails once a write has failed or the run is being stopped. */
bool patch_queue_check_going(struct patch_queue *queue, struct fault *err);

/* This is where a patch comes from. */
struct patch_source {
    const struct part *part;
    size_t turn;
    double progress;  /* of the part, from 0 to 1 */
    int64_t outdated; /* the part's id if its fingerprints no longer describe the store, or 0 */
};

/* Waits for the turn and for room, and takes the write. */
void patch_queue_add(struct patch_queue *queue, struct patch_source from, struct patch_write write);
/* Between these two calls, no other part's reader is between them. */
void patch_queue_await_turn(struct patch_queue *queue, size_t turn);
void patch_queue_end_turn(struct patch_queue *queue, const struct part *part);
