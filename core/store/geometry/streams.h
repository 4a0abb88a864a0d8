/* A stream is numbers in LEB128, packed as one zstd frame. Numbers of one kind go into a stream of
 * their own, where they compress best. */
#pragma once

#include "core/base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <zstd.h>

enum {
    NUMBER_BYTES_MAX = 5
};

/* Reading past the end gives zeros and sets `is_short`. */
struct stream {
    struct buffer plain;
    unsigned char *at, *end;
    bool is_short;
};

/* Empties the stream, and makes room for so many numbers. */
void stream_begin(struct stream *stream, size_t numbers);
void stream_pack(const struct stream *stream, ZSTD_CCtx *zstd, struct buffer *out);
/* Opens the frame at `*bytes`, and steps over it. */
bool stream_unpack(struct stream *stream, ZSTD_DCtx *zstd, const unsigned char **bytes,
                   const unsigned char *end);

static inline void stream_put(struct stream *stream, uint32_t number)
{
    unsigned char *at = stream->at;
    for (; number >= 0x80; number >>= 7)
        *at++ = (unsigned char)(number | 0x80);
    *at = (unsigned char)number;
    stream->at = at + 1;
}

static inline uint32_t stream_get(struct stream *stream)
{
    uint32_t number = 0;
    for (int shift = 0; shift < 7 * NUMBER_BYTES_MAX && stream->at < stream->end; shift += 7) {
        uint32_t byte = *stream->at++;
        number |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    stream->is_short = true;
    return 0;
}

/* These two turn a difference into a small number, whatever its sign, and back. */
static inline uint32_t zigzag(uint32_t difference)
{
    return difference << 1 ^ -(difference >> 31);
}

static inline uint32_t unzigzag(uint32_t number)
{
    return number >> 1 ^ -(number & 1);
}
