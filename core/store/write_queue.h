/* The write queue shares the writer's time fairly. Each share keeps its own jobs in order, and the
 * share that has been charged least goes next, so a client with a thousand writes queued delays
 * another's by one of them at most. The owner of the queue does the locking. */
#pragma once

#include "core/base/clock.h"

#include <stddef.h>

struct write_job;

/* One client's jobs have one share, which starts zeroed and outlives them. */
struct write_share {
    struct write_job *jobs;
    micros charged;
    struct write_share *prev, *next;
};

/* A zeroed queue is empty. */
struct write_queue {
    struct write_share own;      /* The jobs that name no share go here. */
    struct write_share *waiting; /* These shares have jobs. */
    micros floor;                /* A share starts from here, so being idle saves up no time. */
    size_t count;
};

void write_queue_add(struct write_queue *queue, struct write_job *job);
/* Gives the job whose turn it is, or NULL. Shares that come later cannot overtake it. */
struct write_job *write_queue_peek(struct write_queue *queue);
/* Takes the job that write_queue_peek() gave, and charges its share the job's estimate. */
void write_queue_take(struct write_queue *queue, struct write_job *job);
/* Undoes write_queue_take(). Of several jobs, put back the last one first. */
void write_queue_put_back(struct write_queue *queue, struct write_job *job);
/* Charges the share of a job that has run for what the job took beyond its estimate. */
void write_queue_charge_overrun(struct write_queue *queue, struct write_job *job, micros time);
