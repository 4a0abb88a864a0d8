#include "core/image/fog.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    FADE_STEPS = 16, /* Few steps keep more tiles within one palette. */
    NEIGHBOURS = 9,  /* The chunk itself counts as one. */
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

/* For each neighbour that may be missing, this holds how visible each pixel of a chunk then is.
 * Neighbour 3 * row + column lies at (column - 1, row - 1). */
struct fades {
    bool is_measured;
    uint8_t steps[NEIGHBOURS][CHUNK_PIXELS];
};

static void measure_fades(struct fades *fades, int side)
{
    for (int neighbour = 0; neighbour < NEIGHBOURS; neighbour++)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++) {
                float dx = gap(((float)x + 0.5F) / (float)side, neighbour % 3 - 1);
                float dy = gap(((float)y + 0.5F) / (float)side, neighbour / 3 - 1);
                float distance = sqrtf(MIN(1, dx * dx + dy * dy));
                fades->steps[neighbour][y * side + x] =
                    (uint8_t)ceilf(FADE_STEPS * distance * distance * (3 - 2 * distance));
            }
    fades->is_measured = true;
}

/* `missing` has a bit for each neighbour. Alpha is rounded up: a faded chunk must still count as
 * present for its neighbours. */
static void fade(struct image chunk, unsigned missing, struct fades *fades)
{
    int side = area_width(chunk.area);
    if (!fades->is_measured)
        measure_fades(fades, side);
    uint8_t steps[CHUNK_PIXELS];
    memset(steps, FADE_STEPS, sizeof steps);
    for (; missing; missing &= missing - 1)
        for (int i = 0; i < CHUNK_PIXELS; i++)
            steps[i] = MIN(steps[i], fades->steps[__builtin_ctz(missing)][i]);
    for (int y = 0; y < side; y++) {
        pixel *row = image_at(chunk, chunk.area.west, chunk.area.south + y);
        for (int x = 0; x < side; x++)
            row[x] = pixel_with_alpha(
                row[x], (pixel_alpha(row[x]) * steps[y * side + x] + FADE_STEPS - 1) / FADE_STEPS);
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
    struct fades fades = {0};
    struct area chunks = area_grow(area_cells(image.area, shift), -1);
    for (int32_t y = chunks.south; y < chunks.north; y++)
        for (int32_t x = chunks.west; x < chunks.east; x++) {
            if (is_missing(image, x, y, shift))
                continue;
            unsigned missing = 0;
            for (int bit = 0; bit < NEIGHBOURS; bit++)
                missing |= is_missing(image, x + bit % 3 - 1, y + bit / 3 - 1, shift) << bit;
            if (missing)
                fade(image_crop(image, area_of_cell(x, y, shift)), missing, &fades);
        }
}
