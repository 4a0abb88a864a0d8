/* The open event streams. A stream is only a place in the shared journal, so a slow listener costs
 * no memory of its own, and one that falls out of the journal is sent `reset`. */
#pragma once

#include "server/events/event.h"
#include "server/http/http.h"

/* The opener embeds it, sets the first four fields, and closes it when its request ends. */
struct stream {
    struct request *request;
    const struct name *map;
    bool (*shows_layer)(struct stream *stream, const char *layer);
    bool (*renew)(
        struct stream *stream); /* false ends it; it may change `map` and ask for a reset */

    struct streams *streams; /* NULL unless it is open */
    uint64_t next_number;
    struct event *sending; /* a reference, of which */
    size_t sent;           /* bytes are gone */
    bool needs_reset, is_asleep, is_ending;
    micros next_heartbeat;
    struct stream *prev, *next;
};

struct streams *streams_new(struct loop *loop, struct fault *err);
/* Stop the writer first. */
void streams_free(struct streams *streams);

/* Tells a map's current world, before its first stream opens. Changes keep it up to date. */
void streams_add_map(struct streams *streams, const struct world *world);
/* A change_listener. */
void streams_notice(void *context, const change_list *changes);
/* Ends the streams that are no longer allowed, and sends the heartbeats that are due. */
void streams_review(struct streams *streams);
/* For when a URL may mean another map than before: nothing so far will be replayed. */
void streams_start_afresh(struct streams *streams);
void streams_end_all(struct streams *streams);
size_t streams_count(const struct streams *streams);

/* Makes the stream its request's reply. `last_id` is NULL for a new listener. */
void stream_open(struct streams *streams, struct stream *stream, const char *last_id);
void stream_close(struct stream *stream);
