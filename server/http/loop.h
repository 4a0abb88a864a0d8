/* The main thread's event loop. All of HTTP runs on it, so none of that needs a lock.
 * Other threads reach it by letter. Nothing on it may block. */
#pragma once

#include "core/base/clock.h"

#include <stdbool.h>

struct letter {
    void (*open)(struct letter *letter);
    struct letter *prev, *next;
};

struct loop *loop_new(void);
void loop_free(struct loop *loop);

/* For any thread. The letter is opened on the loop, in the order of posting. */
void loop_post(struct loop *loop, struct letter *letter);

/* A negative descriptor is passed over. */
struct loop_watch {
    int descriptor;
    void (*ready)(struct loop_watch *watch); /* may be NULL, to only end the wait */
};

void loop_watch(struct loop *loop, struct loop_watch *watch);
/* Waits until something happens or the deadline comes, and deals with it. */
void loop_turn(struct loop *loop, micros deadline);
