#include "core/store/pages/page_codec.h"

#include "core/image/palette.h"
#include "core/store/geometry/codec.h"

#include <string.h>
#include <xxhash.h>
#include <zstd.h>

struct __attribute__((packed)) header {
    uint32_t checksum;
    uint16_t colors;
};

struct page_codec {
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    struct geometry_codec *geometry; /* It is made when it is first needed. */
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
    geometry_codec_free(codec->geometry);
    free(codec);
}

struct geometry_codec *page_codec_geometry(struct page_codec *codec)
{
    if (!codec->geometry)
        codec->geometry = geometry_codec_new();
    return codec->geometry;
}

static uint32_t checksum(uint64_t seed, const unsigned char *bytes, size_t size)
{
    return (uint32_t)XXH3_64bits_withSeed(bytes + sizeof(uint32_t), size - sizeof(uint32_t), seed);
}

uint32_t page_checksum(const void *bytes, size_t size)
{
    uint32_t sum = 0;
    if (size >= sizeof sum)
        memcpy(&sum, bytes, sizeof sum);
    return sum;
}

bool page_is_sealed(page_key key, const void *bytes, size_t size)
{
    return size >= sizeof(uint32_t) &&
           page_checksum(bytes, size) == checksum(page_key_in(0, key), bytes, size);
}

void page_seal(page_key key, struct buffer *page)
{
    uint32_t sum = checksum(page_key_in(0, key), page->bytes, page->size);
    memcpy(page->bytes, &sum, sizeof sum);
}

static void append_compressed(struct page_codec *codec, const void *plain, size_t size,
                              struct buffer *out)
{
    size_t packed =
        ZSTD_compressCCtx(codec->compressor, codec->frame, sizeof codec->frame, plain, size, 1);
    /* With room for the worst case, only memory can run out. */
    buffer_append(out, must(ZSTD_isError(packed) ? NULL : codec->frame), packed);
}

/* The rows and columns of a page that lie along the sides of its tile. */
struct rim {
    size_t count;
    struct area lines[2];
};

static struct rim rim_of(struct area page)
{
    struct area tile = area_align(page, TILE_SHIFT);
    struct rim rim = {0};
    if (page.west == tile.west)
        rim.lines[rim.count++] = (struct area){page.west, page.south, page.west + 1, page.north};
    else if (page.east == tile.east)
        rim.lines[rim.count++] = (struct area){page.east - 1, page.south, page.east, page.north};
    if (page.south == tile.south)
        rim.lines[rim.count++] = (struct area){page.west, page.south, page.east, page.south + 1};
    else if (page.north == tile.north)
        rim.lines[rim.count++] = (struct area){page.west, page.north - 1, page.east, page.north};
    return rim;
}

static void append_rim(const struct page_codec *codec, struct area page, struct buffer *out)
{
    struct rim rim = rim_of(page);
    for (const struct area *line = rim.lines; line < rim.lines + rim.count; line++) {
        const uint8_t *first =
            &codec->indices[(line->south - page.south) * PAGE_SIDE + line->west - page.west];
        size_t step = area_width(*line) == 1 ? PAGE_SIDE : 1;
        uint8_t *copy = buffer_reserve(out, PAGE_SIDE);
        for (size_t i = 0; i < PAGE_SIDE; i++)
            copy[i] = first[i * step];
        out->size += PAGE_SIDE;
    }
}

void page_encode(struct page_codec *codec, page_key key, const pixel pixels[PAGE_PIXELS],
                 struct buffer *out)
{
    struct palette *palette = &codec->palette;
    palette_init(palette);
    bool indexed = palette_index(palette, pixels, PAGE_PIXELS, codec->indices);
    out->size = 0;
    if (palette->count == 1 && !palette->colors[0])
        return;
    struct header header = {.colors = indexed ? palette->count : 0};
    buffer_append(out, &header, sizeof header);
    buffer_append(out, palette->colors, header.colors * sizeof(pixel));
    if (indexed) {
        append_rim(codec, page_key_window(key).area, out);
        append_compressed(codec, codec->indices, sizeof codec->indices, out);
    } else
        append_compressed(codec, pixels, PAGE_PIXELS * sizeof(pixel), out);
    page_seal(key, out);
}

void page_convert_format_3(page_key key, struct buffer *page)
{
    uint32_t sum = page->size < sizeof sum ? 0 : checksum(key, page->bytes, page->size);
    if (page->size >= sizeof sum && memcmp(page->bytes, &sum, sizeof sum) == 0)
        page_seal(key, page);
}

chunk_mask page_chunks(page_key key, struct image page)
{
    if (page_key_level(key))
        return ALL_CHUNKS;
    chunk_mask chunks = 0;
    for (int bit = 0; bit < PAGE_CHUNKS; bit++)
        chunks |= !image_is_blank(image_crop(page, page_chunk_area(page.area, bit))) << bit;
    return chunks;
}

/* `indices` are those of `area`. */
static void expand(const pixel *restrict colors, const uint8_t *indices, struct area area,
                   struct image target)
{
    struct area shared = area_intersect(area, target.area);
    size_t width = area_width(shared);
    for (int32_t y = shared.south; y < shared.north; y++) {
        const uint8_t *restrict line =
            &indices[(y - area.south) * area_width(area) + shared.west - area.west];
        pixel *restrict row = image_at(target, shared.west, y);
#pragma GCC unroll 8
        for (size_t x = 0; x < width; x++)
            row[x] = colors[line[x]];
    }
}

static bool decompress(struct page_codec *codec, const uint8_t *frame, size_t size, void *plain,
                       size_t plain_size)
{
    return ZSTD_decompressDCtx(codec->decompressor, plain, plain_size, frame, size) == plain_size;
}

/* `bytes` start at the palette. */
static bool decode_indexed(struct page_codec *codec, struct area page, size_t colors,
                           const uint8_t *bytes, size_t size, struct image target)
{
    struct rim rim = rim_of(page);
    size_t rim_start = colors * sizeof(pixel), frame_start = rim_start + rim.count * PAGE_SIDE;
    if (colors > PALETTE_MAX || frame_start > size)
        return false;
    memcpy(codec->palette.colors, bytes, rim_start);
    for (size_t i = 0; i < rim.count; i++)
        if (area_contains(rim.lines[i], area_intersect(page, target.area))) {
            expand(codec->palette.colors, bytes + rim_start + i * PAGE_SIDE, rim.lines[i], target);
            return true;
        }
    if (!decompress(codec, bytes + frame_start, size - frame_start, codec->indices,
                    sizeof codec->indices))
        return false;
    expand(codec->palette.colors, codec->indices, page, target);
    return true;
}

bool page_decode(struct page_codec *codec, page_key key, const void *bytes, size_t size,
                 struct image target)
{
    struct header header;
    if (size < sizeof header)
        return false;
    memcpy(&header, bytes, sizeof header);
    if (!page_is_sealed(key, bytes, size))
        return false;
    struct area page = page_key_window(key).area;
    const uint8_t *rest = (const uint8_t *)bytes + sizeof header;
    if (header.colors)
        return decode_indexed(codec, page, header.colors, rest, size - sizeof header, target);
    if (!decompress(codec, rest, size - sizeof header, codec->pixels, sizeof codec->pixels))
        return false;
    image_copy(target, (struct image){page, codec->pixels, PAGE_SIDE});
    return true;
}
