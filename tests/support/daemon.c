#include "tests/support/daemon.h"

#include <microhttpd.h>
#include <unistd.h>

enum {
    ARGUMENTS_MAX = 32,
};

static const char **join(const char *const *first, const char *const *second)
{
    const char **all = scratch(ARGUMENTS_MAX * sizeof *all), **end = all;
    while (*first)
        *end++ = *first++;
    while (*second && end < all + ARGUMENTS_MAX - 1)
        *end++ = *second++;
    expect(!*second, "too many arguments");
    return all;
}

static int read_port(struct daemon *daemon)
{
    static const char start[] = "listening on http://127.0.0.1:";
    char line[256], *end;
    expect(fgets(line, sizeof line, daemon->process.output), "the daemon did not start: %s",
           daemon_log(daemon));
    expect(text_starts_with(line, start), "the first line is: %s", line);
    long port = strtol(line + strlen(start), &end, 10);
    expect(port > 0 && text_equal(end, "/\n"), "the first line is: %s", line);
    return (int)port;
}

static void stop_if_running(void *thing)
{
    struct daemon *daemon = thing;
    if (daemon->process.pid)
        stop(daemon);
}

static const char *const *opened(const char *const *arguments)
{
    for (const char *const *argument = arguments; *argument; argument++)
        if (text_equal(*argument, "--private"))
            return arguments;
    return join(ARGUMENTS("--public"), arguments);
}

struct daemon *daemon_launch(const char *const *arguments)
{
    struct daemon *daemon = scratch(sizeof *daemon);
    daemon->process = process_start(join(ARGUMENTS("serve", "--listen", "127.0.0.1:0"), arguments));
    daemon->port = read_port(daemon);
    daemon->origin = text("http://127.0.0.1:%d", daemon->port);
    daemon->admin = client_new(daemon->origin, ADMIN_TOKEN);
    daemon->guest = client_new(daemon->origin, NULL);
    return at_end(stop_if_running, daemon);
}

struct daemon *daemon_serve(const char *const *arguments)
{
    return daemon_serve_as_given(opened(arguments));
}

struct daemon *daemon_serve_as_given(const char *const *arguments)
{
    setenv("CHUNKMAP_TOKEN", ADMIN_TOKEN, true);
    return await_ready(daemon_launch(join(ARGUMENTS("--db", STORE), arguments)));
}

struct daemon *await_ready(struct daemon *daemon)
{
    struct reply reply;
    while ((reply = get(daemon->guest, "/ready")).status == 503)
        usleep(POLL_MICROSECONDS);
    expect_status(reply, 200);
    return daemon;
}

const char *daemon_log(const struct daemon *daemon)
{
    return process_log(&daemon->process);
}

void stop_with(struct daemon *daemon, int signal)
{
    expect(daemon->process.pid, "the daemon has been stopped already");
    kill(daemon->process.pid, signal);
    int status = process_wait(&daemon->process).status;
    expect(status == (signal == SIGKILL ? 128 + SIGKILL : 0), "the daemon ended with %d", status);
}

void stop(struct daemon *daemon)
{
    stop_with(daemon, SIGTERM);
}

bool http_library_is_0_9(void)
{
    return text_starts_with(MHD_get_version(), "0.9.");
}
