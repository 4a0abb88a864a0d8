/* libpng for the benchmark: the peer that only encodes, and the decoder that checks pixels.
 *   bench-png encode SIDE   reads square RGBA pictures; prints the CPU seconds and bytes they took
 *   bench-png decode FILE...   writes the RGBA pixels of each */
#include <err.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void count_bytes(png_structp png, png_bytep bytes, size_t size)
{
    (void)bytes;
    *(size_t *)png_get_io_ptr(png) += size;
}

/* With no jump buffer set, libpng aborts on an error. */
static size_t encoded_size(const png_byte *pixels, size_t side)
{
    size_t size = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &size, count_bytes, NULL);
    png_set_IHDR(png, info, side, side, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (size_t row = 0; row < side; row++)
        png_write_row(png, pixels + row * side * 4);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    return size;
}

static void encode(size_t side)
{
    png_byte *pixels = calloc(side * side, 4);
    if (!pixels)
        err(1, "a side of %zu", side);
    double seconds = 0;
    size_t bytes = 0;
    while (fread(pixels, side * side * 4, 1, stdin) == 1) {
        double start = cpu_seconds();
        bytes += encoded_size(pixels, side);
        seconds += cpu_seconds() - start;
    }
    printf("{\"seconds\": %f, \"bytes\": %zu}\n", seconds, bytes);
    free(pixels);
}

static void decode(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        errx(1, "%s: %s", path, image.message);
    image.format = PNG_FORMAT_RGBA;
    size_t count = (size_t)image.width * image.height;
    png_byte *pixels = calloc(count, 4);
    if (!pixels || !png_image_finish_read(&image, NULL, pixels, 0, NULL))
        errx(1, "%s: %s", path, pixels ? image.message : "too large");
    fwrite(pixels, 4, count, stdout);
    free(pixels);
}

int main(int count, char **arguments)
{
    if (count == 3 && strcmp(arguments[1], "encode") == 0)
        encode(strtoul(arguments[2], NULL, 10));
    else if (count > 1 && strcmp(arguments[1], "decode") == 0)
        for (int i = 2; i < count; i++)
            decode(arguments[i]);
    else
        errx(2, "usage: encode SIDE | decode FILE...");
    return 0;
}
