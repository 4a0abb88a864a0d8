#include "core/tiles/workers.h"

#include "core/base/hash_table.h"
#include "core/base/thread.h"

struct member {
    struct worker worker;
    struct workers *workers;
    pthread_t thread;
    /* The lock of `workers` guards the fields below. */
    pthread_cond_t wake;
    bool is_idle;
};

struct workers {
    const char *name;
    size_t queue_limit;
    int count;
    struct member *members;

    pthread_mutex_t lock; /* The lock guards everything below. */
    struct task *queue;
    size_t queued;
    bool stopping;
};

static struct task *take_task(struct member *member)
{
    struct workers *workers = member->workers;
    pthread_mutex_lock(&workers->lock);
    while (!workers->queue && !workers->stopping) {
        member->is_idle = true;
        pthread_cond_wait(&member->wake, &workers->lock);
    }
    member->is_idle = false;
    struct task *task = workers->queue;
    if (task) {
        DL_DELETE(workers->queue, task);
        workers->queued--;
    }
    pthread_mutex_unlock(&workers->lock);
    return task;
}

static void *run_worker(void *argument)
{
    struct member *member = argument;
    for (struct task *task; (task = take_task(member));) {
        task->run(task, &member->worker);
        painter_trim(member->worker.painter);
    }
    return NULL;
}

struct workers *workers_start(const char *name, int count, size_t queue_limit,
                              const char *store_path, struct fault *err)
{
    struct workers *workers = NEW(struct workers);
    workers->name = name;
    workers->queue_limit = queue_limit;
    workers->members = allocate_zeroed(count, sizeof *workers->members);
    pthread_mutex_init(&workers->lock, NULL);
    for (; workers->count < count; workers->count++) {
        struct reader *reader = reader_open(store_path, err);
        if (!reader) {
            workers_stop(workers);
            return NULL;
        }
        struct member *member = &workers->members[workers->count];
        *member = (struct member){{reader, painter_new(reader)}, .workers = workers};
        condition_init(&member->wake);
        if (!thread_start(&member->thread, name, run_worker, member, err)) {
            painter_free(member->worker.painter);
            reader_close(reader);
            workers_stop(workers);
            return NULL;
        }
    }
    return workers;
}

void workers_stop(struct workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    for (int i = 0; i < workers->count; i++)
        pthread_cond_signal(&workers->members[i].wake);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->count; i++) {
        pthread_join(workers->members[i].thread, NULL);
        painter_free(workers->members[i].worker.painter);
        reader_close(workers->members[i].worker.reader);
    }
    free(workers->members);
    free(workers);
}

static void enqueue(struct workers *workers, struct task *task)
{
    struct task *before = workers->queue ? workers->queue->prev : NULL;
    while (before && before->due > task->due)
        before = before == workers->queue ? NULL : before->prev;
    DL_APPEND_ELEM(workers->queue, before, task);
    workers->queued++;
}

/* The first idle worker is chosen, so a light load keeps one's caches warm and the others' empty.
 */
static struct member *claim_idle(struct workers *workers)
{
    for (struct member *member = workers->members; member < workers->members + workers->count;
         member++)
        if (member->is_idle) {
            member->is_idle = false;
            return member;
        }
    return NULL;
}

bool workers_submit(struct workers *workers, struct task *task, struct fault *err)
{
    pthread_mutex_lock(&workers->lock);
    bool has_room = workers->queued < workers->queue_limit || task->due == TASK_URGENT;
    if (has_room)
        enqueue(workers, task);
    struct member *idle = has_room ? claim_idle(workers) : NULL;
    pthread_mutex_unlock(&workers->lock);
    if (!has_room)
        return fail(err, FAULT_BUSY, "the queue of %s is at its limit of %zu", workers->name,
                    workers->queue_limit);
    if (idle)
        pthread_cond_signal(&idle->wake);
    return true;
}

size_t workers_queued(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    size_t queued = workers->queued;
    pthread_mutex_unlock(&workers->lock);
    return queued;
}
