#include "core/store/geometry/streams.h"

/* The longest stream has a number for each block of a page. */
#define STREAM_BYTES_MAX (8 * MIB)

void stream_begin(struct stream *stream, size_t numbers)
{
    stream->at = buffer_reserve(&stream->plain, numbers * NUMBER_BYTES_MAX + 1);
}

void stream_pack(const struct stream *stream, ZSTD_CCtx *zstd, struct buffer *out)
{
    size_t size = stream->at - stream->plain.bytes, bound = ZSTD_compressBound(size);
    size_t packed =
        ZSTD_compressCCtx(zstd, buffer_reserve(out, bound), bound, stream->plain.bytes, size, 1);
    /* With room for the worst case, only memory can run out. */
    out->bytes = must(ZSTD_isError(packed) ? NULL : out->bytes);
    out->size += packed;
}

bool stream_unpack(struct stream *stream, ZSTD_DCtx *zstd, const unsigned char **bytes,
                   const unsigned char *end)
{
    size_t packed = ZSTD_findFrameCompressedSize(*bytes, end - *bytes);
    unsigned long long size = ZSTD_getFrameContentSize(*bytes, end - *bytes);
    if (ZSTD_isError(packed) || size > STREAM_BYTES_MAX)
        return false;
    stream->at = buffer_reserve(&stream->plain, size + 1);
    stream->end = stream->at + size;
    stream->is_short = false;
    *bytes += packed;
    return ZSTD_decompressDCtx(zstd, stream->at, size, *bytes - packed, packed) == size;
}
