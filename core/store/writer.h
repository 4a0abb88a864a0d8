/* The one thread that writes. It runs a group of queued jobs in one transaction, syncs it,
 * publishes its changes, and only then tells each job. */
#pragma once

#include "core/store/store_file.h"
#include "core/store/txn.h"
#include "core/store/write_queue.h"

/* A transaction takes jobs up to about this much work, or one larger job alone. */
#define WRITER_GROUP_TIME (200 * MILLISECOND)

enum {
    WRITER_BULKY_MAX = 16
};

struct write_job {
    /* Does the work, or fails txn->db. It runs again when a failure of another job undoes the
     * transaction, so it must set its results anew each time. */
    void (*apply)(struct write_job *job, struct txn *txn);
    /* The writer's thread calls `done` once, which may free the job or submit it again. */
    void (*done)(struct write_job *job);
    /* A transaction takes WRITER_BULKY_MAX bulky jobs, so that others wait less. */
    bool is_bulky;
    bool frees_space; /* On a full disk, such a job may use the reserve. */
    /* The estimate is roughly how long the job keeps the writer. Pages are encoded when the whole
     * transaction ends, so timing `apply` alone would miss their cost. A small job may leave it 0.
     */
    micros estimate;
    struct write_share *share; /* The daemon's own work leaves this NULL. */
    micros applied_for;
    struct fault fault;
    struct write_job *prev, *next;
};

/* The writer's thread calls its listeners in the order of listening. They must not block. */
typedef void change_listener(void *context, const change_list *changes);

/* The writer borrows all four until writer_stop(). */
struct writer *writer_start(struct db *db, struct store_file *file,
                            struct live_markers *live_markers, const struct write_rules *rules,
                            struct fault *err);
/* The writer finishes its queue before it stops. */
void writer_stop(struct writer *writer);

/* Listeners must outlive the writer. */
void writer_listen(struct writer *writer, change_listener *listener, void *context);
void writer_submit(struct writer *writer, struct write_job *job);
/* The jobs are a list, linked as by DL_APPEND, and tend to be committed together. */
void writer_submit_all(struct writer *writer, struct write_job *jobs);

struct writer_counts {
    uint64_t jobs, failures, commits; /* A refusal is no failure. */
    size_t queued;
};

struct writer_counts writer_count(struct writer *writer);
/* Submits a job and waits for it. */
bool writer_run(struct writer *writer, void (*apply)(void *context, struct txn *txn), void *context,
                struct fault *err);
/* Does the same for a job that frees space. */
bool writer_run_freeing(struct writer *writer, void (*apply)(void *context, struct txn *txn),
                        void *context, struct fault *err);
