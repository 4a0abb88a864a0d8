#include "core/sync/patch_queue.h"

#include "core/base/hash_table.h"
#include "core/base/thread.h"

#include <inttypes.h>
#include <sys/param.h>

/* Two of the writer's groups may be in flight, so that one is decoded while the other is stored.
 * A job without chunks weighs 1. */
enum {
    BULKY_WEIGHT = 16,
    GEOMETRY_PER_WEIGHT = 48 * 1024, /* bytes */
    GROUP_WEIGHT = WRITER_BULKY_MAX * BULKY_WEIGHT,
    WEIGHT_IN_FLIGHT = 2 * GROUP_WEIGHT
};

/* The first patches hold the land that is looked at first, so they wait for no others. */
enum {
    URGENT_PATCHES = 4
};

#define GATHERING_TIME (500 * MILLISECOND)
#define PROGRESS_INTERVAL (2 * SECOND)

struct patch_queue {
    const struct run *run;
    int64_t bytes; /* of all the parts to read */
    struct sync_meter *meter, own_meter;

    pthread_mutex_t lock; /* The lock guards everything below. */
    pthread_cond_t moved;
    size_t turn; /* The patches of the part whose turn it is may go to the writer. */
    int in_flight;
    /* Each commit stores the coarse levels anew, so jobs go to the writer in groups. */
    struct write_job *gathered;
    int gathered_weight;
    size_t bulky_count;
    micros gathering_end, next_progress;
    int64_t bytes_done;
    struct patch_outcome outcome;
    struct fault fault; /* A fault ends the run. */
};

struct patch_job {
    struct write_job job;
    struct patch_queue *queue;
    struct patch_write write;
    int weight;
    int64_t outdated;
    struct patch_outcome outcome;
};

/* Any part takes some time, and the size of some is unknown. */
static int64_t bytes_of(const struct part *part)
{
    return part->size + 1024;
}

struct patch_queue *patch_queue_new(const struct run *run, const part_list *parts)
{
    struct patch_queue *queue = NEW(struct patch_queue);
    *queue = (struct patch_queue){run,
                                  .meter = run->sync->meter ? run->sync->meter : &queue->own_meter,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .moved = PTHREAD_COND_INITIALIZER,
                                  .gathering_end = clock_now() + GATHERING_TIME,
                                  .next_progress = clock_now() + PROGRESS_INTERVAL / 2};
    list_each (part, parts)
        queue->bytes += bytes_of(*part);
    queue->meter->done = 0;
    queue->meter->chunks = 0;
    queue->meter->began = parts->count ? clock_now() : 0;
    return queue;
}

void patch_queue_fail(struct patch_queue *queue, const struct fault *fault)
{
    pthread_mutex_lock(&queue->lock);
    if (!queue->fault.kind)
        queue->fault = *fault;
    pthread_mutex_unlock(&queue->lock);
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
    job->outcome = (struct patch_outcome){0};
    if (!patch_queue_check_going(job->queue, &ignored))
        return;
    if (job->outdated)
        part_save_fingerprints(txn->db, job->outdated, &(struct buffer){0});
    job->outcome = patch_write_apply(&job->write, txn);
}

static int weight_of(const struct patch_job *job)
{
    const struct patch *patch = &job->write.patch;
    size_t bytes = patch->geometries.count * sizeof(struct geometry);
    list_each (geometry, &patch->geometries)
        bytes += geometry->shell ? geometry->shell->count * sizeof(struct shell_block) : 0;
    return (int)MIN((job->job.is_bulky ? BULKY_WEIGHT : 1) + bytes / GEOMETRY_PER_WEIGHT,
                    GROUP_WEIGHT);
}

static void finish_job(struct write_job *base)
{
    struct patch_job *job = CONTAINER(base, struct patch_job, job);
    struct patch_queue *queue = job->queue;
    patch_write_clear(&job->write);
    pthread_mutex_lock(&queue->lock);
    if (base->fault.kind && !queue->fault.kind)
        queue->fault = base->fault;
    queue->outcome.changed += job->outcome.changed;
    queue->outcome.has_lost |= job->outcome.has_lost;
    queue->in_flight -= job->weight;
    pthread_cond_broadcast(&queue->moved);
    pthread_mutex_unlock(&queue->lock);
    free(job);
}

static void show_progress(struct patch_queue *queue, double bytes_of_part)
{
    queue->meter->done = ((double)queue->bytes_done + bytes_of_part) / (double)queue->bytes;
    if (clock_now() < queue->next_progress)
        return;
    queue->next_progress = clock_now() + PROGRESS_INTERVAL;
    log_info("reading %s: %.0f%%, %" PRId64 " chunks so far", queue->run->source.path,
             100 * queue->meter->done, (int64_t)queue->meter->chunks);
}

static void submit_gathered(struct patch_queue *queue)
{
    writer_submit_all(queue->run->sync->store->writer, queue->gathered);
    queue->gathered = NULL;
    queue->gathered_weight = 0;
    queue->gathering_end = clock_now() + GATHERING_TIME;
}

void patch_queue_add(struct patch_queue *queue, struct patch_source from, struct patch_write write)
{
    struct patch_job *job = NEW(struct patch_job);
    *job = (struct patch_job){
        {.apply = apply_job, .done = finish_job, .is_bulky = write.patch.layer.text[0]},
        queue,
        write,
        .outdated = from.outdated};
    job->weight = weight_of(job);
    int64_t chunks = 0;
    list_each (chunk, &write.patch.chunks)
        chunks += !chunk_is_absent(chunk);
    pthread_mutex_lock(&queue->lock);
    while (queue->turn != from.turn || queue->in_flight + job->weight > WEIGHT_IN_FLIGHT)
        pthread_cond_wait(&queue->moved, &queue->lock);
    queue->in_flight += job->weight;
    queue->gathered_weight += job->weight;
    queue->meter->chunks += chunks;
    show_progress(queue, from.progress * (double)bytes_of(from.part));
    bool is_due = job->job.is_bulky &&
                  (queue->bulky_count++ < URGENT_PATCHES || clock_now() >= queue->gathering_end);
    DL_APPEND(queue->gathered, &job->job);
    if (queue->gathered_weight >= GROUP_WEIGHT || is_due)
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

void patch_queue_end_turn(struct patch_queue *queue, const struct part *part)
{
    pthread_mutex_lock(&queue->lock);
    queue->turn++;
    queue->bytes_done += bytes_of(part);
    show_progress(queue, 0);
    pthread_cond_broadcast(&queue->moved);
    pthread_mutex_unlock(&queue->lock);
}

bool patch_queue_finish(struct patch_queue *queue, struct sync_report *report, struct fault *err)
{
    pthread_mutex_lock(&queue->lock);
    submit_gathered(queue);
    while (queue->in_flight)
        pthread_cond_wait(&queue->moved, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
    bool ok = patch_queue_check_going(queue, err);
    report->changed += queue->outcome.changed;
    report->has_lost |= queue->outcome.has_lost;
    queue->meter->began = 0;
    free(queue);
    return ok;
}
