#include "core/source/textures/swatches.h"

#include "core/image/png_reader.h"

#include <sys/param.h>

enum {
    TEXTURE_PIXELS_MAX = 4096 * 4096,
    BLOCK_NAME_MAX = 200
};

bool texture_mean(const char *name, const struct buffer *png, pixel *mean, struct fault *err)
{
    if (!png->size)
        return fail(err, FAULT_DAMAGED, "%s is empty", name);
    struct png_size size;
    struct png_reader *reader = png_reader_open_bytes(name, png->bytes, png->size, &size, err);
    bool ok = reader && (size.width * size.height <= TEXTURE_PIXELS_MAX ||
                         fail(err, FAULT_PAST_LIMIT, "%s is too large for a texture", name));
    uint64_t sums[3] = {0}, weight = 0;
    for (int32_t y = 0; ok && y < size.height; y++) {
        const pixel *row = png_reader_row(reader, y, err);
        ok = row;
        for (int32_t x = 0; ok && x < size.width; x++) {
            uint64_t alpha = pixel_alpha(row[x]);
            weight += alpha;
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += pixel_channel(row[x], channel) * alpha;
        }
    }
    png_reader_close(reader);
    *mean = weight ? pixel_rgb(sums[0] / weight, sums[1] / weight, sums[2] / weight) : 0;
    return ok;
}

static bool is_grey(pixel color)
{
    unsigned red = pixel_channel(color, 0), green = pixel_channel(color, 1),
             blue = pixel_channel(color, 2);
    return 7 * MAX(MAX(red, green), blue) <= 8 * MIN(MIN(red, green), blue);
}

/* Which tint a block takes is in the game's code, so its name has to tell. */
static enum tint tint_of(struct swatch swatch, struct material guess)
{
    if (!is_grey(swatch.color))
        return TINT_NONE;
    if (guess.tint)
        return guess.tint;
    return !swatch.is_tinted ? TINT_NONE : guess.kind == MATERIAL_COVER ? TINT_FOLIAGE : TINT_GRASS;
}

/* A sprite that is not known as a plant would be drawn as a whole block. */
static bool is_looked_through(struct swatch swatch, struct material guess)
{
    return !swatch.color || guess.kind == MATERIAL_CLEAR ||
           (swatch.is_sprite && guess.kind == MATERIAL_GROUND);
}

void swatches_add(struct swatches *swatches, struct swatch swatch)
{
    if (!text_is_label(swatch.block, BLOCK_NAME_MAX) || strpbrk(swatch.block, " #")) {
        swatches_skip(swatches, swatch.block, "no block can have that name");
        return;
    }
    struct material guess = material_guess(swatch.block, strlen(swatch.block));
    enum tint tint = tint_of(swatch, guess);
    swatches->lines = swatches->lines ? swatches->lines : json_object();
    json_object_set_new(swatches->lines, swatch.block,
                        is_looked_through(swatch, guess)
                            ? json_string("none")
                            : json_sprintf("%u %u %u%s%s", pixel_channel(swatch.color, 0),
                                           pixel_channel(swatch.color, 1),
                                           pixel_channel(swatch.color, 2), tint ? " " : "",
                                           tint_name(tint)));
}

void swatches_skip(struct swatches *swatches, const char *what, const char *why)
{
    *list_add(&swatches->skipped) = text_format("%s: %s", what, why);
}

char *swatches_text(const struct swatches *swatches)
{
    text_list lines = {0};
    const char *block;
    json_t *rest;
    json_object_foreach (swatches->lines, block, rest)
        *list_add(&lines) = text_format("%s %s\n", block, json_string_value(rest));
    text_list_sort(&lines);
    list_each (line, &swatches->biomes)
        *list_add(&lines) = text_copy(*line);
    char *text = text_list_join(&lines, "");
    text_list_clear(&lines);
    return text;
}

void swatches_clear(struct swatches *swatches)
{
    json_decref(swatches->lines);
    text_list_clear(&swatches->biomes);
    text_list_clear(&swatches->skipped);
    *swatches = (struct swatches){0};
}
