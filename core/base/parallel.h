/* A parallel loop shares its items among the calling thread and helpers from one thread pool. */
#pragma once

#include <stddef.h>

enum {
    PARALLEL_MAX = 16
};

/* Counts the cores that this process may use, up to PARALLEL_MAX. */
int core_count(void);

/* Calls `run` for each item, sharing the items among the cores when each gets at least `grain`.
 * Calls that run at the same time have different `lane`s, all below PARALLEL_MAX.
 *
 * Items begin in their order, so one may wait for an earlier one, and loops may nest. The loop
 * cannot fail: when the system gives no helper, the caller runs every item itself. */
void parallel_for(size_t count, size_t grain, void (*run)(void *context, size_t item, int lane),
                  void *context);
