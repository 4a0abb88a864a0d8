/* An ETag is a hash of some bytes, in quotes. */
#pragma once

#include <stddef.h>

struct etag {
    char text[1 + 32 + 1 + 1];
};

struct etag etag_of(const void *bytes, size_t size);
