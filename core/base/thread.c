#include "core/base/thread.h"

#include "core/base/log.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

/* Nothing here recurses deeply; the default 8 MiB would only use up address space. */
enum {
    STACK_BYTES = 1 << 20
};

pthread_t thread_start(const char *name, void *(*run)(void *), void *argument)
{
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    if (pthread_create(&thread, &attributes, run, argument) != 0) {
        log_error("cannot start the %s thread", name);
        abort();
    }
    pthread_attr_destroy(&attributes);
    pthread_setname_np(thread, name);
    return thread;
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

int core_count(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return MIN(CPU_COUNT(&cores), PARALLEL_MAX);
}

struct shared_loop {
    void (*run)(void *context, size_t item, int lane);
    void *context;
    size_t count;
    atomic_size_t next_item;
    atomic_int next_lane;
};

static void *run_lane(void *argument)
{
    struct shared_loop *loop = argument;
    int lane = loop->next_lane++;
    for (size_t item; (item = loop->next_item++) < loop->count;)
        loop->run(loop->context, item, lane);
    return NULL;
}

void parallel_for(size_t count, size_t grain, void (*run)(void *context, size_t item, int lane),
                  void *context)
{
    struct shared_loop loop = {.run = run, .context = context, .count = count};
    size_t helpers = count < 2 * grain ? 0 : MIN(count / grain, (size_t)core_count()) - 1;
    pthread_t threads[PARALLEL_MAX];
    for (size_t i = 0; i < helpers; i++)
        threads[i] = thread_start("parallel", run_lane, &loop);
    run_lane(&loop);
    for (size_t i = 0; i < helpers; i++)
        pthread_join(threads[i], NULL);
}
