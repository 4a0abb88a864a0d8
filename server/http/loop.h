/* The main thread's event loop. All of HTTP runs on it, so none of that needs a lock.
 * Other threads post messages to it. Nothing on it may block. */
#pragma once

#include "core/base/clock.h"

#include <stdbool.h>

struct loop_message {
    void (*handle)(struct loop_message *message);
    struct loop_message *prev, *next;
};

struct loop *loop_new(void);
void loop_free(struct loop *loop);

/* Any thread may post. The loop handles messages in the order of posting. */
void loop_post(struct loop *loop, struct loop_message *message);

/* A negative descriptor is passed over. */
struct loop_watch {
    int descriptor;
    void (*ready)(struct loop_watch *watch); /* may be NULL, to only end the wait */
};

void loop_watch(struct loop *loop, struct loop_watch *watch);
/* Waits until something happens or the deadline comes, and deals with it. */
void loop_turn(struct loop *loop, micros deadline);
