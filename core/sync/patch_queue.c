#include "core/sync/patch_queue.h"

#include "core/base/hash_table.h"
#include "core/base/thread.h"

#include <inttypes.h>

/* Two of the writer's groups may be in flight, so that one is decoded while the other is stored. */
enum {
    JOBS_IN_FLIGHT = 2 * WRITER_BULKY_MAX
};

#define GATHERING_TIME (500 * MILLISECOND)
#define PROGRESS_INTERVAL (2 * SECOND)

struct patch_queue {
    const struct run *run;
    size_t parts;

    pthread_mutex_t lock; /* The lock guards everything below. */
    pthread_cond_t moved;
    size_t turn; /* The patches of the part whose turn it is may go to the writer. */
    int in_flight;
    /* Each commit stores the coarse levels anew, so jobs go to the writer in groups. */
    struct write_job *gathered;
    int gathered_count;
    micros gathering_end, next_progress;
    int64_t chunks, changed;
    struct fault fault; /* A fault ends the run. */
};

struct patch_job {
    struct write_job job;
    struct patch_queue *queue;
    struct patch_write write;
    int64_t outdated, changed;
};

struct patch_queue *patch_queue_new(const struct run *run, size_t parts)
{
    struct patch_queue *queue = NEW(struct patch_queue);
    *queue = (struct patch_queue){run,
                                  parts,
                                  PTHREAD_MUTEX_INITIALIZER,
                                  PTHREAD_COND_INITIALIZER,
                                  .gathering_end = clock_now() + GATHERING_TIME,
                                  .next_progress = clock_now() + PROGRESS_INTERVAL / 2};
    return queue;
}

bool patch_queue_check_going(struct patch_queue *queue, struct fault *err)
{
    pthread_mutex_lock(&queue->lock);
    bool going = !queue->fault.kind && run_check_going(queue->run, &queue->fault);
    if (!going)
        *err = queue->fault;
    pthread_mutex_unlock(&queue->lock);
    return going;
}

/* Nothing follows a failed patch, so that no stamp is stored over a gap. */
static void apply_job(struct write_job *base, struct txn *txn)
{
    struct patch_job *job = CONTAINER(base, struct patch_job, job);
    struct fault ignored;
    job->changed = 0;
    if (!patch_queue_check_going(job->queue, &ignored))
        return;
    if (job->outdated)
        part_save_fingerprints(txn->db, job->outdated, &(struct buffer){0});
    job->changed = patch_write_apply(&job->write, txn);
}

static void finish_job(struct write_job *base)
{
    struct patch_job *job = CONTAINER(base, struct patch_job, job);
    struct patch_queue *queue = job->queue;
    patch_write_clear(&job->write);
    pthread_mutex_lock(&queue->lock);
    if (base->fault.kind && !queue->fault.kind)
        queue->fault = base->fault;
    queue->changed += job->changed;
    queue->in_flight--;
    pthread_cond_broadcast(&queue->moved);
    pthread_mutex_unlock(&queue->lock);
    free(job);
}

static void show_progress(struct patch_queue *queue, double share_of_part)
{
    if (clock_now() < queue->next_progress)
        return;
    queue->next_progress = clock_now() + PROGRESS_INTERVAL;
    log_info("reading %s: %.0f%%, %" PRId64 " chunks so far", queue->run->source.path,
             100 * ((double)queue->turn + share_of_part) / (double)queue->parts, queue->chunks);
}

static void submit_gathered(struct patch_queue *queue)
{
    writer_submit_all(queue->run->sync->store->writer, queue->gathered);
    queue->gathered = NULL;
    queue->gathered_count = 0;
    queue->gathering_end = clock_now() + GATHERING_TIME;
}

void patch_queue_add(struct patch_queue *queue, size_t turn, struct patch_write write,
                     int64_t outdated, double progress)
{
    struct patch_job *job = NEW(struct patch_job);
    *job = (struct patch_job){{.apply = apply_job, .done = finish_job, .is_bulky = true},
                              queue,
                              write,
                              .outdated = outdated};
    pthread_mutex_lock(&queue->lock);
    while (queue->turn != turn || queue->in_flight == JOBS_IN_FLIGHT)
        pthread_cond_wait(&queue->moved, &queue->lock);
    queue->in_flight++;
    queue->chunks += (int64_t)write.patch.chunks.count;
    show_progress(queue, progress);
    DL_APPEND(queue->gathered, &job->job);
    if (++queue->gathered_count == WRITER_BULKY_MAX || clock_now() >= queue->gathering_end)
        submit_gathered(queue);
    pthread_mutex_unlock(&queue->lock);
}

void patch_queue_await_turn(struct patch_queue *queue, size_t turn)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->turn != turn)
        pthread_cond_wait(&queue->moved, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

void patch_queue_end_turn(struct patch_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->turn++;
    pthread_cond_broadcast(&queue->moved);
    pthread_mutex_unlock(&queue->lock);
}

bool patch_queue_finish(struct patch_queue *queue, int64_t *changed, struct fault *err)
{
    pthread_mutex_lock(&queue->lock);
    submit_gathered(queue);
    while (queue->in_flight)
        pthread_cond_wait(&queue->moved, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    bool ok = patch_queue_check_going(queue, err);
    *changed += queue->changed;
    free(queue);
    return ok;
}
