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
    bool has_been_read, has_warnings;
    text_list errors, omissions; /* of the latest pass */
};

struct syncer {
    struct sync sync;
    source_list sources;
    bool watches;
    struct watch *watch;
    pthread_t thread;
    atomic_bool has_begun, stopping;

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

/* Takes the report's errors, and logs only those that are new. */
static void note_pass(struct status *status, const struct source *source, enum state state,
                      struct sync_report *report)
{
    list_each (error, &report->errors)
        if (!list_has(&status->errors, *error))
            log_warning("%s", *error);
    list_each (omission, &report->omissions)
        if (!list_has(&status->omissions, *omission))
            log_warning("%s", *omission);
    text_list_clear(&status->omissions);
    status->omissions = report->omissions;
    report->omissions = (text_list){0};
    if (state == CURRENT)
        sync_report_log(report, source,
                        status->state == CURRENT ? LOG_LEVEL_DEBUG : LOG_LEVEL_INFO);
    /* A warning holds until a later pass reads something. */
    if (report->errors.count || report->parts_read || !status->has_warnings) {
        text_list_clear(&status->errors);
        status->errors = report->errors;
        status->has_warnings = report->warnings.count;
        report->errors = (text_list){0};
    }
    status->kind = report->kind;
    memcpy(status->content_key, report->content_key, sizeof status->content_key);
    status->state = state;
}

static void note_reread(struct reread *reread, const struct sync_report *report,
                        const struct fault *err)
{
    reread->changed += report->changed;
    list_each (error, &report->errors)
        *list_add(&reread->errors) = text_copy(*error);
    list_each (omission, &report->omissions)
        *list_add(&reread->errors) = text_copy(*omission);
    if (err && report->store_failed)
        reread->fault = *err;
    else if (report->was_busy)
        fault_set(&reread->fault, FAULT_BUSY,
                  "another program has locked a source or is replacing it");
}

/* Returns whether it is worth trying again soon. */
static bool run_pass(struct syncer *syncer, size_t index, struct reread *reread)
{
    struct sync sync = syncer->sync;
    sync.source = &syncer->sources.items[index];
    sync.forced = reread ? &reread->area : NULL;
    sync.counted = reread ? reread->counted : NULL;
    sync.is_confined = reread && reread->is_confined;
    pthread_mutex_lock(&syncer->lock);
    unsigned world_count = syncer->world_count;
    pthread_mutex_unlock(&syncer->lock);

    struct sync_report report;
    struct fault err;
    bool ok = sync_run(&sync, &report, &err);
    if (!ok)
        *list_add(&report.errors) = text_copy(err.message);
    bool retries =
        !ok || report.was_busy || (syncer->watches && report.errors.count && !report.is_paused);
    list_each (warning, &report.warnings)
        *list_add(&report.errors) = text_copy(*warning);
    if (reread)
        note_reread(reread, &report, ok ? NULL : &err);
    bool watches_more = syncer->watches && watch_add(syncer->watch, &report.folders);

    pthread_mutex_lock(&syncer->lock);
    struct status *status = &syncer->statuses[index];
    if (world_count == syncer->world_count && !syncer->stopping) {
        note_pass(status, sync.source,
                  !ok                ? WAITING
                  : report.is_paused ? PAUSED
                                     : CURRENT,
                  &report);
        status->has_been_read |= ok && !reread;
    }
    syncer->is_woken |= watches_more || (reread && (!ok || report.was_busy));
    pthread_mutex_unlock(&syncer->lock);
    sync_report_clear(&report);
    return retries;
}

static bool run_passes(struct syncer *syncer, struct reread *reread)
{
    bool retries = false;
    for (size_t i = 0; i < syncer->sources.count; i++)
        retries |= run_pass(syncer, i, reread);
    return retries;
}

static void refuse_reread(struct reread *reread)
{
    fault_set(&reread->fault, FAULT_BUSY, "the map's sources are being stopped or replaced");
    reread->done(reread);
}

/* Returns whether there was one. */
static bool serve_reread(struct syncer *syncer)
{
    pthread_mutex_lock(&syncer->lock);
    struct reread *reread = syncer->rereads;
    if (reread)
        DL_DELETE(syncer->rereads, reread);
    pthread_mutex_unlock(&syncer->lock);
    if (!reread)
        return false;
    run_passes(syncer, reread);
    if (syncer->stopping)
        refuse_reread(reread);
    else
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
    micros next_pass = 0, rested = 0, retry = FIRST_RETRY;
    while (!syncer->has_begun && !syncer->stopping)
        watch_wait(syncer->watch, NEVER);
    while (!syncer->stopping) {
        bool is_busy = take_wake(syncer) || clock_now() >= next_pass;
        if (is_busy) {
            /* A game that saves all the time must not keep us reading all the time. */
            micros start = clock_now();
            bool retries = run_passes(syncer, NULL);
            rested = clock_now() + MIN(clock_now() - start, RESCAN_INTERVAL);
            if (retries)
                next_pass = clock_now() + retry;
            else
                next_pass = syncer->watches ? clock_now() + RESCAN_INTERVAL : NEVER;
            retry = retries ? MIN(2 * retry, RESCAN_INTERVAL) : FIRST_RETRY;
        }
        is_busy |= serve_reread(syncer);
        if (watch_wait(syncer->watch, is_busy ? 0 : next_pass))
            next_pass = MIN(next_pass, rested);
    }
    return NULL;
}

struct syncer *syncer_new(struct store *store, const char *map, const source_list *sources,
                          bool watches, struct fault *err)
{
    struct reader *reader = reader_open(store->path, err);
    struct watch *watch = reader ? watch_new(err) : NULL;
    if (!watch) {
        reader_close(reader);
        return NULL;
    }
    struct syncer *syncer = NEW(struct syncer);
    syncer->sync =
        (struct sync){store, reader, name_of(map), .succeeds = true, .stopping = &syncer->stopping};
    syncer->sources = source_list_copy(sources);
    syncer->watches = watches;
    syncer->watch = watch;
    syncer->statuses = allocate_zeroed(sources->count, sizeof *syncer->statuses);
    pthread_mutex_init(&syncer->lock, NULL);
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
    for (size_t i = 0; i < syncer->sources.count; i++) {
        text_list_clear(&syncer->statuses[i].errors);
        text_list_clear(&syncer->statuses[i].omissions);
    }
    free(syncer->statuses);
    source_list_clear(&syncer->sources);
    watch_free(syncer->watch);
    reader_close(syncer->sync.reader);
    free(syncer);
}

const char *syncer_map(const struct syncer *syncer)
{
    return syncer->sync.map.text;
}

bool syncer_follows(const struct syncer *syncer, const source_list *sources, bool watches)
{
    return syncer->watches == watches && source_lists_equal(&syncer->sources, sources);
}

void syncer_reread(struct syncer *syncer, struct reread *reread)
{
    if (syncer->stopping) {
        refuse_reread(reread);
        return;
    }
    pthread_mutex_lock(&syncer->lock);
    int waiting;
    const struct reread *other;
    DL_COUNT(syncer->rereads, other, waiting);
    if (waiting < REREADS_MAX)
        DL_APPEND(syncer->rereads, reread);
    pthread_mutex_unlock(&syncer->lock);
    watch_interrupt(syncer->watch);
    if (waiting < REREADS_MAX)
        return;
    fault_set(&reread->fault, FAULT_BUSY, "the limit of %d waiting invalidations is reached",
              REREADS_MAX);
    reread->done(reread);
}

void syncer_wake(struct syncer *syncer, bool is_new_world)
{
    pthread_mutex_lock(&syncer->lock);
    syncer->is_woken = true;
    syncer->world_count += is_new_world;
    for (size_t i = 0; is_new_world && i < syncer->sources.count; i++) {
        syncer->statuses[i].state = READING;
        syncer->statuses[i].has_been_read = false;
        text_list_clear(&syncer->statuses[i].errors);
    }
    pthread_mutex_unlock(&syncer->lock);
    watch_interrupt(syncer->watch);
}

bool syncer_is_ready(struct syncer *syncer)
{
    bool is_ready = true;
    pthread_mutex_lock(&syncer->lock);
    for (size_t i = 0; i < syncer->sources.count; i++)
        is_ready &= syncer->statuses[i].has_been_read;
    pthread_mutex_unlock(&syncer->lock);
    return is_ready;
}

/* Returns the last error and every omission as one string, or NULL if there are none. */
static json_t *describe_error(const struct status *status)
{
    text_list messages = {0};
    if (status->errors.count)
        *list_add(&messages) = status->errors.items[status->errors.count - 1];
    list_each (omission, &status->omissions)
        *list_add(&messages) = *omission;
    char *joined = text_list_join(&messages, ". ");
    json_t *error = messages.count ? json_mended_string(joined) : NULL;
    free(joined);
    free(messages.items);
    return error;
}

json_t *syncer_describe(struct syncer *syncer)
{
    json_t *described = json_array();
    pthread_mutex_lock(&syncer->lock);
    for (size_t i = 0; i < syncer->sources.count; i++) {
        const struct source *source = &syncer->sources.items[i];
        const struct status *status = &syncer->statuses[i];
        json_t *error = describe_error(status);
        json_append_take(&described,
                         json_pack("{s:o, s:s, s:s?, s:s, s:s, s:o?}", "path",
                                   json_mended_string(source->path), "layer", source->layer.text,
                                   "kind", status->kind ? status->kind->id : NULL, "fills",
                                   status->content_key, "state", source_states[status->state],
                                   "error", error));
    }
    pthread_mutex_unlock(&syncer->lock);
    return described;
}
