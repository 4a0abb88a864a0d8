#include "core/sync/syncer.h"

#include "core/base/hash_table.h"
#include "core/base/thread.h"
#include "core/sync/notices.h"
#include "core/sync/watch.h"

#include <sys/param.h>

/* Network and container mounts may give no events at all. */
#define RESCAN_INTERVAL (10 * SECOND)
#define FIRST_RETRY (250 * MILLISECOND)
#define UNSETTLED_RETRY (500 * MILLISECOND)
#define REREAD_SLICE (500 * MILLISECOND)

enum {
    REREADS_MAX = 256,
    REREADS_PER_ASKER = 16,
};

struct syncer {
    struct sync sync;
    struct sync_plan plan;
    struct watch *watch;
    pthread_t thread;
    atomic_bool has_begun, stopping, shows_archive;
    char *archive_notice;       /* The thread alone keeps the notice that it logged last. */
    bool is_unsettled;          /* The thread alone keeps this too. */
    struct sync_meter *meters;  /* Each source has one. */
    struct syncer *prev, *next; /* in `all` */

    pthread_mutex_t lock;             /* The lock guards everything below. */
    struct source_progress *progress; /* Each source has an entry. */
    struct reread *rereads;
    bool is_woken;
    unsigned world_count; /* The count tells a run that its world has been left behind. */
};

/* A wipe concerns the other maps of its game, so each syncer can find the others. */
static struct {
    pthread_mutex_t lock;
    struct syncer *syncers; /* the newest first */
} all = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void list_peers(const struct sync *sync, sync_plans *peers)
{
    pthread_mutex_lock(&all.lock);
    for (struct syncer *other = all.syncers; other; other = other->next)
        if (other->sync.store == sync->store && !other->stopping)
            sync_plans_add_peer(peers, &other->plan, &sync->map, &sync->game);
    pthread_mutex_unlock(&all.lock);
}

static void wake_peers(const struct syncer *syncer)
{
    pthread_mutex_lock(&all.lock);
    for (struct syncer *other = all.syncers; other; other = other->next)
        if (other != syncer && name_is(&other->plan.game, syncer->plan.game.text))
            syncer_wake(other, false);
    pthread_mutex_unlock(&all.lock);
}

static void note_reread(struct reread *reread, struct sync_report *report, const struct fault *err)
{
    const text_list *messages[] = {&report->errors, &report->warnings, &report->omissions};
    for (size_t i = 0; i < COUNT(messages); i++)
        list_each (message, messages[i])
            if (!text_list_has(&reread->errors, *message))
                *list_add(&reread->errors) = text_copy(*message);
    reread->changed += report->changed;
    if (err && report->store_failed)
        reread->fault = *err;
    else if (report->was_busy)
        fault_set(&reread->fault, FAULT_BUSY,
                  "another program has locked a source or is replacing it");
    if (err || !report->is_unfinished) {
        reread->source++;
        text_list_clear(&reread->parts_done);
        return;
    }
    list_each (name, &report->parts_done)
        *list_add(&reread->parts_done) = text_copy(*name);
    text_list_sort(&reread->parts_done);
}

static void forget_progress(struct syncer *syncer)
{
    syncer->world_count++;
    for (size_t i = 0; i < syncer->plan.sources.count; i++)
        source_progress_clear(&syncer->progress[i]);
}

/* Returns whether it is worth trying again soon. */
static bool run_source(struct syncer *syncer, size_t index, struct reread *reread)
{
    struct sync sync = syncer->sync;
    sync.source = &syncer->plan.sources.items[index];
    sync.meter = &syncer->meters[index];
    if (reread) {
        sync.reread = &reread->scope;
        sync.parts_done = &reread->parts_done;
        sync.slice = REREAD_SLICE;
    }
    pthread_mutex_lock(&syncer->lock);
    unsigned world_count = syncer->world_count;
    pthread_mutex_unlock(&syncer->lock);

    struct sync_report report;
    struct fault err;
    bool ok = sync_run(&sync, &report, &err), watches = syncer->plan.watches;
    if (!ok)
        *list_add(&report.errors) = text_copy(err.message);
    bool retries = !ok || report.was_busy || (watches && report.errors.count && !report.pause);
    syncer->is_unsettled |= report.is_unsettled;
    if (report.has_started_season)
        wake_peers(syncer);
    if (reread)
        note_reread(reread, &report, ok ? NULL : &err);
    bool watches_more = watches && watch_add(syncer->watch, &report.folders, report.concerns);
    watches_more |= watches && watch_add(syncer->watch, &report.link_folders, NULL);

    pthread_mutex_lock(&syncer->lock);
    bool is_up_to_date = world_count == syncer->world_count && !syncer->stopping;
    if (report.has_started_season)
        forget_progress(syncer);
    if (is_up_to_date && !report.awaits_upload) {
        source_progress_update(&syncer->progress[index], &report, ok);
        syncer->progress[index].has_been_read |= ok && !reread;
    }
    syncer->is_woken |=
        watches_more || report.has_started_season || (reread && (!ok || report.was_busy));
    pthread_mutex_unlock(&syncer->lock);
    sync_report_clear(&report);
    return retries;
}

/* Logs, once, that the map does not show what its sources fill. */
static void notice_archive(struct syncer *syncer)
{
    struct db *db = syncer->sync.reader->db;
    struct season current;
    struct fault ignored;
    db_begin_read(db);
    char *notice = season_current(db, syncer->sync.map.text, &current)
                       ? season_explain_archive(db, &current)
                       : NULL;
    db_end(db, &ignored);
    if (notice && !(syncer->archive_notice && text_equal(notice, syncer->archive_notice)))
        log_warning("%s", notice);
    free(syncer->archive_notice);
    syncer->archive_notice = notice;
    syncer->shows_archive = notice != NULL;
}

static bool run_sources(struct syncer *syncer)
{
    bool retries = false;
    syncer->is_unsettled = false;
    notice_archive(syncer);
    for (size_t i = 0; i < syncer->plan.sources.count; i++)
        retries |= run_source(syncer, i, NULL);
    return retries;
}

static void refuse_reread(struct reread *reread)
{
    text_list_clear(&reread->parts_done);
    fault_set(&reread->fault, FAULT_BUSY, "the map's sources are being stopped or replaced");
    reread->done(reread);
}

/* Does one slice of the first reread, which then goes last. Returns whether there was one. */
static bool serve_reread(struct syncer *syncer)
{
    pthread_mutex_lock(&syncer->lock);
    struct reread *reread = syncer->rereads;
    pthread_mutex_unlock(&syncer->lock);
    if (!reread)
        return false;
    run_source(syncer, reread->source, reread);
    bool is_done = reread->source == syncer->plan.sources.count && !syncer->stopping;
    pthread_mutex_lock(&syncer->lock);
    DL_DELETE(syncer->rereads, reread);
    if (!is_done)
        DL_APPEND(syncer->rereads, reread);
    pthread_mutex_unlock(&syncer->lock);
    if (is_done)
        reread->done(reread);
    return true;
}

static bool take_wake(struct syncer *syncer)
{
    pthread_mutex_lock(&syncer->lock);
    bool was_woken = syncer->is_woken;
    syncer->is_woken = false;
    pthread_mutex_unlock(&syncer->lock);
    return was_woken;
}

static void *follow(void *argument)
{
    struct syncer *syncer = argument;
    micros next_run = 0, rested = 0, retry = FIRST_RETRY;
    while (!syncer->has_begun && !syncer->stopping)
        watch_wait(syncer->watch, NEVER);
    while (!syncer->stopping) {
        bool is_busy = take_wake(syncer) || clock_now() >= next_run;
        if (is_busy) {
            /* A game that saves all the time must not keep us reading all the time. */
            micros start = clock_now();
            bool retries = run_sources(syncer);
            rested = clock_now() + MIN(clock_now() - start, RESCAN_INTERVAL);
            if (retries || syncer->is_unsettled)
                next_run = clock_now() + (syncer->is_unsettled ? UNSETTLED_RETRY : retry);
            else
                next_run = syncer->plan.watches ? clock_now() + RESCAN_INTERVAL : NEVER;
            retry = retries ? MIN(2 * retry, RESCAN_INTERVAL) : FIRST_RETRY;
        }
        is_busy |= serve_reread(syncer);
        if (watch_wait(syncer->watch, is_busy ? 0 : next_run))
            next_run = MIN(next_run, rested);
    }
    return NULL;
}

struct syncer *syncer_new(struct store *store, const char *map, const struct sync_plan *plan,
                          struct fault *err)
{
    struct reader *reader = reader_open(store->path, err);
    struct watch *watch = reader ? watch_new(err) : NULL;
    if (!watch) {
        reader_close(reader);
        return NULL;
    }
    struct syncer *syncer = NEW(struct syncer);
    syncer->plan = sync_plan_copy(plan);
    syncer->plan.map = name_of(map);
    syncer->sync = sync_of_plan(store, reader, &syncer->plan);
    syncer->sync.may_have_moved = true;
    syncer->sync.list_peers = list_peers;
    syncer->sync.stopping = &syncer->stopping;
    syncer->watch = watch;
    syncer->progress = allocate_zeroed(plan->sources.count, sizeof *syncer->progress);
    syncer->meters = allocate_zeroed(plan->sources.count, sizeof *syncer->meters);
    pthread_mutex_init(&syncer->lock, NULL);
    pthread_mutex_lock(&all.lock);
    DL_PREPEND(all.syncers, syncer);
    pthread_mutex_unlock(&all.lock);
    if (thread_start(&syncer->thread, "syncer", follow, syncer, err))
        return syncer;
    syncer->stopping = true; /* There is no thread to stop. */
    syncer_free(syncer);
    return NULL;
}

void syncer_begin(struct syncer *syncer)
{
    syncer->has_begun = true;
    watch_interrupt(syncer->watch);
}

void syncer_stop(struct syncer *syncer)
{
    if (atomic_exchange(&syncer->stopping, true))
        return;
    watch_interrupt(syncer->watch);
    pthread_join(syncer->thread, NULL);
    struct reread *reread, *next;
    DL_FOREACH_SAFE (syncer->rereads, reread, next)
        refuse_reread(reread);
}

void syncer_free(struct syncer *syncer)
{
    syncer_stop(syncer);
    pthread_mutex_lock(&all.lock);
    DL_DELETE(all.syncers, syncer);
    pthread_mutex_unlock(&all.lock);
    forget_progress(syncer);
    free(syncer->meters);
    free(syncer->progress);
    free(syncer->archive_notice);
    sync_plan_clear(&syncer->plan);
    watch_free(syncer->watch);
    reader_close(syncer->sync.reader);
    free(syncer);
}

const char *syncer_map(const struct syncer *syncer)
{
    return syncer->sync.map.text;
}

bool syncer_follows(const struct syncer *syncer, const struct sync_plan *plan)
{
    return sync_plans_equal(&syncer->plan, plan);
}

void syncer_reread(struct syncer *syncer, struct reread *reread)
{
    if (syncer->stopping) {
        refuse_reread(reread);
        return;
    }
    pthread_mutex_lock(&syncer->lock);
    int waiting = 0, own = 0;
    for (const struct reread *other = syncer->rereads; other; other = other->next) {
        waiting++;
        own += reread->asker && other->asker == reread->asker;
    }
    bool has_room = waiting < REREADS_MAX && own < REREADS_PER_ASKER;
    if (has_room)
        DL_APPEND(syncer->rereads, reread);
    pthread_mutex_unlock(&syncer->lock);
    watch_interrupt(syncer->watch);
    if (has_room)
        return;
    fault_set(&reread->fault, FAULT_BUSY, "the limit of %d waiting invalidations%s is reached",
              own < REREADS_PER_ASKER ? REREADS_MAX : REREADS_PER_ASKER,
              own < REREADS_PER_ASKER ? "" : " for one token");
    reread->done(reread);
}

void syncer_wake(struct syncer *syncer, bool follows_another_season)
{
    pthread_mutex_lock(&syncer->lock);
    syncer->is_woken = true;
    if (follows_another_season)
        forget_progress(syncer);
    pthread_mutex_unlock(&syncer->lock);
    watch_interrupt(syncer->watch);
}

bool syncer_is_ready(struct syncer *syncer)
{
    bool is_ready = true;
    pthread_mutex_lock(&syncer->lock);
    for (size_t i = 0; i < syncer->plan.sources.count; i++)
        is_ready &= syncer->progress[i].has_been_read;
    pthread_mutex_unlock(&syncer->lock);
    return is_ready;
}

bool syncer_shows_archive(struct syncer *syncer)
{
    return syncer->shows_archive;
}

status_list syncer_statuses(struct syncer *syncer)
{
    status_list statuses = {0};
    pthread_mutex_lock(&syncer->lock);
    for (size_t i = 0; i < syncer->plan.sources.count; i++)
        *list_add(&statuses) = source_status_of(&syncer->progress[i],
                                                &syncer->plan.sources.items[i], &syncer->meters[i]);
    pthread_mutex_unlock(&syncer->lock);
    return statuses;
}
