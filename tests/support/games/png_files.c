#include "tests/support/games/png_files.h"

#include <png.h>

/* Few enough values that the one which tRNS names comes up often. */
enum {
    SHADES = 5
};

struct drawing {
    struct png_form form;
    int channels;
    uint16_t shades[SHADES];
    png_color palette[256];
    png_byte palette_alpha[256];
};

static int palette_size(struct png_form form)
{
    return 1 << form.depth;
}

static unsigned to_8_bits(unsigned sample, int depth)
{
    unsigned most = (1U << depth) - 1;
    return (sample * 255 + most / 2) / most;
}

static pixel meaning_of(const struct drawing *drawing, const uint16_t *samples)
{
    struct png_form form = drawing->form;
    if (form.color_type == PNG_COLOR_TYPE_PALETTE) {
        png_color color = drawing->palette[*samples];
        bool is_listed = form.has_trns && *samples < palette_size(form) / 2;
        unsigned alpha = is_listed ? drawing->palette_alpha[*samples] : 255;
        return alpha ? RGBA(color.red, color.green, color.blue, alpha) : FOG;
    }
    unsigned rgb[3];
    bool is_keyed = form.has_trns;
    for (int i = 0; i < 3; i++) {
        unsigned sample = samples[form.color_type & PNG_COLOR_MASK_COLOR ? i : 0];
        is_keyed &= sample == drawing->shades[1];
        rgb[i] = to_8_bits(sample, form.depth);
    }
    unsigned alpha = form.color_type & PNG_COLOR_MASK_ALPHA
                         ? to_8_bits(samples[drawing->channels - 1], form.depth)
                         : 255;
    return alpha && !is_keyed ? RGBA(rgb[0], rgb[1], rgb[2], alpha) : FOG;
}

static void describe(png_structp png, png_infop info, struct drawing *drawing, uint64_t *seed)
{
    struct png_form form = drawing->form;
    bool has_palette = form.color_type == PNG_COLOR_TYPE_PALETTE;
    for (int i = 1; i < SHADES; i++)
        drawing->shades[i] = random_below(seed, 1U << form.depth);
    drawing->shades[2] = drawing->shades[1] ^ 1; /* the same in 8 bits, yet not the key */
    for (int i = 0; i < 256; i++) {
        drawing->palette[i] =
            (png_color){random_below(seed, 256), random_below(seed, 256), random_below(seed, 256)};
        drawing->palette_alpha[i] = i ? random_below(seed, 256) : 0;
    }
    uint16_t key = drawing->shades[1];
    if (has_palette)
        png_set_PLTE(png, info, drawing->palette, palette_size(form));
    if (form.has_trns && has_palette)
        png_set_tRNS(png, info, drawing->palette_alpha, palette_size(form) / 2, NULL);
    else if (form.has_trns)
        png_set_tRNS(png, info, NULL, 0, &(png_color_16){0, key, key, key, key});
    png_set_gAMA(png, info, 1.0); /* which must change no value */
    drawing->channels = png_get_channels(png, info);
}

/* A byte for each sample, or two from the higher. */
static png_bytep draw_row(const struct drawing *drawing, pixel *meant, int width, uint64_t *seed)
{
    png_bytep row = scratch((size_t)width * 8), end = row;
    for (int x = 0; x < width; x++) {
        uint16_t samples[4] = {0};
        for (int i = 0; i < drawing->channels; i++) {
            samples[i] = drawing->shades[random_below(seed, SHADES)];
            if (drawing->form.depth == 16)
                *end++ = samples[i] >> 8;
            *end++ = samples[i] & 0xff;
        }
        meant[x] = meaning_of(drawing, samples);
    }
    return row;
}

struct image write_png(const char *path, struct area area, struct png_form form, uint64_t seed)
{
    int width = area_width(area), height = area_height(area);
    struct bytes file = {0};
    FILE *stream = must(open_memstream(&file.data, &file.size));
    png_structp png = must(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    png_infop info = must(png_create_info_struct(png));
    png_init_io(png, stream);
    png_set_IHDR(png, info, width, height, form.depth, form.color_type, form.is_interlaced, 0, 0);
    struct drawing drawing = {.form = form};
    describe(png, info, &drawing, &seed);

    struct image meant = blank_image(area);
    png_bytep *rows = scratch(height * sizeof *rows);
    for (int row = 0; row < height; row++)
        rows[row] =
            draw_row(&drawing, image_at(meant, area.west, area.north - 1 - row), width, &seed);
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(stream);
    write_file(path, file);
    free(file.data);
    return meant;
}

struct image write_picture(const char *path, struct area area, uint64_t seed)
{
    return write_png(path, area, (struct png_form){.color_type = PNG_COLOR_TYPE_RGB, .depth = 8},
                     seed);
}
