/* Where WORLD_LAYER is generated, no save brings the chunks that walking players await. This thread
 * fetches them, and fetches again those in sight that are invalidated. */
#pragma once

#include "server/generator/order_queue.h"

/* The queue is borrowed, and must have a writer. */
struct walks *walks_start(struct order_queue *queue, struct fault *err);
/* Stop the generator first, so that no fetch is waited for. The pointer may be NULL. */
void walks_stop(struct walks *walks);
void walks_notice(struct walks *walks, const change_list *changes);
