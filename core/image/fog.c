#include "core/image/fog.h"

#include <math.h>
#include <sys/param.h>

/* Few steps keep more tiles within one palette. */
enum {
    FADE_STEPS = 16
};

struct area fog_context(struct window window)
{
    int shift = CHUNK_SHIFT - window.level;
    return shift > 0 ? area_grow(area_align(window.area, shift), 1 << shift) : window.area;
}

/* Returns how far, in chunks, a point at `position` across a chunk is from the neighbour at
 * `offset`. */
static float gap(float position, int offset)
{
    if (offset == 0)
        return 0;
    return offset < 0 ? position : 1 - position;
}

/* Bit 3 * row + column of `missing` is the neighbour at (column - 1, row - 1). */
static unsigned visibility(unsigned missing, float x, float y)
{
    float nearest = 1;
    for (int bit = 0; bit < 9; bit++) {
        float dx = gap(x, bit % 3 - 1), dy = gap(y, bit / 3 - 1);
        if (missing >> bit & 1)
            nearest = MIN(nearest, dx * dx + dy * dy);
    }
    float distance = sqrtf(nearest);
    return (unsigned)ceilf(FADE_STEPS * distance * distance * (3 - 2 * distance));
}

/* Alpha is rounded up: a faded chunk must still count as present for its neighbours. */
static void fade(struct image chunk, unsigned missing)
{
    int side = area_width(chunk.area);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            pixel *colour = image_at(chunk, chunk.area.west + x, chunk.area.south + y);
            unsigned steps = visibility(missing, ((float)x + 0.5F) / (float)side,
                                        ((float)y + 0.5F) / (float)side);
            unsigned alpha =
                (pixel_alpha(*colour) * MIN(steps, FADE_STEPS) + FADE_STEPS - 1) / FADE_STEPS;
            *colour = pixel_with_alpha(*colour, alpha);
        }
}

/* Reduction never loses a visible pixel, so a chunk is present exactly if its square has one. */
static bool is_missing(struct image image, int32_t x, int32_t y, int shift)
{
    struct image chunk = image_crop(image, area_of_cell(x, y, shift));
    return !*chunk.pixels && image_is_blank(chunk);
}

void fog_soften(struct image image, int level)
{
    int shift = CHUNK_SHIFT - level;
    if (shift <= 0)
        return;
    struct area chunks = area_grow(area_cells(image.area, shift), -1);
    for (int32_t y = chunks.south; y < chunks.north; y++)
        for (int32_t x = chunks.west; x < chunks.east; x++) {
            if (is_missing(image, x, y, shift))
                continue;
            unsigned missing = 0;
            for (int bit = 0; bit < 9; bit++)
                missing |= is_missing(image, x + bit % 3 - 1, y + bit / 3 - 1, shift) << bit;
            if (missing)
                fade(image_crop(image, area_of_cell(x, y, shift)), missing);
        }
}
