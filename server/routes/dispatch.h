/* From a request to its route's handler: the path, the map, the caller, the parameters. */
#pragma once

#include "server/routes/call.h"

/* What every call is given. It must outlive them. */
struct dispatcher {
    struct site *site;
    struct traffic *traffic;
    struct call *body_queue; /* The queue starts as NULL. */
};

struct http_handler dispatch_handler(struct dispatcher *dispatcher);
