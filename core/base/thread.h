#pragma once

#include "core/base/clock.h"

#include <pthread.h>
#include <stddef.h>

enum {
    PARALLEL_MAX = 16
};

/* Ends the process if the system gives no thread. */
pthread_t thread_start(const char *name, void *(*run)(void *), void *argument);

/* A condition whose deadlines are on clock_now()'s clock. */
void condition_init(pthread_cond_t *condition);
void condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, micros deadline);

/* The cores that this process may use, at most PARALLEL_MAX. */
int core_count(void);

/* Calls `run` for each item, sharing them among the cores when each gets at least `grain`.
 * Calls that run at the same time have different `lane`s, all below PARALLEL_MAX. */
void parallel_for(size_t count, size_t grain, void (*run)(void *context, size_t item, int lane),
                  void *context);
