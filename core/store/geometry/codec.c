#include "core/store/geometry/codec.h"

#include "core/store/geometry/shell_codec.h"
#include "core/store/pages/page_codec.h"

#include <string.h>
#include <sys/param.h>

enum {
    CHECKSUM_BYTES = sizeof(uint32_t),
    BLOCK_FLAGS = 15,
    FLAG_WHOLE = 16,
    WHOLE_SHIFT = 8
};

struct geometry_codec {
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    struct stream heights, shell[SHELL_STREAMS];
};

struct geometry_codec *geometry_codec_new(void)
{
    struct geometry_codec *codec = NEW(struct geometry_codec);
    codec->compressor = must(ZSTD_createCCtx());
    codec->decompressor = must(ZSTD_createDCtx());
    return codec;
}

void geometry_codec_free(struct geometry_codec *codec)
{
    if (!codec)
        return;
    ZSTD_freeCCtx(codec->compressor);
    ZSTD_freeDCtx(codec->decompressor);
    buffer_clear(&codec->heights.plain);
    for (int i = 0; i < SHELL_STREAMS; i++)
        buffer_clear(&codec->shell[i].plain);
    free(codec);
}

/* This is the median predictor of lossless JPEG: a plane, unless there is an edge. */
static inline uint32_t predict(uint32_t west, uint32_t south, uint32_t south_west)
{
    int64_t plane = (int64_t)west + south - south_west;
    return (uint32_t)MIN(MAX(plane, MIN(west, south)), MAX(west, south));
}

/* Here and in decoding, an unknown height stands for its prediction. */
static void put_heights(struct stream *out, const pixel *heights, int shift)
{
    struct stream stream = *out; /* A copy stays in registers. */
    uint32_t row[PAGE_SIDE] = {0};
    for (int y = 0; y < PAGE_SIDE; y++) {
        uint32_t west = row[0], south_west = row[0];
        for (int x = 0; x < PAGE_SIDE; x++, heights++) {
            uint32_t expected = predict(west, row[x], south_west);
            west = *heights ? height_code(*heights) >> shift : expected;
            stream_put(&stream, *heights ? zigzag(west - expected) + 1 : 0);
            south_west = row[x];
            row[x] = west;
        }
    }
    *out = stream;
}

static bool get_heights(struct stream stream, pixel *heights, int shift)
{
    uint32_t row[PAGE_SIDE] = {0};
    for (int y = 0; y < PAGE_SIDE; y++) {
        uint32_t west = row[0], south_west = row[0];
        for (int x = 0; x < PAGE_SIDE; x++) {
            uint32_t number = stream_get(&stream);
            west = predict(west, row[x], south_west) + (number ? unzigzag(number - 1) : 0);
            *heights++ = number ? height_of_code(west << shift) : 0;
            south_west = row[x];
            row[x] = west;
        }
    }
    return !stream.is_short;
}

static unsigned block_flags(page_key key, const struct page_geometry *page)
{
    unsigned flags = !page_key_level(key) && page_geometry_has_blocks(page) ? BLOCK_FLAGS : 0;
    for (int quarter = 0; quarter < 4; quarter++)
        flags |= page->blocks_below[quarter] << quarter;
    return flags;
}

void geometry_encode(struct geometry_codec *codec, page_key key, const struct page_geometry *page,
                     struct buffer *heights, struct buffer *shell)
{
    static const pixel unknown[PAGE_PIXELS];
    const pixel *pixels = page->heights ? page->heights : unknown;
    pixel any = 0;
    for (int i = 0; page->heights && i < PAGE_PIXELS; i++)
        any |= pixels[i];
    unsigned char header[CHECKSUM_BYTES + 1] = {[CHECKSUM_BYTES] = block_flags(key, page)};
    bool has_blocks = header[CHECKSUM_BYTES], is_whole = !(height_code(any) % HEIGHT_STEPS);
    heights->size = shell->size = 0;
    if (!any && !has_blocks)
        return;
    header[CHECKSUM_BYTES] |= is_whole ? FLAG_WHOLE : 0;
    buffer_append(heights, header, sizeof header);
    stream_begin(&codec->heights, PAGE_PIXELS);
    put_heights(&codec->heights, pixels, is_whole ? WHOLE_SHIFT : 0);
    stream_pack(&codec->heights, codec->compressor, heights);
    page_seal(key, heights);
    if (!has_blocks || page_key_level(key))
        return;
    buffer_append(shell, header, CHECKSUM_BYTES);
    shells_put(codec->shell, page->shells, pixels);
    for (int i = 0; i < SHELL_STREAMS; i++)
        stream_pack(&codec->shell[i], codec->compressor, shell);
    page_seal(key, shell);
}

bool heights_decode(struct geometry_codec *codec, page_key key, const void *bytes, size_t size,
                    struct page_geometry *page)
{
    if (size <= CHECKSUM_BYTES || !page_is_sealed(key, bytes, size))
        return false;
    const unsigned char *at = (const unsigned char *)bytes + CHECKSUM_BYTES;
    unsigned flags = *at++;
    for (int quarter = 0; quarter < 4 && page_key_level(key); quarter++)
        page->blocks_below[quarter] = flags >> quarter & 1;
    return stream_unpack(&codec->heights, codec->decompressor, &at,
                         (const unsigned char *)bytes + size) &&
           get_heights(codec->heights, page_heights(page, key).pixels,
                       flags & FLAG_WHOLE ? WHOLE_SHIFT : 0);
}

bool shell_decode(struct geometry_codec *codec, page_key key, const void *bytes, size_t size,
                  struct page_geometry *page)
{
    if (!page_is_sealed(key, bytes, size))
        return false;
    const unsigned char *at = (const unsigned char *)bytes + CHECKSUM_BYTES;
    for (int i = 0; i < SHELL_STREAMS; i++)
        if (!stream_unpack(&codec->shell[i], codec->decompressor, &at,
                           (const unsigned char *)bytes + size))
            return false;
    return shells_get(codec->shell, page->shells, page_heights(page, key).pixels);
}

bool heights_tell_of_blocks(const void *bytes, size_t size)
{
    return size > CHECKSUM_BYTES && ((const unsigned char *)bytes)[CHECKSUM_BYTES] & BLOCK_FLAGS;
}
