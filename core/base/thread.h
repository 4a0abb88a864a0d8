/* These functions start threads and let them wait. */
#pragma once

#include "core/base/clock.h"
#include "core/base/fault.h"

#include <pthread.h>

bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument,
                  struct fault *err);

/* The condition's deadlines are on clock_now()'s clock. */
void condition_init(pthread_cond_t *condition);
void condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, micros deadline);
