/* A peer is a connection with a deadline. libmicrohttpd only times out silence, which a slow sender
 * outlives, and at its connection limit it stops accepting, which would shut out everyone new. */
#pragma once

#include "core/base/clock.h"

#include <stdbool.h>

struct peer {
    int socket;
    micros deadline;
    /* This says since when it has awaited a request, and is 0 during one. */
    micros waiting_since;
    bool is_excess; /* A peer over the limit gets one answer. */
    bool is_disconnected;
    bool lingers;
    struct peer *prev, *next;
};

struct peers {
    int limit, count;
    struct peer *waiting; /* The peer that has waited longest is first. */
    struct peer *busy;
};

/* At the limit, the peer that has waited longest without a request is disconnected. */
struct peer *peer_new(struct peers *peers, int socket);
void peer_free(struct peers *peers, struct peer *peer);

/* libmicrohttpd then sees the connection end, and closes it in the usual way. */
void peer_disconnect(struct peers *peers, struct peer *peer);

void peer_begin_request(struct peers *peers, struct peer *peer);
void peer_end_request(struct peers *peers, struct peer *peer);
/* Disconnects the peers whose deadline has passed. */
void peers_expire(struct peers *peers, micros now);
