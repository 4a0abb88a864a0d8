/* Bounds the memory and the event streams that requests hold, and shares both out among callers.
 * Only the loop uses this. */
#pragma once

#include "server/http/peers.h"
#include "server/http/request.h"

enum {
    /* A body up to this size is not counted as in flight, and is read even when it is refused. */
    SMALL_BYTES = 64 * 1024,
};

struct capacity {
    size_t bytes, bytes_max; /* in flight */
    struct holdings streams, large_replies;
    struct peers *peers;
};

/* Counts this much memory against the limit for all requests together, until this one ends. */
bool http_reserve(struct request *request, size_t bytes, struct fault *err);
/* Counts the request as one of at most `limit` event streams, until it ends. */
bool http_admit_stream(struct request *request, size_t limit, struct fault *err);
void capacity_release(struct request *request);
