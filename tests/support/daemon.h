/* The real daemon, on a free port of the loopback interface.
 * One that still runs at the end of a test is stopped, and must exit with 0. */
#pragma once

#include "tests/support/http.h"
#include "tests/support/process.h"

#include <signal.h>

#define ADMIN_TOKEN "admin-token-of-the-tests"
#define STORE "store.db"
/* Between looks at something that no event announces. */
#define POLL_MICROSECONDS 2000

struct daemon {
    struct process process;
    const char *origin;
    int port;
    struct client *admin, *guest;
};

/* `chunkmap serve` on STORE, with ADMIN_TOKEN, once it is ready. It is --public unless it is
 * --private, so that a guest can look at a game's land. */
#define serve(...) daemon_serve(ARGUMENTS(__VA_ARGS__))
#define serve_classic(...) serve(__VA_ARGS__, "--style", "classic")
struct daemon *daemon_serve(const char *const *arguments);
/* The same with no flag added, for tests of the defaults. */
#define serve_as_given(...) daemon_serve_as_given(ARGUMENTS(__VA_ARGS__))
struct daemon *daemon_serve_as_given(const char *const *arguments);
/* `chunkmap serve` with no store or token chosen for it, once it listens. */
#define launch(...) daemon_launch(ARGUMENTS(__VA_ARGS__))
struct daemon *daemon_launch(const char *const *arguments);

struct daemon *await_ready(struct daemon *daemon);
const char *daemon_log(const struct daemon *daemon);
/* Expects exit status 0, or death if the signal is SIGKILL. */
void stop_with(struct daemon *daemon, int signal);
void stop(struct daemon *daemon);

/* Later releases of libmicrohttpd refuse some requests themselves, and need more memory. */
bool http_library_is_0_9(void);
