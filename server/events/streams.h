/* An event stream is only a place in the shared journal, so a slow listener costs no memory of its
 * own. One that falls out of the journal is sent `reset`. */
#pragma once

#include "server/events/event.h"
#include "server/http/http.h"

/* The opener embeds the stream, sets its first six fields, and closes it when its request ends. */
struct stream {
    struct request *request;
    const struct name *map;
    bool shows_heartbeats; /* Heartbeats are then events, since a script cannot see a comment. */
    micros rights_changed; /* by clock_now(); a replay from before it would be incomplete */
    bool (*shows)(struct stream *stream, const struct event *event);
    /* Returning false ends the stream. This may also change `map` and ask for a reset. */
    bool (*renew)(struct stream *stream);

    struct streams *streams; /* This is NULL unless the stream is open. */
    uint64_t next_number;
    uint64_t replay_end;   /* The events before this number were over when the stream opened. */
    struct event *sending; /* This is a reference. */
    size_t sent;           /* This many of its bytes are gone. */
    bool needs_reset, is_suspended, is_ending;
    micros next_heartbeat;
    struct stream *prev, *next;
};

struct streams *streams_new(struct loop *loop, struct fault *err);
/* Stop the writer first. */
void streams_free(struct streams *streams);

/* Tells a map's current world, before its first stream opens. Changes keep it up to date. */
void streams_add_map(struct streams *streams, const struct season *season);
/* This is a change_listener. */
void streams_notice(void *context, const change_list *changes);
/* Ends the streams that are no longer allowed, and sends the heartbeats that are due. */
void streams_review(struct streams *streams);
/* Call this when a URL may mean another map than before. No event so far will be replayed. */
void streams_start_afresh(struct streams *streams);
void streams_end_all(struct streams *streams);
size_t streams_count(const struct streams *streams);
/* A stream that opens with this id hears of every change that a read begun now does not see. */
int64_t streams_now(struct streams *streams);

/* Makes the stream its request's reply. `last_id` is NULL for a new listener. */
void stream_open(struct streams *streams, struct stream *stream, const char *last_id);
void stream_close(struct stream *stream);
