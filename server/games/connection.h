/* A connection leads to a game by TCP. Every wait on it has a deadline, and fails at once when the
 * link is stopped. */
#pragma once

#include "core/base/clock.h"
#include "core/base/memory.h"
#include "server/http/listener.h"

/* A game that does not answer for this long counts as gone. A save can hold it up for a while. */
#define GAME_PATIENCE (20 * SECOND)

struct connection {
    int stop;   /* This eventfd becomes readable when the link is to stop. */
    int socket; /* -1 while it is closed */
    struct buffer received;
};

bool connection_open(struct connection *connection, const struct address *address,
                     struct fault *err);
void connection_close(struct connection *connection);
bool connection_send(struct connection *connection, const void *bytes, size_t size,
                     struct fault *err);
/* Appends what arrives next to `received`, or nothing if the deadline comes first. */
bool connection_receive(struct connection *connection, micros deadline, struct fault *err);
/* Drops the first bytes of `received`. */
void connection_consume(struct connection *connection, size_t size);
/* This needs no open socket. */
bool connection_pause(struct connection *connection, micros until, struct fault *err);
