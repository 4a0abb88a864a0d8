#include "core/base/thread.h"

#include <string.h>

/* Nothing here recurses deeply; the default 8 MiB would only use up address space. */
enum {
    STACK_BYTES = 1 << 20
};

bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument,
                  struct fault *err)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int error = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    if (error)
        return fail(
            err, FAULT_SYSTEM,
            "cannot start the \"%s\" thread: %s; raise the limit on processes (a container's "
            "pids limit, systemd's TasksMax, ulimit -u) or on memory",
            name, strerror(error));
    pthread_setname_np(*thread, name);
    return true;
}

void condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, micros deadline)
{
    struct timespec until = micros_to_timespec(deadline);
    pthread_cond_timedwait(condition, lock, &until);
}
