/* Dispatch takes a request to its route's handler, checking the path, the map, the caller and the
 * parameters on the way. */
#pragma once

#include "server/routes/dispatch/call.h"

/* The dispatcher holds what every call is given, and must outlive them all. */
struct dispatcher {
    struct service *service;
    struct traffic *traffic;
    struct call *body_queue; /* The queue starts as NULL. */
};

struct http_handler dispatch_handler(struct dispatcher *dispatcher);
