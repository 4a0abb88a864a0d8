#include "core/base/log.h"
#include "server/commands/commands.h"
#include "server/daemon/greeting.h"
#include "server/daemon/systemd.h"
#include "server/daemon/updater.h"
#include "server/http/linger.h"
#include "server/routes/dispatch/dispatch.h"
#include "server/routes/dispatch/traffic.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

struct signals {
    struct loop_watch watch;
    bool says_stop, says_reload;
};

static void take_signal(struct loop_watch *watch)
{
    struct signalfd_siginfo signal;
    struct signals *signals = CONTAINER(watch, struct signals, watch);
    if (read(watch->descriptor, &signal, sizeof signal) > 0)
        *(signal.ssi_signo == SIGHUP ? &signals->says_reload : &signals->says_stop) = true;
}

/* Signals are blocked before any thread starts, so that all inherit the mask. */
static bool catch_signals(struct signals *signals, const struct options *options, struct loop *loop,
                          struct fault *err)
{
    sigset_t caught;
    sigemptyset(&caught);
    /* On a terminal and with nothing to reload, a hang-up means what it says. */
    if (options->config || !isatty(STDERR_FILENO))
        sigaddset(&caught, SIGHUP);
    sigaddset(&caught, SIGINT);
    sigaddset(&caught, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &caught, NULL);
    signals->watch = (struct loop_watch){signalfd(-1, &caught, SFD_CLOEXEC), take_signal};
    return loop_watch(loop, &signals->watch, "signals", err);
}

/* Connections must never use up the descriptors that the store and the sources need. */
static struct limits fit_to_descriptors(const struct settings *settings)
{
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    getrlimit(RLIMIT_NOFILE, &descriptors);
    rlim_t ours = 52 + 3 * (rlim_t)read_queues_count_threads(settings->daemon.workers) +
                  8 * settings->maps.count;
    list_each (map, &settings->maps)
        ours +=
            map->generators.count * (2 + 2 * (rlim_t)settings->daemon.limits.generator.requests);
    rlim_t theirs = descriptors.rlim_cur -
                    MIN(ours + LINGERERS_MAX + SPARE_CONNECTIONS, descriptors.rlim_cur * 7 / 8);
    struct limits limits = settings->daemon.limits;
    if ((rlim_t)limits.connections <= theirs)
        return limits;
    limits.streams = (int)((rlim_t)limits.streams * theirs / limits.connections);
    limits.connections = (int)theirs;
    log_info("the limit of %ju file descriptors allows %d connections, %d of them event streams",
             (uintmax_t)descriptors.rlim_cur, limits.connections, limits.streams);
    return limits;
}

static void turn(struct service *service, struct http *http)
{
    http_turn(http);
    service_tick(service);
}

static void run_until_stopped(struct service *service, struct http *http, struct signals *signals)
{
    while (!signals->says_stop) {
        turn(service, http);
        if (signals->says_reload)
            updater_reload(service->updater);
        signals->says_reload = false;
    }
}

/* An update that is under way needs the loop. */
static void stop_updates(struct service *service, struct http *http)
{
    updater_stop(service->updater);
    while (!updater_has_ended(service->updater))
        if (http)
            turn(service, http);
        else
            loop_turn(service->loop, NEVER);
}

static bool run(struct service *service, struct traffic *traffic, struct signals *signals,
                struct fault *err)
{
    const struct limits *limits = &service->limits;
    int listener = listener_open(&service->address, err);
    struct dispatcher dispatcher = {.service = service, .traffic = traffic};
    struct http *http =
        listener < 0
            ? NULL
            : http_start(service->loop, listener, dispatch_handler(&dispatcher),
                         (struct http_limits){limits->connections, limits->in_flight}, err);
    if (!http) {
        stop_updates(service, NULL);
        return false;
    }
    greeting_log_maps(service->settings);
    greeting_announce(service);
    systemd_notify_ready();

    run_until_stopped(service, http, signals);
    stop_updates(service, http);
    log_info("stopping");
    systemd_notify_stopping();
    http_begin_closing(http);
    service_wind_down(service);
    while (!http_is_drained(http))
        turn(service, http);
    http_stop(http);
    return true;
}

bool serve(const struct options *options, struct settings *settings, struct fault *err)
{
    struct loop *loop = loop_new(err);
    if (!loop)
        return false;
    struct signals signals = {0};
    struct limits limits = fit_to_descriptors(settings);
    struct service *service = catch_signals(&signals, options, loop, err)
                                  ? service_open(settings, limits, loop, err)
                                  : NULL;
    struct traffic *traffic = traffic_new();
    bool has_started = service && updater_start(service, options, err);
    bool ok = has_started && run(service, traffic, &signals, err);
    if (has_started)
        updater_free(service->updater);
    traffic_free(traffic);
    service_close(service);
    close(signals.watch.descriptor);
    loop_free(loop);
    return ok;
}
