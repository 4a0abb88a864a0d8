#include "server/daemon/updater.h"

#include "core/base/log.h"
#include "core/base/thread.h"
#include "server/daemon/greeting.h"
#include "server/daemon/service_update.h"
#include "server/daemon/systemd.h"
#include "server/demo/demo.h"
#include "server/demo/explorers.h"
#include "server/maps/arrivals.h"
#include "server/maps/load.h"

#include <semaphore.h>
#include <sys/param.h>
#include <utlist.h>

#define SHORTEST_PAUSE SECOND
#define LONGEST_PAUSE (60 * SECOND)

enum {
    PAUSE_PER_LOOK = 200 /* Looking into a world's database is dear, so it is done less often. */
};

struct updater {
    struct service *service;
    const struct options *options;
    struct settings *at_start;
    pthread_t thread;
    struct loop_message apply, end;
    sem_t applied;
    bool has_ended; /* Only the loop uses this flag. */

    /* Only the thread uses these. */
    struct settings *given;
    struct service_update update;
    micros pause;   /* between looks for arrivals */
    char *arrivals; /* those that an update could not take in, or NULL */

    pthread_mutex_t lock; /* The lock guards everything below. */
    pthread_cond_t wake;
    struct update_waiter *waiters;
    bool wants_reload, is_stopping;
};

static bool limits_equal(const struct limits *a, const struct limits *b)
{
    return a->chunk_batch == b->chunk_batch && a->json_body == b->json_body &&
           a->in_flight == b->in_flight && a->pool == b->pool &&
           a->live_markers == b->live_markers && a->token_live_markers == b->token_live_markers &&
           a->batch_pages == b->batch_pages && a->batch_markers == b->batch_markers &&
           a->connections == b->connections && a->streams == b->streams &&
           a->waypoints == b->waypoints;
}

static void warn_of_restart(const struct settings *running, const struct settings *loaded)
{
    const struct daemon_settings *a = &running->daemon, *b = &loaded->daemon;
    if (!text_equal(running->db, loaded->db) || !text_equal(a->address.host, b->address.host) ||
        a->address.port != b->address.port || a->workers != b->workers ||
        !limits_equal(&a->limits, &b->limits))
        log_warning(
            "changes to db, listen, workers, pool_mb and limits take effect at the next start");
}

static void apply_on_loop(struct loop_message *message)
{
    struct updater *updater = CONTAINER(message, struct updater, apply);
    service_update_apply(&updater->update, updater->service);
    sem_post(&updater->applied);
}

static void end_on_loop(struct loop_message *message)
{
    CONTAINER(message, struct updater, end)->has_ended = true;
}

static bool update(struct updater *updater, struct settings *given, struct fault *err)
{
    if (!service_update_prepare(&updater->update, updater->service, given, err))
        return false;
    loop_post(updater->service->loop, &updater->apply);
    while (sem_wait(&updater->applied) != 0) /* A signal may interrupt the wait. */
        continue;
    service_update_finish(&updater->update);
    updater->given = given; /* The service's settings keep it. */
    return true;
}

static bool load_and_update(struct updater *updater, json_t *config)
{
    struct diagnostics diagnostics = {0};
    struct fault err;
    struct settings *given =
        settings_load(updater->options, updater->service->store->path, config, &diagnostics);
    greeting_log_servers(given);
    bool ok = diagnostics_log(&diagnostics, false);
    if (ok && !config)
        warn_of_restart(updater->at_start, given);
    if (ok && !(ok = update(updater, given, &err)))
        log_error("%s", err.message);
    if (ok)
        greeting_log_maps(updater->service->settings);
    settings_release(given);
    return ok;
}

static void reload(struct updater *updater)
{
    if (load_and_update(updater, NULL))
        log_info("reloaded the configuration");
    else
        log_error("not reloaded: the running configuration stays");
    systemd_notify_ready();
}

static micros thread_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return micros_of(used);
}

/* The config is not read again here, since the operator may be in the middle of editing it. */
static void look_for_arrivals(struct updater *updater)
{
    micros start = thread_time();
    char *arrivals = maps_find_arrivals(updater->given);
    updater->pause =
        MIN(MAX((thread_time() - start) * PAUSE_PER_LOOK, SHORTEST_PAUSE), LONGEST_PAUSE);
    if (arrivals && !texts_equal_or_absent(arrivals, updater->arrivals)) {
        log_info("found %s", arrivals);
        if (!load_and_update(updater, updater->given->config))
            log_error("the maps stay as they are until that is mended, and a reload or restart");
        free(arrivals);
        arrivals = maps_find_arrivals(updater->given);
    }
    free(updater->arrivals);
    updater->arrivals = arrivals;
}

static void refresh(struct updater *updater, struct update_waiter *waiters)
{
    struct fault err;
    bool ok = update(updater, updater->given, &err);
    struct update_waiter *waiter, *following;
    DL_FOREACH_SAFE (waiters, waiter, following)
        waiter->done(waiter, ok ? NULL : &err);
}

static void *run_updater(void *argument)
{
    struct updater *updater = argument;
    pthread_mutex_lock(&updater->lock);
    while (!updater->is_stopping || updater->waiters) {
        if (!updater->waiters && !updater->wants_reload)
            condition_wait_until(&updater->wake, &updater->lock,
                                 maps_await_arrivals(updater->given) ? clock_now() + updater->pause
                                                                     : NEVER);
        struct update_waiter *waiters = updater->waiters;
        bool wants_reload = updater->wants_reload, is_stopping = updater->is_stopping;
        updater->waiters = NULL;
        updater->wants_reload = false;
        pthread_mutex_unlock(&updater->lock);
        if (waiters)
            refresh(updater, waiters);
        if (!is_stopping)
            (wants_reload ? reload : look_for_arrivals)(updater);
        pthread_mutex_lock(&updater->lock);
    }
    pthread_mutex_unlock(&updater->lock);
    loop_post(updater->service->loop, &updater->end);
    return NULL;
}

static bool start_demo(struct service *service, struct fault *err)
{
    const char *map = service->settings->demo_map.text;
    if (!*map)
        return true;
    if (!demo_seed(service->store, map, err))
        return false;
    service->explorers = explorers_start(service->store, map, err);
    return service->explorers;
}

/* The loop does not turn yet, so this thread does its part too. */
static bool apply_first_settings(struct service *service, struct settings *given, struct fault *err)
{
    struct service_update first;
    if (!service_update_prepare(&first, service, given, err))
        return false;
    bool ok = start_demo(service, err);
    service_update_apply(&first, service);
    service_update_finish(&first);
    return ok;
}

bool updater_start(struct service *service, const struct options *options, struct fault *err)
{
    struct settings *given = service->settings;
    if (!apply_first_settings(service, given, err))
        return false;
    struct updater *updater = NEW(struct updater);
    *updater = (struct updater){service,
                                options,
                                settings_retain(given),
                                .apply.handle = apply_on_loop,
                                .end.handle = end_on_loop,
                                .given = given,
                                .pause = SHORTEST_PAUSE};
    sem_init(&updater->applied, 0, 0);
    pthread_mutex_init(&updater->lock, NULL);
    condition_init(&updater->wake);
    if (thread_start(&updater->thread, "updater", run_updater, updater, err))
        return (service->updater = updater);
    settings_release(given);
    free(updater);
    return false;
}

static void raise_flag(struct updater *updater, bool *flag)
{
    pthread_mutex_lock(&updater->lock);
    *flag = true;
    pthread_cond_signal(&updater->wake);
    pthread_mutex_unlock(&updater->lock);
}

void updater_reload(struct updater *updater)
{
    systemd_notify_reloading();
    raise_flag(updater, &updater->wants_reload);
}

bool updater_refresh(struct updater *updater, struct update_waiter *waiter, struct fault *err)
{
    pthread_mutex_lock(&updater->lock);
    bool is_running = !updater->is_stopping;
    if (is_running)
        DL_APPEND(updater->waiters, waiter);
    pthread_cond_signal(&updater->wake);
    pthread_mutex_unlock(&updater->lock);
    return is_running || fail(err, FAULT_BUSY,
                              "the daemon is stopping; the change takes effect at its next start");
}

void updater_stop(struct updater *updater)
{
    raise_flag(updater, &updater->is_stopping);
}

bool updater_has_ended(const struct updater *updater)
{
    return updater->has_ended;
}

void updater_free(struct updater *updater)
{
    pthread_join(updater->thread, NULL);
    sem_destroy(&updater->applied);
    settings_release(updater->at_start);
    free(updater->arrivals);
    free(updater);
}
