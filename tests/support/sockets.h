/* Bare connections to the daemon, for clients that come in crowds or misbehave.
 * They stay open until the test closes them or ends. */
#pragma once

#include "core/base/clock.h"
#include "tests/support/daemon.h"

/* A slow client is cut off after 15 to 19 seconds. This wait is far longer, yet it ends before the
 * daemon would close a connection for merely being idle. */
#define CUT_OFF_PATIENCE (60 * SECOND)

#define AS_ADMIN "Authorization: Bearer " ADMIN_TOKEN "\r\n"

/* Not connected yet. Its number is high, so it outlasts a lowered limit on descriptors. */
int socket_new(void);
int socket_connect(int socket, const struct daemon *daemon);
int dial(const struct daemon *daemon);
/* With a receive buffer so small that a reply soon backs up. */
int dial_narrow(const struct daemon *daemon);
/* Closes with a reset, as a client that crashes does. */
void socket_reset(int socket);

/* These return the socket. `headers` are whole lines, or "". */
int send_bytes(int socket, struct bytes bytes);
int send_head(int socket, const char *method, const char *path, const char *headers);
int send_get(int socket, const char *path);
/* Offers a body with "Expect: 100-continue", and returns that interim reply or the refusal. */
struct reply offer_body(int socket, const char *path, size_t size);

/* Leaves the body unread. The status is 0 if the connection has ended. */
struct reply read_head(int socket);
struct reply read_reply(int socket);
/* Reads until `part` has come. */
void await_text(int socket, const char *part);
/* Whether the daemon has closed its end, within that time. */
bool is_cut(int socket, int milliseconds);
/* A 503 with Retry-After that names `cause`. */
void expect_busy(struct reply reply, const char *cause);

/* What is sent to a frozen daemon reaches it all at once. */
void freeze(const struct daemon *daemon);
void thaw(const struct daemon *daemon);
