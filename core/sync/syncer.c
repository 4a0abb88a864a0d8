#include "core/sync/syncer.h"

#include "core/base/hash_table.h"
#include "core/base/log.h"
#include "core/base/thread.h"
#include "core/sync/watch.h"

#include <sys/param.h>

/* Network and container mounts may give no events at all. */
#define RESCAN_INTERVAL (10 * SECOND)
#define FIRST_RETRY (250 * MILLISECOND)

enum {
    REREADS_MAX = 256
};

enum state {
    READING,
    CURRENT,
    WAITING,
    PAUSED
};

const char *const source_states[] = {"reading", "current", "waiting", "paused", NULL};

struct status {
    enum state state;
    const struct source_kind *kind;
    char content_key[CONTENT_KEY_MAX + 1];
    bool has_been_read, has_complaints;
    text_list problems; /* of the latest pass */
};

struct follower {
    struct sync sync;
    source_list sources;
    bool watches;
    struct watch *watch;
    pthread_t thread;
    atomic_bool stopping;

    pthread_mutex_t lock; /* guards everything below */
    struct status *statuses;
    struct reread *rereads;
    bool is_woken;
    unsigned world_count; /* tells a pass that its world has been left behind */
};

static bool list_has(const text_list *list, const char *text)
{
    list_each (item, list)
        if (text_equal(*item, text))
            return true;
    return false;
}

/* Takes the report's problems, and logs only those that are new. */
static void note_pass(struct status *status, const struct source *source, enum state state,
                      struct sync_report *report)
{
    list_each (problem, &report->problems)
        if (!list_has(&status->problems, *problem))
            log_warning("%s", *problem);
    if (state == CURRENT)
        sync_report_log(report, source,
                        status->state == CURRENT ? LOG_LEVEL_DEBUG : LOG_LEVEL_INFO);
    /* A complaint holds until a later pass reads something. */
    if (report->problems.count || report->parts_read || !status->has_complaints) {
        text_list_clear(&status->problems);
        status->problems = report->problems;
        status->has_complaints = report->complaints.count;
        report->problems = (text_list){0};
    }
    status->kind = report->kind;
    memcpy(status->content_key, report->content_key, sizeof status->content_key);
    status->state = state;
}

static void note_reread(struct reread *reread, const struct sync_report *report,
                        const struct fault *err)
{
    reread->changed += report->changed;
    list_each (problem, &report->problems)
        *list_add(&reread->problems) = text_copy(*problem);
    if (err && report->store_failed)
        reread->fault = *err;
    else if (report->was_busy)
        fault_set(&reread->fault, FAULT_BUSY,
                  "another program has locked a source or is replacing it");
}

/* Returns whether it is worth trying again soon. */
static bool run_pass(struct follower *follower, size_t index, struct reread *reread)
{
    struct sync sync = follower->sync;
    sync.source = &follower->sources.items[index];
    sync.forced = reread ? &reread->area : NULL;
    sync.counted = reread ? reread->counted : NULL;
    sync.is_confined = reread && reread->is_confined;
    pthread_mutex_lock(&follower->lock);
    unsigned world_count = follower->world_count;
    pthread_mutex_unlock(&follower->lock);

    struct sync_report report;
    struct fault err;
    bool ok = sync_run(&sync, &report, &err);
    if (!ok)
        *list_add(&report.problems) = text_copy(err.message);
    bool retries =
        !ok || report.was_busy || (follower->watches && report.problems.count && !report.is_paused);
    list_each (complaint, &report.complaints)
        *list_add(&report.problems) = text_copy(*complaint);
    if (reread)
        note_reread(reread, &report, ok ? NULL : &err);
    bool watches_more = follower->watches && watch_add(follower->watch, &report.folders);

    pthread_mutex_lock(&follower->lock);
    struct status *status = &follower->statuses[index];
    if (world_count == follower->world_count && !follower->stopping) {
        note_pass(status, sync.source,
                  !ok                ? WAITING
                  : report.is_paused ? PAUSED
                                     : CURRENT,
                  &report);
        status->has_been_read |= ok && !reread;
    }
    follower->is_woken |= watches_more || (reread && (!ok || report.was_busy));
    pthread_mutex_unlock(&follower->lock);
    sync_report_clear(&report);
    return retries;
}

static bool run_passes(struct follower *follower, struct reread *reread)
{
    bool retries = false;
    for (size_t i = 0; i < follower->sources.count; i++)
        retries |= run_pass(follower, i, reread);
    return retries;
}

static void refuse_reread(struct reread *reread)
{
    fault_set(&reread->fault, FAULT_BUSY, "the map's sources are being stopped or replaced");
    reread->done(reread);
}

/* Returns whether there was one. */
static bool serve_reread(struct follower *follower)
{
    pthread_mutex_lock(&follower->lock);
    struct reread *reread = follower->rereads;
    if (reread)
        DL_DELETE(follower->rereads, reread);
    pthread_mutex_unlock(&follower->lock);
    if (!reread)
        return false;
    run_passes(follower, reread);
    if (follower->stopping)
        refuse_reread(reread);
    else
        reread->done(reread);
    return true;
}

static bool take_wake(struct follower *follower)
{
    pthread_mutex_lock(&follower->lock);
    bool was_woken = follower->is_woken;
    follower->is_woken = false;
    pthread_mutex_unlock(&follower->lock);
    return was_woken;
}

static void *follow(void *argument)
{
    struct follower *follower = argument;
    micros next_pass = 0, rested = 0, retry = FIRST_RETRY;
    while (!follower->stopping) {
        bool is_busy = take_wake(follower) || clock_now() >= next_pass;
        if (is_busy) {
            /* A game that saves all the time must not keep us reading all the time. */
            micros start = clock_now();
            bool retries = run_passes(follower, NULL);
            rested = clock_now() + MIN(clock_now() - start, RESCAN_INTERVAL);
            if (retries)
                next_pass = clock_now() + retry;
            else
                next_pass = follower->watches ? clock_now() + RESCAN_INTERVAL : NEVER;
            retry = retries ? MIN(2 * retry, RESCAN_INTERVAL) : FIRST_RETRY;
        }
        is_busy |= serve_reread(follower);
        if (watch_wait(follower->watch, is_busy ? 0 : next_pass))
            next_pass = MIN(next_pass, rested);
    }
    return NULL;
}

struct follower *follower_start(struct store *store, const char *map, const source_list *sources,
                                bool watches, struct fault *err)
{
    struct db *reader = store_open_reader(store->path, err);
    if (!reader)
        return NULL;
    struct follower *follower = NEW(struct follower);
    follower->sync = (struct sync){store, reader, name_of(map), .succeeds = true,
                                   .stopping = &follower->stopping};
    follower->sources = source_list_copy(sources);
    follower->watches = watches;
    follower->watch = watch_new();
    follower->statuses = allocate_zeroed(sources->count, sizeof *follower->statuses);
    pthread_mutex_init(&follower->lock, NULL);
    follower->thread = thread_start("follower", follow, follower);
    return follower;
}

void follower_stop(struct follower *follower)
{
    if (atomic_exchange(&follower->stopping, true))
        return;
    watch_interrupt(follower->watch);
    pthread_join(follower->thread, NULL);
    struct reread *reread, *next;
    DL_FOREACH_SAFE (follower->rereads, reread, next)
        refuse_reread(reread);
}

void follower_free(struct follower *follower)
{
    follower_stop(follower);
    for (size_t i = 0; i < follower->sources.count; i++)
        text_list_clear(&follower->statuses[i].problems);
    free(follower->statuses);
    source_list_clear(&follower->sources);
    watch_free(follower->watch);
    db_close(follower->sync.reader);
    free(follower);
}

const char *follower_map(const struct follower *follower)
{
    return follower->sync.map.text;
}

bool follower_follows(const struct follower *follower, const source_list *sources, bool watches)
{
    return follower->watches == watches && source_lists_equal(&follower->sources, sources);
}

void follower_reread(struct follower *follower, struct reread *reread)
{
    if (follower->stopping) {
        refuse_reread(reread);
        return;
    }
    pthread_mutex_lock(&follower->lock);
    int waiting;
    const struct reread *other;
    DL_COUNT(follower->rereads, other, waiting);
    if (waiting < REREADS_MAX)
        DL_APPEND(follower->rereads, reread);
    pthread_mutex_unlock(&follower->lock);
    watch_interrupt(follower->watch);
    if (waiting < REREADS_MAX)
        return;
    fault_set(&reread->fault, FAULT_BUSY, "the limit of %d waiting invalidations is reached",
              REREADS_MAX);
    reread->done(reread);
}

void follower_wake(struct follower *follower, bool is_new_world)
{
    pthread_mutex_lock(&follower->lock);
    follower->is_woken = true;
    follower->world_count += is_new_world;
    for (size_t i = 0; is_new_world && i < follower->sources.count; i++) {
        follower->statuses[i].state = READING;
        follower->statuses[i].has_been_read = false;
        text_list_clear(&follower->statuses[i].problems);
    }
    pthread_mutex_unlock(&follower->lock);
    watch_interrupt(follower->watch);
}

bool follower_is_ready(struct follower *follower)
{
    bool is_ready = true;
    pthread_mutex_lock(&follower->lock);
    for (size_t i = 0; i < follower->sources.count; i++)
        is_ready &= follower->statuses[i].has_been_read;
    pthread_mutex_unlock(&follower->lock);
    return is_ready;
}

json_t *follower_describe(struct follower *follower)
{
    json_t *described = json_array();
    pthread_mutex_lock(&follower->lock);
    for (size_t i = 0; i < follower->sources.count; i++) {
        const struct source *source = &follower->sources.items[i];
        const struct status *status = &follower->statuses[i];
        size_t problems = status->problems.count;
        json_t *error = problems ? json_mended_string(status->problems.items[problems - 1]) : NULL;
        json_array_append_new(described, json_pack("{s:o, s:s, s:s?, s:s, s:s, s:o?}", "path",
                                                   json_mended_string(source->path), "layer",
                                                   source->layer.text, "kind",
                                                   status->kind ? status->kind->id : NULL, "fills",
                                                   status->content_key, "state",
                                                   source_states[status->state], "error", error));
    }
    pthread_mutex_unlock(&follower->lock);
    return described;
}
