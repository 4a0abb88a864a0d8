#include "tests/support/games/lossy_files.h"

#include <stdio.h>
#include <webp/encode.h>
#include <webp/mux.h>

/* The library's header needs stdio.h before it. */
#include <jpeglib.h>

enum {
    EXIF_MARK_BYTES = 6
};

static struct bytes exif_of(int orientation)
{
    static const char exif[] = "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0?\0\0\0\0\0";
    struct bytes copy = bytes_repeated(0, sizeof exif);
    memcpy(copy.data, exif, sizeof exif);
    *(char *)memchr(copy.data, '?', copy.size) = (char)orientation;
    return copy;
}

/* With an alpha of 255, the same bytes are Adobe's inverted CMYK without black. */
static struct bytes encode_jpeg(pixel *pixels, int width, int height, struct lossy_form form)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = width;
    jpeg.image_height = height;
    jpeg.input_components = sizeof *pixels;
    jpeg.in_color_space = form.kind >= CMYK ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_set_defaults(&jpeg);
    if (form.kind == YCCK)
        jpeg_set_colorspace(&jpeg, JCS_YCCK);
    if (form.kind == PROGRESSIVE)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    struct bytes exif = exif_of(form.orientation);
    if (form.orientation)
        jpeg_write_marker(&jpeg, JPEG_APP0 + 1, (JOCTET *)exif.data, exif.size);
    for (int y = 0; y < height; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){(JSAMPROW)(pixels + y * width)}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return bytes_from(&(struct buffer){bytes, size, size});
}

static struct bytes encode_webp(const pixel *pixels, int width, int height, struct lossy_form form)
{
    uint8_t *bytes;
    const uint8_t *rgba = (const uint8_t *)pixels;
    size_t size = form.kind == WEBP
                      ? WebPEncodeRGBA(rgba, width, height, 4 * width, 90, &bytes)
                      : WebPEncodeLosslessRGBA(rgba, width, height, 4 * width, &bytes);
    WebPMux *mux = WebPMuxCreate(&(WebPData){bytes, size}, false);
    struct bytes exif = exif_of(form.orientation);
    WebPData whole, tiff = {(uint8_t *)exif.data + EXIF_MARK_BYTES, exif.size - EXIF_MARK_BYTES};
    if (form.orientation)
        WebPMuxSetChunk(mux, "EXIF", &tiff, false);
    expect(WebPMuxAssemble(mux, &whole) == WEBP_MUX_OK, "cannot make a WebP");
    struct buffer file = {0};
    buffer_append(&file, whole.bytes, whole.size);
    WebPDataClear(&whole);
    WebPMuxDelete(mux);
    WebPFree(bytes);
    return bytes_from(&file);
}

struct bytes quartered_picture(int width, int height, struct lossy_form form)
{
    static const pixel quarters[2][2] = {{RED, GREEN}, {BLUE, WHITE}};
    pixel *pixels = scratch(sizeof *pixels * width * height);
    for (int i = 0; i < width * height; i++)
        pixels[i] = quarters[i / width >= height / 2][i % width >= width / 2];
    return form.kind >= WEBP ? encode_webp(pixels, width, height, form)
                             : encode_jpeg(pixels, width, height, form);
}
