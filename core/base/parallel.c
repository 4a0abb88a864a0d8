#include "core/base/parallel.h"

#include "core/base/hash_table.h"
#include "core/base/log.h"
#include "core/base/priority.h"
#include "core/base/thread.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

struct parallel_loop {
    void (*run)(void *context, size_t item, int lane);
    void *context;
    size_t count;
    atomic_size_t next_item;

    /* The pool's lock guards these. */
    int helpers_wanted, helpers_joined, helpers_running;
    struct parallel_loop *prev, *next;
};

/* An item may block for long, as a source's does while it waits for the writer, whose own loops
 * must still get helpers. So the pool grows to what all loops want at once, and keeps that size. */
struct pool {
    pthread_mutex_t lock; /* The lock guards everything below. */
    pthread_cond_t loop_added, helper_left;
    struct parallel_loop *loops;
    int threads, threads_wanted;
    bool has_warned;
};

/* Helpers have the priority of the thread that started them, so low priority has its own pool. */
static struct pool pools[] = {
    {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .helper_left = PTHREAD_COND_INITIALIZER},
    {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .helper_left = PTHREAD_COND_INITIALIZER},
};

int core_count(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return MIN(CPU_COUNT(&cores), PARALLEL_MAX);
}

static void run_items(struct parallel_loop *loop, int lane)
{
    for (size_t item; (item = loop->next_item++) < loop->count;)
        loop->run(loop->context, item, lane);
}

static struct parallel_loop *await_loop(struct pool *pool)
{
    for (;; pthread_cond_wait(&pool->loop_added, &pool->lock))
        for (struct parallel_loop *loop = pool->loops; loop; loop = loop->next)
            if (loop->helpers_joined < loop->helpers_wanted)
                return loop;
}

__attribute__((noreturn)) static void *run_helper(void *argument)
{
    struct pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    for (;;) {
        struct parallel_loop *loop = await_loop(pool);
        int lane = ++loop->helpers_joined;
        loop->helpers_running++;
        pthread_mutex_unlock(&pool->lock);
        run_items(loop, lane);
        pthread_mutex_lock(&pool->lock);
        if (--loop->helpers_running == 0)
            pthread_cond_broadcast(&pool->helper_left);
    }
}

static void grow_pool(struct pool *pool)
{
    for (pthread_t thread; pool->threads < pool->threads_wanted; pool->threads++) {
        struct fault err;
        if (!thread_start(&thread, "parallel", run_helper, pool, &err)) {
            if (!pool->has_warned)
                log_warning("work goes on with fewer cores: %s", err.message);
            pool->has_warned = true;
            return;
        }
        pthread_detach(thread);
    }
}

static void run_with_helpers(struct parallel_loop *loop)
{
    struct pool *pool = &pools[priority_is_low()];
    pthread_mutex_lock(&pool->lock);
    DL_APPEND(pool->loops, loop);
    pool->threads_wanted += loop->helpers_wanted;
    grow_pool(pool);
    for (int i = 0; i < loop->helpers_wanted; i++)
        pthread_cond_signal(&pool->loop_added);
    pthread_mutex_unlock(&pool->lock);

    run_items(loop, 0);

    pthread_mutex_lock(&pool->lock);
    DL_DELETE(pool->loops, loop);
    while (loop->helpers_running)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pool->threads_wanted -= loop->helpers_wanted;
    pthread_mutex_unlock(&pool->lock);
}

void parallel_for(size_t count, size_t grain, void (*run)(void *context, size_t item, int lane),
                  void *context)
{
    struct parallel_loop loop = {.run = run, .context = context, .count = count};
    if (count >= 2 * grain)
        loop.helpers_wanted = (int)MIN(count / grain, (size_t)core_count()) - 1;
    if (loop.helpers_wanted)
        run_with_helpers(&loop);
    else
        run_items(&loop, 0);
}
