/* A listener on /events. It reads only while a test waits for an event, and is slow otherwise. */
#pragma once

#include "tests/support/daemon.h"
#include "tests/support/pictures.h"

struct event {
    const char *type; /* NULL when the stream has ended */
    int64_t id;
    const char *text; /* its data */
    json_t *data;
};

struct stream {
    struct reply reply; /* with a body only if it was refused */
    int64_t last_id;
    struct connection *connection;
};

/* Returns once the daemon has sent its opening block, or refused. `request_header` may be NULL. */
struct stream *stream_open(struct client *client, const char *path, const char *request_header);
/* Expects to be accepted. `query` may be "". */
struct stream *listen_to(struct client *client, const char *query);
/* With Last-Event-ID. */
struct stream *listen_from(struct client *client, int64_t last_id);
void hang_up(struct stream *stream);

struct event next_event(struct stream *stream);
/* The very next one, whose data has all that `pattern` has. */
struct event expect_event(struct stream *stream, const char *type, const char *pattern);
/* Skips all before it. */
struct event await_event(struct stream *stream, const char *type, const char *pattern);
/* Skips to a `tiles` event of the layer that covers the area. */
void await_tiles(struct stream *stream, const char *layer, struct area area);
/* Of a `tiles` event, for a scale of 1. */
struct area event_area(struct event event);

/* Writes a marker to the layer, and returns the events before it, one a line. That is how a test
 * shows that something was not announced. */
const char *events_so_far(struct stream *stream, struct daemon *daemon, const char *layer);
