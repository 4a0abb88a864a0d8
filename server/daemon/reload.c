#include "server/daemon/reload.h"

#include "core/base/log.h"
#include "core/base/thread.h"
#include "server/config/load.h"
#include "server/daemon/greeting.h"
#include "server/daemon/service_update.h"

#include <semaphore.h>

struct reload {
    struct service *service;
    const struct options *options;
    const struct settings *at_start;
    pthread_t thread;
    struct settings *settings;
    struct service_update update;
    struct loop_message apply, end;
    sem_t applied;
    bool has_ended; /* Only the loop uses this flag. */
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
    struct reload *reload = CONTAINER(message, struct reload, apply);
    service_update_apply(&reload->update, reload->service);
    sem_post(&reload->applied);
}

static void end_on_loop(struct loop_message *message)
{
    CONTAINER(message, struct reload, end)->has_ended = true;
}

static bool prepare(struct reload *reload)
{
    struct diagnostics diagnostics = {0};
    struct fault err;
    reload->settings = settings_load(reload->options, reload->service->store->path, &diagnostics);
    if (!diagnostics_log(&diagnostics, false))
        return false;
    warn_of_restart(reload->at_start, reload->settings);
    if (service_update_prepare(&reload->update, reload->service, reload->settings, &err))
        return true;
    log_error("%s", err.message);
    return false;
}

static void *run_reload(void *argument)
{
    struct reload *reload = argument;
    if (prepare(reload)) {
        loop_post(reload->service->loop, &reload->apply);
        while (sem_wait(&reload->applied) != 0) /* A signal may interrupt the wait. */
            continue;
        service_update_finish(&reload->update);
        greeting_log_maps(reload->settings);
        log_info("reloaded the configuration");
    } else
        log_error("not reloaded: the running configuration stays");
    loop_post(reload->service->loop, &reload->end);
    return NULL;
}

struct reload *reload_start(struct service *service, const struct options *options,
                            const struct settings *at_start)
{
    struct reload *reload = NEW(struct reload);
    *reload = (struct reload){service, options, at_start, .apply.handle = apply_on_loop,
                              .end.handle = end_on_loop};
    sem_init(&reload->applied, 0, 0);
    struct fault err;
    if (thread_start(&reload->thread, "reload", run_reload, reload, &err))
        return reload;
    log_error("not reloaded: %s", err.message);
    free(reload);
    return NULL;
}

bool reload_has_ended(struct reload *reload)
{
    if (!reload->has_ended)
        return false;
    pthread_join(reload->thread, NULL);
    sem_destroy(&reload->applied);
    settings_release(reload->settings);
    free(reload);
    return true;
}
