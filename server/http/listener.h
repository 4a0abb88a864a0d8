/* These functions parse an address and listen on it. */
#pragma once

#include "core/base/fault.h"

struct address {
    char host[256]; /* The host has no brackets. */
    int port;
};

/* Parses HOST:PORT, or [HOST]:PORT for IPv6. */
bool address_parse(struct address *address, const char *text, struct fault *err);
/* Gives "http://HOST:PORT/", which the caller frees. */
char *address_url(const struct address *address);
/* Returns the socket, or -1. A port of 0 is replaced with the one that was picked. */
int listener_open(struct address *address, struct fault *err);
