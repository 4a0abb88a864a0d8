#include "core/store/write_queue.h"

#include "core/base/hash_table.h"
#include "core/store/writer.h"

#include <sys/param.h>

static struct write_share *share_of(struct write_queue *queue, const struct write_job *job)
{
    return job->share ? job->share : &queue->own;
}

static struct write_share *make_waiting(struct write_queue *queue, const struct write_job *job)
{
    struct write_share *share = share_of(queue, job);
    if (!share->jobs)
        DL_APPEND(queue->waiting, share);
    queue->count++;
    return share;
}

void write_queue_add(struct write_queue *queue, struct write_job *job)
{
    struct write_share *share = make_waiting(queue, job);
    if (!share->jobs)
        share->charged = MAX(share->charged, queue->floor);
    DL_APPEND(share->jobs, job);
}

struct write_job *write_queue_peek(struct write_queue *queue)
{
    struct write_share *least = queue->waiting;
    if (!least)
        return NULL;
    for (struct write_share *share = least->next; share; share = share->next)
        if (share->charged < least->charged)
            least = share;
    queue->floor = MAX(queue->floor, least->charged);
    return least->jobs;
}

void write_queue_take(struct write_queue *queue, struct write_job *job)
{
    struct write_share *share = share_of(queue, job);
    DL_DELETE(share->jobs, job);
    if (!share->jobs)
        DL_DELETE(queue->waiting, share);
    queue->count--;
    share->charged += job->estimate;
}

void write_queue_put_back(struct write_queue *queue, struct write_job *job)
{
    struct write_share *share = make_waiting(queue, job);
    DL_PREPEND(share->jobs, job);
    share->charged -= job->estimate;
}

void write_queue_charge_overrun(struct write_queue *queue, struct write_job *job, micros time)
{
    share_of(queue, job)->charged += MAX(time - job->estimate, 0);
}
