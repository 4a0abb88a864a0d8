/* Workers are threads that each own a reader and a painter, and take tasks from one bounded
 * queue. */
#pragma once

#include "core/base/clock.h"
#include "core/tiles/painter.h"

/* A tiny task that is due at this time gets through even when the queue is full. */
#define TASK_URGENT INT64_MIN

/* A worker lends these to the task that it runs. */
struct worker {
    struct reader *reader;
    struct painter *painter;
};

struct task {
    void (*run)(struct task *task, const struct worker *worker);
    /* The task that is due earliest goes first, so a task can yield to others but never starves. */
    micros due;
    struct task *prev, *next;
};

struct workers *workers_start(const char *name, int count, size_t queue_limit,
                              const char *store_path, struct fault *err);
/* Runs what is queued first. */
void workers_stop(struct workers *workers);

/* Fails if the queue is full. */
bool workers_submit(struct workers *workers, struct task *task, struct fault *err);
size_t workers_queued(struct workers *workers);
