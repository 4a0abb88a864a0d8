/* Connections and their deadlines. libmicrohttpd only times out silence, which a trickle outlives,
 * and at its connection limit it stops accepting, which would shut out everyone new. */
#pragma once

#include "core/base/clock.h"

#include <stdbool.h>

struct peer {
    int socket;
    micros deadline;
    micros waiting_since; /* for a request's headers; 0 during a request */
    bool is_excess;       /* over the limit: it gets one answer */
    bool is_cut;
    bool lingers;
    struct peer *prev, *next;
};

struct peers {
    int limit, count;
    struct peer *waiting; /* the longest first */
    struct peer *busy;
};

/* At the limit, the one that has waited longest without a request makes room. */
struct peer *peer_new(struct peers *peers, int socket);
void peer_free(struct peers *peers, struct peer *peer);

void peer_begin_request(struct peers *peers, struct peer *peer);
void peer_end_request(struct peers *peers, struct peer *peer);
/* Cuts off those whose deadline has passed. */
void peers_expire(struct peers *peers, micros now);
