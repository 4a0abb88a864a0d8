/* A task that may draw generated layers. If their tiles are missing, it leaves its worker to
 * others, and runs again when they have arrived. */
#pragma once

#include "core/tiles/supply.h"
#include "core/tiles/workers.h"

struct paint_task {
    struct task task;
    struct workers *workers;
    struct supply *supply; /* The owner frees the supply, which may be NULL. */
    struct fault *err;
    /* `paint` may run several times, and fills `err` if it fails. */
    bool (*paint)(struct paint_task *task, const struct worker *worker);
    /* Any thread may call these two, and they must not block. */
    bool (*is_wanted)(struct paint_task *task);
    void (*finish)(struct paint_task *task, bool ok);
};

/* Serves as the `run` of the task. */
void paint_task_run(struct task *task, const struct worker *worker);
/* Queues the task again, or with a failure finishes it. */
void paint_task_resume(struct paint_task *task, const struct fault *failure);
