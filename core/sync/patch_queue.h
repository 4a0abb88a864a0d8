/* The patches of one run on their way to the writer. Parts are read side by side, but each waits
 * for its turn here, so that they are stored in their order. */
#pragma once

#include "core/sync/patch_writer.h"

struct patch_queue *patch_queue_new(const struct run *run, size_t parts);
/* Waits until all is stored, frees the queue, and adds the chunks that changed to `changed`. */
bool patch_queue_finish(struct patch_queue *queue, int64_t *changed, struct fault *err);

/* Fails once a write has failed or the run is being stopped. */
bool patch_queue_check_going(struct patch_queue *queue, struct fault *err);
/* Waits for the turn and for room, and takes the write. `outdated` is the id of a part whose
 * fingerprints no longer describe what is stored, or 0. `progress` is that part's, from 0 to 1. */
void patch_queue_add(struct patch_queue *queue, size_t turn, struct patch_write write,
                     int64_t outdated, double progress);
/* Between these two calls, no other part's reader is between them. */
void patch_queue_await_turn(struct patch_queue *queue, size_t turn);
void patch_queue_end_turn(struct patch_queue *queue);
