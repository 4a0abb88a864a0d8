/* The server runs libmicrohttpd on our loop, and takes a request through these steps:
 *
 *     open -> begin -> (the body) -> handle -> (waiting, until http_resume) -> finish -> close
 *
 * A reply in `begin` refuses the body and skips `handle`. Only `close` is sure to follow `open`. */
#pragma once

#include "server/http/capacity.h"
#include "server/http/loop.h"

struct http_handler {
    struct request *(*open)(void *context);  /* This gives a zeroed request. */
    void (*begin)(struct request *request);  /* This sets the body's limit. */
    void (*handle)(struct request *request); /* This replies, or sets is_waiting. */
    void (*finish)(struct request *request); /* This adds the headers that every reply has. */
    void (*close)(struct request *request);
    void *context;
};

/* Spare connections tell clients that they are over the limit, and answer essential routes. */
enum {
    SPARE_CONNECTIONS = 32
};

struct http_limits {
    int connections;
    size_t bytes_in_flight;
};

/* Takes the listening socket. */
struct http *http_start(struct loop *loop, int listener, struct http_handler handler,
                        struct http_limits limits, struct fault *err);
/* Runs the loop once, for a quarter of a second at most. */
void http_turn(struct http *http);
/* Accepts nothing new, and gives the requests in flight a moment to finish. */
void http_begin_closing(struct http *http);
/* Tells whether the server can stop. libmicrohttpd aborts if any request is still waiting. */
bool http_is_drained(const struct http *http);
void http_stop(struct http *http);

struct http_counts {
    size_t connections, bytes_in_flight;
};

struct http_counts http_count(const struct http *http);

/* Suspends a request whose reply has nothing to send just now. */
void http_suspend(struct request *request);
/* Lets a request that has waited go on to its reply. */
void http_resume(struct request *request);
/* Fails if the request's connection is over the limit. */
bool http_check_room(const struct request *request, struct fault *err);
