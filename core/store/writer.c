#include "core/store/writer.h"

#include "core/base/hash_table.h"
#include "core/base/log.h"
#include "core/base/thread.h"
#include "core/store/deferred_syncs.h"
#include "core/store/markers/live_markers.h"
#include "core/store/markers/markers.h"
#include "core/store/masks/masks.h"
#include "core/store/pages/pyramid.h"

#include <semaphore.h>
#include <sys/param.h>

enum {
    GROUP_MAX = 256,
    RESTART_WAIT_MS = 500,
};

/* These are sizes of the write-ahead log. */
#define CHECKPOINT_BYTES ((int64_t)(8 * MIB))
#define RESTART_BYTES ((int64_t)(32 * MIB))
#define EXPIRY_INTERVAL (100 * MILLISECOND)
#define ESTIMATE_MIN (MILLISECOND / 20)

struct listener {
    change_listener *notify;
    void *context;
};

struct writer {
    pthread_t thread;

    /* The thread's own. */
    struct txn txn;
    struct store_file *file;
    int64_t page_size;
    int64_t log_size, next_checkpoint;
    struct write_job expiry;
    micros next_expiry;
    bool is_deferring;

    pthread_mutex_t lock; /* guards everything below */
    pthread_cond_t wake;
    struct write_queue queue;
    struct listener listeners[8];
    size_t listener_count;
    bool stopping, defers_syncs;
    struct writer_counts counts;
};

static void publish(struct writer *writer)
{
    const change_list *changes = &writer->txn.changes;
    live_markers_commit(writer->txn.live_markers);
    if (!changes->count)
        return;
    pthread_mutex_lock(&writer->lock);
    size_t count = writer->listener_count;
    pthread_mutex_unlock(&writer->lock);
    for (size_t i = 0; i < count; i++)
        writer->listeners[i].notify(writer->listeners[i].context, changes);
}

static void reset_txn(struct txn *txn)
{
    pyramid_reset(txn->pyramid);
    live_markers_roll_back(txn->live_markers);
    list_each (change, &txn->changes) {
        marker_release(change->marker);
        free(change->alliances.items);
    }
    free(txn->changes.items);
    txn->changes = (change_list){0};
}

/* What became of one transaction. */
struct attempt {
    enum {
        COMMITTED,
        BEGIN_FAILED,
        JOB_FAILED,
        COMMIT_FAILED
    } outcome;
    int succeeded; /* jobs before the one that failed */
    struct fault fault;
};

/* Runs the first `count` jobs in one transaction, or as many as its time allows. Any failure undoes
 * all of it. */
static struct attempt attempt_jobs(struct writer *writer, struct write_job *job, int count)
{
    struct txn *txn = &writer->txn;
    struct attempt attempt = {.outcome = BEGIN_FAILED};
    db_begin_write(txn->db);
    if (db_ok(txn->db))
        store_file_check_in_place(writer->file, &txn->db->fault);
    for (micros spent = 0; db_ok(txn->db) && attempt.succeeded < count && spent < WRITER_GROUP_TIME;
         job = job->next) {
        micros began = clock_now();
        job->apply(job, txn);
        job->applied_for = clock_now() - began;
        spent += job->applied_for;
        attempt.succeeded += db_ok(txn->db);
        attempt.outcome = db_ok(txn->db) ? COMMIT_FAILED : JOB_FAILED;
    }
    if (db_ok(txn->db)) {
        pyramid_flush(txn);
        txn->rules->finish(txn);
        masks_cut_changes(txn);
    }
    int64_t size = db_run_plain(txn->db, "PRAGMA page_count") * writer->page_size;
    if (db_ok(txn->db))
        store_file_allocate(writer->file, size, &txn->db->fault);
    if (db_end(txn->db, &attempt.fault)) {
        attempt.outcome = COMMITTED;
        publish(writer);
    }
    reset_txn(txn);
    return attempt;
}

/* Takes the first `count` jobs off the group, and tells them. */
static void finish_jobs(struct writer *writer, struct write_job **group, int count,
                        const struct attempt *attempt)
{
    enum fault_kind kind = attempt->fault.kind;
    pthread_mutex_lock(&writer->lock);
    writer->counts.jobs += count;
    writer->counts.failures += kind && !fault_is_refusal(kind) ? count : 0;
    writer->counts.commits += !kind;
    struct write_job *charged = *group;
    for (int i = 0; i < count; i++, charged = charged->next)
        write_queue_charge_overrun(&writer->queue, charged, charged->applied_for);
    pthread_mutex_unlock(&writer->lock);
    while (count--) {
        struct write_job *job = *group;
        DL_DELETE(*group, job);
        job->fault = attempt->fault;
        job->done(job);
    }
}

static void put_back(struct writer *writer, struct write_job *jobs)
{
    pthread_mutex_lock(&writer->lock);
    for (struct write_job *job = jobs ? jobs->prev : NULL, *earlier; job; job = earlier) {
        earlier = job == jobs ? NULL : job->prev;
        write_queue_put_back(&writer->queue, job);
    }
    pthread_mutex_unlock(&writer->lock);
}

/* Moves all of the log into the file, and gives back the space of both that is not needed. */
static void empty_log(struct writer *writer)
{
    sqlite3_wal_checkpoint_v2(writer->txn.db->sqlite, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    writer->txn.shrinks_file = false;
}

/* A job that frees space gets a second try on a full disk, in the room of the reserve. */
static struct attempt attempt_with_reserve(struct writer *writer, struct write_job *job, int count)
{
    if (!job->frees_space) {
        store_file_take_reserve(writer->file);
        writer->txn.is_short_of_space = false;
    }
    struct attempt attempt = attempt_jobs(writer, job, count);
    if (attempt.fault.kind != FAULT_DISK_FULL || !job->frees_space || attempt.succeeded > 1)
        return attempt;
    store_file_release_reserve(writer->file);
    writer->txn.is_short_of_space = true;
    empty_log(writer);
    return attempt_jobs(writer, job, count);
}

/* Only the guilty fail: the jobs before a failed one run again without it, and those of a failed
 * commit run again one by one. A store that is locked fails them all after one wait. Jobs that the
 * group has no time for go back to the queue, where others' may overtake them. */
static void run_group(struct writer *writer, struct write_job *group, int left)
{
    micros deadline = clock_now() + WRITER_GROUP_TIME;
    for (int count = left, most = left; group && left;) {
        struct attempt attempt = attempt_with_reserve(writer, group, count);
        if (writer->txn.shrinks_file)
            empty_log(writer);
        if (attempt.outcome == JOB_FAILED && attempt.succeeded)
            count = attempt.succeeded;
        else if (attempt.outcome == COMMIT_FAILED && attempt.succeeded > 1)
            count = most = 1;
        else {
            count = attempt.outcome == BEGIN_FAILED ? left : MAX(attempt.succeeded, 1);
            finish_jobs(writer, &group, count, &attempt);
            left -= count;
            count = MIN(left, most);
            if (clock_now() >= deadline)
                break;
        }
    }
    put_back(writer, group);
}

static int note_log_size(void *context, sqlite3 *sqlite, const char *name, int frames)
{
    (void)sqlite, (void)name;
    struct writer *writer = context;
    int64_t size = frames * writer->page_size;
    if (size < writer->log_size)
        writer->next_checkpoint = CHECKPOINT_BYTES;
    writer->log_size = size;
    return SQLITE_OK;
}

/* After the jobs have been told, so that none waits for it. Readers that always overlap keep the
 * log from starting over; once it is long, we wait for those that are in the way. */
static void checkpoint(struct writer *writer)
{
    if (writer->log_size < writer->next_checkpoint)
        return;
    sqlite3 *sqlite = writer->txn.db->sqlite;
    int mode =
        writer->log_size < RESTART_BYTES ? SQLITE_CHECKPOINT_PASSIVE : SQLITE_CHECKPOINT_RESTART;
    int result = sqlite3_wal_checkpoint_v2(sqlite, NULL, mode, NULL, NULL);
    if (result != SQLITE_OK && result != SQLITE_BUSY)
        log_warning("cannot move the write-ahead log into the store: %s", sqlite3_errmsg(sqlite));
    writer->next_checkpoint = writer->log_size + CHECKPOINT_BYTES;
}

static void expire_markers(struct write_job *job, struct txn *txn)
{
    (void)job;
    markers_expire(txn);
}

static void schedule_next_expiry(struct write_job *job)
{
    CONTAINER(job, struct writer, expiry)->next_expiry = clock_now() + EXPIRY_INTERVAL;
}

/* Waits for work. Returns how many jobs are in `*group`: none when it is time to stop. */
static int take_group(struct writer *writer, struct write_job **group)
{
    micros expiry = live_markers_first_expiry(writer->txn.live_markers);
    if (expiry < writer->next_expiry)
        expiry = writer->next_expiry;
    int count = 0;
    pthread_mutex_lock(&writer->lock);
    while (!writer->queue.count && !writer->stopping && clock_now() < expiry)
        condition_wait_until(&writer->wake, &writer->lock, expiry);
    if (clock_now() >= expiry) {
        DL_APPEND(*group, &writer->expiry);
        count++;
    }
    for (micros estimate = 0; count < GROUP_MAX && estimate < WRITER_GROUP_TIME; count++) {
        struct write_job *job = write_queue_peek(&writer->queue);
        if (!job || (estimate && estimate + job->estimate > WRITER_GROUP_TIME))
            break;
        estimate += job->estimate;
        write_queue_take(&writer->queue, job);
        DL_APPEND(*group, job);
    }
    pthread_mutex_unlock(&writer->lock);
    return count;
}

/* SQLite takes the setting only between transactions. */
static void choose_syncing(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    bool defers = writer->defers_syncs;
    pthread_mutex_unlock(&writer->lock);
    if (defers != writer->is_deferring)
        db_run_script(writer->txn.db,
                      defers ? "PRAGMA synchronous = NORMAL" : "PRAGMA synchronous = FULL");
    if (db_ok(writer->txn.db))
        writer->is_deferring = defers;
}

static void *run_writer(void *argument)
{
    struct writer *writer = argument;
    /* This syncs what a crash left in the log, on which a write that changes nothing relies. */
    checkpoint(writer);
    for (;;) {
        struct write_job *group = NULL;
        int count = take_group(writer, &group);
        if (!count)
            return NULL;
        choose_syncing(writer);
        run_group(writer, group, count);
        checkpoint(writer);
    }
}

static void free_writer(struct writer *writer)
{
    sqlite3_wal_hook(writer->txn.db->sqlite, NULL, NULL);
    pyramid_free(writer->txn.pyramid);
    free(writer);
}

struct writer *writer_start(struct db *db, struct store_file *file,
                            struct live_markers *live_markers, const struct write_rules *rules,
                            struct fault *err)
{
    struct writer *writer = NEW(struct writer);
    writer->txn =
        (struct txn){rules, .db = db, .pyramid = pyramid_new(), .live_markers = live_markers};
    writer->expiry = (struct write_job){.apply = expire_markers, .done = schedule_next_expiry};
    writer->file = file;
    writer->page_size = db_run_plain(db, "PRAGMA page_size");
    file->allocated = db_run_plain(db, "PRAGMA page_count") * writer->page_size;
    store_file_note_log(file);
    store_file_take_reserve(file);
    sqlite3_wal_hook(db->sqlite, note_log_size, writer);
    sqlite3_busy_timeout(db->sqlite, RESTART_WAIT_MS);
    pthread_mutex_init(&writer->lock, NULL);
    condition_init(&writer->wake);
    if (thread_start(&writer->thread, "writer", run_writer, writer, err))
        return writer;
    free_writer(writer);
    return NULL;
}

void writer_stop(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    writer->stopping = true;
    pthread_cond_signal(&writer->wake);
    pthread_mutex_unlock(&writer->lock);
    pthread_join(writer->thread, NULL);
    free_writer(writer);
}

void writer_listen(struct writer *writer, change_listener *listener, void *context)
{
    pthread_mutex_lock(&writer->lock);
    assert(writer->listener_count < COUNT(writer->listeners));
    writer->listeners[writer->listener_count++] = (struct listener){listener, context};
    pthread_mutex_unlock(&writer->lock);
}

void writer_submit_all(struct writer *writer, struct write_job *jobs)
{
    pthread_mutex_lock(&writer->lock);
    struct write_job *job, *next;
    DL_FOREACH_SAFE (jobs, job, next) {
        job->estimate =
            MAX(job->estimate, job->is_bulky ? WRITER_GROUP_TIME / WRITER_BULKY_MAX : ESTIMATE_MIN);
        write_queue_add(&writer->queue, job);
    }
    pthread_cond_signal(&writer->wake);
    pthread_mutex_unlock(&writer->lock);
}

void writer_submit(struct writer *writer, struct write_job *job)
{
    struct write_job *jobs = NULL;
    DL_APPEND(jobs, job);
    writer_submit_all(writer, jobs);
}

struct writer_counts writer_count(struct writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    struct writer_counts counts = writer->counts;
    counts.queued = writer->queue.count;
    pthread_mutex_unlock(&writer->lock);
    return counts;
}

struct awaited_job {
    struct write_job job;
    void (*apply)(void *context, struct txn *txn);
    void *context;
    sem_t finished;
};

static void apply_awaited(struct write_job *job, struct txn *txn)
{
    struct awaited_job *awaited = CONTAINER(job, struct awaited_job, job);
    awaited->apply(awaited->context, txn);
}

static void finish_awaited(struct write_job *job)
{
    sem_post(&CONTAINER(job, struct awaited_job, job)->finished);
}

static bool run_awaited(struct writer *writer, struct awaited_job awaited, struct fault *err)
{
    awaited.job.apply = apply_awaited;
    awaited.job.done = finish_awaited;
    sem_init(&awaited.finished, 0, 0);
    writer_submit(writer, &awaited.job);
    while (sem_wait(&awaited.finished) != 0) /* interrupted */
        continue;
    sem_destroy(&awaited.finished);
    if (awaited.job.fault.kind)
        *err = awaited.job.fault;
    return !awaited.job.fault.kind;
}

bool writer_run(struct writer *writer, void (*apply)(void *context, struct txn *txn), void *context,
                struct fault *err)
{
    return run_awaited(writer, (struct awaited_job){.apply = apply, .context = context}, err);
}

bool writer_run_freeing(struct writer *writer, void (*apply)(void *context, struct txn *txn),
                        void *context, struct fault *err)
{
    return run_awaited(writer,
                       (struct awaited_job){{.frees_space = true}, apply, .context = context}, err);
}

static void set_deferring(struct writer *writer, bool defers)
{
    pthread_mutex_lock(&writer->lock);
    writer->defers_syncs = defers;
    pthread_mutex_unlock(&writer->lock);
}

void writer_defer_syncs(struct writer *writer)
{
    set_deferring(writer, true);
}

/* A commit syncs the whole log, but only if it has written something. */
static void touch_store(void *context, struct txn *txn)
{
    (void)context;
    char *rewrite =
        text_format("PRAGMA user_version = %d", (int)db_run_plain(txn->db, "PRAGMA user_version"));
    db_run_script(txn->db, rewrite);
    free(rewrite);
}

bool writer_resume_syncs(struct writer *writer, struct fault *err)
{
    set_deferring(writer, false);
    return writer_run(writer, touch_store, NULL, err);
}
