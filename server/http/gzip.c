#include "server/http/gzip.h"

#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

bool gzip_is_accepted(const char *accepted)
{
    const char *gzip = accepted ? strcasestr(accepted, "gzip") : NULL;
    char weight[8] = "1";
    if (gzip)
        (void)sscanf(gzip + strlen("gzip"), " ; %*1[qQ]=%7[0-9.]", weight);
    return gzip && strtod(weight, NULL) > 0;
}

struct buffer gzip_of(const void *bytes, size_t size, int level)
{
    struct libdeflate_compressor *compressor = must(libdeflate_alloc_compressor(level));
    struct buffer packed = {0};
    size_t room = libdeflate_gzip_compress_bound(compressor, size);
    void *out = buffer_reserve(&packed, room);
    packed.size = libdeflate_gzip_compress(compressor, bytes, size, out, room);
    libdeflate_free_compressor(compressor);
    /* What stays in memory must be no more than what is counted as in flight. */
    packed.bytes = must(realloc(packed.bytes, packed.capacity = packed.size));
    return packed;
}
