/* The listening socket. */
#pragma once

#include "core/base/fault.h"

struct address {
    char host[256]; /* without brackets */
    int port;
};

/* HOST:PORT, or [HOST]:PORT for IPv6. */
bool address_parse(struct address *address, const char *text, struct fault *err);
/* "http://HOST:PORT/". The caller frees it. */
char *address_url(const struct address *address);
/* Returns the socket, or -1. A port of 0 is replaced with the one that was picked. */
int listener_open(struct address *address, struct fault *err);
