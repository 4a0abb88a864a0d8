/* A lingering close reads on for a while after an upload is refused. Closing a socket that still
 * receives resets the connection, and the client would see that instead of the refusal. */
#pragma once

#include "server/http/loop.h"

enum {
    LINGERERS_MAX = 64
};

struct lingerers *lingerers_new(struct loop *loop, struct fault *err);
void lingerers_free(struct lingerers *lingerers);
/* Keeps a duplicate of a socket that is about to be closed, if there is room. */
void lingerers_add(struct lingerers *lingerers, int socket);
void lingerers_expire(struct lingerers *lingerers, micros now);
