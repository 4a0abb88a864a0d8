/* The event loop runs on the main thread. All of HTTP runs on it, so none of that needs a lock.
 * Other threads post messages to the loop, and nothing on it may block. */
#pragma once

#include "core/base/clock.h"
#include "core/base/fault.h"

struct loop_message {
    void (*handle)(struct loop_message *message);
    struct loop_message *prev, *next;
};

struct loop *loop_new(struct fault *err);
void loop_free(struct loop *loop);

/* Any thread may post. The loop handles messages in the order of posting. */
void loop_post(struct loop *loop, struct loop_message *message);

struct loop_watch {
    int descriptor;
    void (*ready)(struct loop_watch *watch); /* With NULL, the wait just ends. */
};

/* Fails with errno's cause if the descriptor is negative, so call it straight after creating the
 * descriptor. `purpose` completes "cannot create a descriptor for". */
bool loop_watch(struct loop *loop, struct loop_watch *watch, const char *purpose,
                struct fault *err);
/* Waits until something happens or the deadline comes, and deals with it. */
void loop_turn(struct loop *loop, micros deadline);
