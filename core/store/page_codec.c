#include "core/store/page_codec.h"

#include "core/image/palette.h"

#include <string.h>
#include <xxhash.h>
#include <zstd.h>

struct __attribute__((packed)) header {
    uint32_t checksum;
    uint16_t colours;
};

struct page_codec {
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    struct palette palette;
    uint8_t indices[PAGE_PIXELS];
    pixel pixels[PAGE_PIXELS];
    unsigned char frame[ZSTD_COMPRESSBOUND(PAGE_PIXELS * sizeof(pixel))];
};

struct page_codec *page_codec_new(void)
{
    struct page_codec *codec = NEW(struct page_codec);
    codec->compressor = must(ZSTD_createCCtx());
    codec->decompressor = must(ZSTD_createDCtx());
    return codec;
}

void page_codec_free(struct page_codec *codec)
{
    if (!codec)
        return;
    ZSTD_freeCCtx(codec->compressor);
    ZSTD_freeDCtx(codec->decompressor);
    free(codec);
}

static uint32_t checksum(page_key key, const unsigned char *bytes, size_t size)
{
    return (uint32_t)XXH3_64bits_withSeed(bytes + sizeof(uint32_t), size - sizeof(uint32_t), key);
}

static void append_compressed(struct page_codec *codec, const void *plain, size_t size,
                              struct buffer *out)
{
    size_t packed =
        ZSTD_compressCCtx(codec->compressor, codec->frame, sizeof codec->frame, plain, size, 1);
    /* With room for the worst case, only memory can run out. */
    buffer_append(out, must(ZSTD_isError(packed) ? NULL : codec->frame), packed);
}

void page_encode(struct page_codec *codec, page_key key, const pixel pixels[PAGE_PIXELS],
                 struct buffer *out)
{
    struct palette *palette = &codec->palette;
    palette_init(palette);
    bool indexed = palette_index(palette, pixels, PAGE_PIXELS, codec->indices);
    out->size = 0;
    if (palette->count == 1 && !palette->colours[0])
        return;
    struct header header = {.colours = indexed ? palette->count : 0};
    buffer_append(out, &header, sizeof header);
    buffer_append(out, palette->colours, header.colours * sizeof(pixel));
    if (indexed)
        append_compressed(codec, codec->indices, sizeof codec->indices, out);
    else
        append_compressed(codec, pixels, PAGE_PIXELS * sizeof(pixel), out);
    header.checksum = checksum(key, out->bytes, out->size);
    memcpy(out->bytes, &header, sizeof header);
}

static void expand(const struct page_codec *codec, struct area page, struct image target)
{
    struct area shared = area_intersect(page, target.area);
    for (int32_t y = shared.south; y < shared.north; y++) {
        const uint8_t *indices =
            &codec->indices[(y - page.south) * PAGE_SIDE + shared.west - page.west];
        pixel *row = image_at(target, shared.west, y);
        for (int32_t x = 0; x < area_width(shared); x++)
            row[x] = codec->palette.colours[indices[x]];
    }
}

bool page_decode(struct page_codec *codec, page_key key, const void *bytes, size_t size,
                 struct image target)
{
    struct header header;
    if (size < sizeof header)
        return false;
    memcpy(&header, bytes, sizeof header);
    size_t frame_start = sizeof header + header.colours * sizeof(pixel);
    if (header.checksum != checksum(key, bytes, size) || header.colours > PALETTE_MAX ||
        frame_start > size)
        return false;

    void *plain = header.colours ? (void *)codec->indices : codec->pixels;
    size_t plain_size = header.colours ? sizeof codec->indices : sizeof codec->pixels;
    if (ZSTD_decompressDCtx(codec->decompressor, plain, plain_size,
                            (const char *)bytes + frame_start, size - frame_start) != plain_size)
        return false;
    struct area page = page_key_window(key).area;
    memcpy(codec->palette.colours, (const char *)bytes + sizeof header,
           header.colours * sizeof(pixel));
    if (header.colours)
        expand(codec, page, target);
    else
        image_copy(target, (struct image){page, codec->pixels, PAGE_SIDE});
    return true;
}
