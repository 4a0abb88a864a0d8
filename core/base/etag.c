#include "core/base/etag.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

struct etag etag_of(const void *bytes, size_t size)
{
    struct etag etag;
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    snprintf(etag.text, sizeof etag.text, "\"%016" PRIx64 "%016" PRIx64 "\"", hash.high64,
             hash.low64);
    return etag;
}
