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
    /* Called once, on the writer's thread. It may free the job or submit it again. */
    void (*done)(struct write_job *job);
    bool is_bulky;    /* a transaction takes WRITER_BULKY_MAX of these, so that others wait less */
    bool frees_space; /* so on a full disk it may use the reserve */
    /* The estimate is roughly how long the job keeps the writer. Pages are encoded when the whole
     * transaction ends, so timing `apply` alone would miss their cost. A small job may leave it 0.
     */
    micros estimate;
    struct write_share *share; /* The daemon's own work leaves this NULL. */
    micros applied_for;
    struct fault fault;
    struct write_job *prev, *next;
};

/* Called on the writer's thread, in the order of listening. It must not block. */
typedef void change_listener(void *context, const change_list *changes);

/* Borrows all three until writer_stop(). */
struct writer *writer_start(struct db *db, struct store_file *file,
                            struct live_markers *live_markers, struct fault *err);
/* Finishes the queue first. */
void writer_stop(struct writer *writer);

/* Listeners must outlive the writer. */
void writer_listen(struct writer *writer, change_listener *listener, void *context);
void writer_submit(struct writer *writer, struct write_job *job);
/* A list, linked as by DL_APPEND, that then tends to be committed together. */
void writer_submit_all(struct writer *writer, struct write_job *jobs);

struct writer_counts {
    uint64_t jobs, failures, commits; /* a refusal is no failure */
    size_t queued;
};

struct writer_counts writer_count(struct writer *writer);
/* Submits a job and waits for it. */
bool writer_run(struct writer *writer, void (*apply)(void *context, struct txn *txn), void *context,
                struct fault *err);
/* Does the same for a job that frees space. */
bool writer_run_freeing(struct writer *writer, void (*apply)(void *context, struct txn *txn),
                        void *context, struct fault *err);
