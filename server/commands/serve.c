#include "core/base/log.h"
#include "server/commands/commands.h"
#include "server/greeting.h"
#include "server/http/linger.h"
#include "server/routes/dispatch.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

struct signals {
    struct loop_watch watch;
    bool says_stop;
};

static void take_signal(struct loop_watch *watch)
{
    struct signalfd_siginfo signal;
    if (read(watch->descriptor, &signal, sizeof signal) > 0)
        CONTAINER(watch, struct signals, watch)->says_stop = true;
}

/* Before any thread starts, so that all inherit the mask. */
static void catch_signals(struct signals *signals, struct loop *loop)
{
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGINT);
    sigaddset(&caught, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &caught, NULL);
    signals->watch = (struct loop_watch){signalfd(-1, &caught, SFD_CLOEXEC), take_signal};
    loop_watch(loop, &signals->watch);
}

/* Connections must never use up the descriptors that the store and the sources need. */
static void fit_to_descriptors(struct settings *settings)
{
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    getrlimit(RLIMIT_NOFILE, &descriptors);
    rlim_t ours = 64 + 3 * (rlim_t)settings->workers + 8 * settings->maps.count;
    rlim_t theirs = descriptors.rlim_cur - MIN(ours + LINGERERS_MAX, descriptors.rlim_cur * 7 / 8);
    struct limits *limits = &settings->limits;
    if (limits->connections <= theirs)
        return;
    limits->streams = (unsigned)((rlim_t)limits->streams * theirs / limits->connections);
    limits->connections = (unsigned)theirs;
    log_info("the limit of %ju file descriptors allows %u connections, %u of them event streams",
             (uintmax_t)descriptors.rlim_cur, limits->connections, limits->streams);
}

static void turn(struct site *site, struct http *http)
{
    http_turn(http);
    site_tick(site);
}

static bool run(struct site *site, struct signals *signals, struct fault *err)
{
    const struct limits *limits = &site->settings->limits;
    int listener = listener_open(&site->address, err);
    struct http *http =
        listener < 0
            ? NULL
            : http_start(site->loop, listener, dispatch_handler(site),
                         (struct http_limits){limits->connections, limits->in_flight}, err);
    if (!http)
        return false;
    greeting_log_maps(site->settings);
    greeting_announce(site);

    while (!signals->says_stop)
        turn(site, http);
    log_info("stopping");
    http_begin_closing(http);
    site_wind_down(site);
    while (!http_is_drained(http))
        turn(site, http);
    http_stop(http);
    return true;
}

bool serve(const struct options *options, struct settings *settings, struct fault *err)
{
    (void)options;
    struct loop *loop = loop_new();
    struct signals signals = {0};
    catch_signals(&signals, loop);
    fit_to_descriptors(settings);
    struct site *site = site_open(settings, loop, err);
    bool ok = site && run(site, &signals, err);
    site_close(site);
    close(signals.watch.descriptor);
    loop_free(loop);
    return ok;
}
