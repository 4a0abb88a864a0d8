#include "server/http/gzip.h"

#include "core/base/etag.h"

#include <libdeflate.h>
#include <stdio.h>
#include <string.h>

enum {
    SHORT_BYTES = 1024, /* A reply up to this size fits one packet as it is. */
    QUICK_LEVEL = 2,
    THOROUGH_LEVEL = 9
};

static bool accepts_gzip(const struct request *request)
{
    const char *accepted = request_header(request, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    const char *gzip = accepted ? strcasestr(accepted, "gzip") : NULL;
    char weight[8] = "1";
    if (gzip)
        (void)sscanf(gzip + strlen("gzip"), " ; %*1[qQ]=%7[0-9.]", weight);
    return gzip && strtod(weight, NULL) > 0;
}

static struct buffer gzip_of(const void *bytes, size_t size, int level)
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

static void name_encoding(struct request *request, bool is_gzip)
{
    reply_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    if (is_gzip)
        reply_header(request, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
}

void reply_text_take(struct request *request, unsigned status, const char *type,
                     struct buffer *body)
{
    bool may_gain = request_is_read(request) && body->size > SHORT_BYTES;
    bool is_gzip = may_gain && accepts_gzip(request);
    if (is_gzip) {
        struct buffer packed = gzip_of(body->bytes, body->size, QUICK_LEVEL);
        buffer_clear(body);
        *body = packed;
    }
    reply_buffer_take(request, status, type, body);
    if (may_gain)
        name_encoding(request, is_gzip);
}

/* The compressed form lasts as long as the process. */
static struct asset compressed(const struct asset *asset)
{
    static LIST(struct asset) known;
    list_each (packed, &known)
        if (packed->name == asset->name)
            return *packed;
    struct buffer packed = gzip_of(asset->bytes, asset->size, THOROUGH_LEVEL);
    return *list_add(&known) = (struct asset){asset->name, (char *)packed.bytes, packed.size};
}

void reply_asset(struct request *request, unsigned status, const char *type,
                 const struct asset *asset)
{
    bool is_gzip = accepts_gzip(request);
    struct asset sent = is_gzip ? compressed(asset) : *asset;
    reply_take(
        request, status, type,
        MHD_create_response_from_buffer(sent.size, (void *)sent.bytes, MHD_RESPMEM_PERSISTENT));
    name_encoding(request, is_gzip);
    if (status == MHD_HTTP_OK)
        reply_etag(request, etag_of(sent.bytes, sent.size).text);
}
