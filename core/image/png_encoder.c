#include "core/image/png_encoder.h"

#include "core/image/palette.h"

#include <assert.h>
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <string.h>

/* Buffers that a large picture has stretched past this are given back. */
#define KEPT_BYTES (2 * MIB)

struct png_encoder {
    struct isal_zstream stream;
    _Alignas(max_align_t) uint8_t workspace[ISAL_DEF_LVL2_DEFAULT];
    struct palette palette;
    struct buffer rows, deflated;
};

struct png_encoder *png_encoder_new(void)
{
    return NEW(struct png_encoder);
}

void png_encoder_free(struct png_encoder *encoder)
{
    buffer_clear(&encoder->rows);
    buffer_clear(&encoder->deflated);
    free(encoder);
}

/* Map pixels repeat exactly rather than vary smoothly, so filters would only hide matches. */
static uint8_t *start_row(struct buffer *rows, size_t bytes)
{
    uint8_t *row = buffer_reserve(rows, 1 + bytes);
    rows->size += 1 + bytes;
    *row = PNG_FILTER_VALUE_NONE;
    return row + 1;
}

static bool lay_out_indices(struct png_encoder *encoder, struct image image)
{
    size_t width = area_width(image.area);
    encoder->rows.size = 0;
    palette_init(&encoder->palette);
    for (int32_t y = image.area.north - 1; y >= image.area.south; y--)
        if (!palette_index(&encoder->palette, image_at(image, image.area.west, y), width,
                           start_row(&encoder->rows, width)))
            return false;
    return true;
}

static bool is_opaque(struct image image)
{
    pixel all = ~(pixel)0;
    for (int32_t y = image.area.south; y < image.area.north; y++)
        for (int32_t x = image.area.west; x < image.area.east; x++)
            all &= *image_at(image, x, y);
    return pixel_alpha(all) == 255;
}

/* Returns the PNG colour type. */
static int lay_out_colors(struct png_encoder *encoder, struct image image)
{
    size_t width = area_width(image.area);
    bool opaque = is_opaque(image);
    encoder->rows.size = 0;
    for (int32_t y = image.area.north - 1; y >= image.area.south; y--) {
        const pixel *pixels = image_at(image, image.area.west, y);
        uint8_t *row = start_row(&encoder->rows, width * (opaque ? 3 : 4));
        if (opaque)
            for (size_t x = 0; x < width; x++)
                memcpy(row + 3 * x, &pixels[x], 3);
        else
            memcpy(row, pixels, 4 * width);
    }
    return opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGB_ALPHA;
}

static void deflate_rows(struct png_encoder *encoder)
{
    /* What does not shrink is stored, at five bytes for each 64 KiB. */
    size_t bound = encoder->rows.size + encoder->rows.size / 1024 + 1024;
    struct isal_zstream *stream = &encoder->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 2;
    stream->level_buf = encoder->workspace;
    stream->level_buf_size = sizeof encoder->workspace;
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = true;
    stream->next_in = encoder->rows.bytes;
    stream->avail_in = encoder->rows.size;
    encoder->deflated.size = 0;
    stream->next_out = buffer_reserve(&encoder->deflated, bound);
    stream->avail_out = bound;
    int result = isal_deflate_stateless(stream);
    assert(result == COMP_OK);
    encoder->deflated.size = stream->total_out;
}

static void set_palette(png_structp png, png_infop info, const struct palette *palette)
{
    png_color colors[PALETTE_MAX] = {0};
    png_byte alphas[PALETTE_MAX];
    int translucent_end = 0;
    for (int i = 0; i < palette->count; i++) {
        memcpy(&colors[i], &palette->colors[i], sizeof colors[i]);
        alphas[i] = pixel_alpha(palette->colors[i]);
        if (alphas[i] != 255)
            translucent_end = i + 1;
    }
    png_set_PLTE(png, info, colors, palette->count);
    if (translucent_end)
        png_set_tRNS(png, info, alphas, translucent_end, NULL);
}

static void append_bytes(png_structp png, png_bytep bytes, size_t size)
{
    buffer_append(png_get_io_ptr(png), bytes, size);
}

/* No handler is set: writing to memory can fail only for lack of it, and then libpng aborts. */
static void frame(struct png_encoder *encoder, struct area area, int type, struct buffer *out)
{
    png_structp png = must(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    png_infop info = must(png_create_info_struct(png));
    png_set_write_fn(png, out, append_bytes, NULL);
    png_set_IHDR(png, info, area_width(area), area_height(area), 8, type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (type == PNG_COLOR_TYPE_PALETTE)
        set_palette(png, info, &encoder->palette);
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", encoder->deflated.bytes, encoder->deflated.size);
    /* png_write_end refuses an IDAT that it did not make. */
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    png_destroy_write_struct(&png, &info);
}

void png_encode(struct png_encoder *encoder, struct image image, struct buffer *out)
{
    int type =
        lay_out_indices(encoder, image) ? PNG_COLOR_TYPE_PALETTE : lay_out_colors(encoder, image);
    deflate_rows(encoder);
    frame(encoder, image.area, type, out);
    if (encoder->rows.capacity > KEPT_BYTES) {
        buffer_clear(&encoder->rows);
        buffer_clear(&encoder->deflated);
    }
}
