#include "core/source/natural/paint.h"

#include "core/source/natural/blend.h"
#include "core/source/natural/light.h"

#include <math.h>
#include <pthread.h>
#include <sys/param.h>

enum {
    LIGHT_STEPS = LIGHT_BRIGHTEST - LIGHT_DARKEST + 1,
    FLAT_DEPTH = 8
};

/* Water hides more of its bed and of the bed's relief the deeper it is. Shares are in 256ths. */
static const struct water_look {
    int deepest, bed, brightness, relief;
} water_looks[] = {
    {1, 92, 300, 100}, {2, 70, 296, 100}, {3, 52, 290, 100}, {4, 36, 284, 100},
    {6, 20, 274, 100}, {8, 0, 266, 100},  {11, 0, 250, 100}, {14, 0, 234, 100},
    {18, 0, 219, 90},  {23, 0, 205, 80},  {28, 0, 192, 70},  {DEPTH_SEEN, 0, 180, 60},
};

/* Water takes the red out of what lies beneath it. */
#define UNDER_WATER pixel_rgb(150, 232, 236)

static uint8_t lit_channels[LIGHT_STEPS][3][256];
static const struct water_look *look_at_depth[DEPTH_SEEN + 1];

/* Shade is blue, as under the sky, and sunlight is yellow. Bright colours gain less, so that snow
 * and sand keep their relief. */
static void make_tables(void)
{
    static const double losses[] = {0.921, 0.925, 0.939}, gains[] = {0.105, 0.092, 0.07};
    for (int step = LIGHT_DARKEST; step <= LIGHT_BRIGHTEST; step++)
        for (int channel = 0; channel < 3; channel++)
            for (int value = 0; value < 256; value++) {
                double share = value / 255.0;
                for (int i = 0; i < abs(step); i++)
                    share *= step < 0 ? losses[channel] : 1 + gains[channel] * (1 - share * share);
                lit_channels[step - LIGHT_DARKEST][channel][value] = (uint8_t)lround(255 * share);
            }
    const struct water_look *look = water_looks;
    for (int depth = 0; depth <= DEPTH_SEEN; depth++)
        look_at_depth[depth] = look += depth > look->deepest;
}

static pixel lit(pixel color, int light)
{
    int step = (light - LIGHT_DARKEST * LIGHT_STEP + LIGHT_STEP / 2) / LIGHT_STEP;
    uint8_t(*channels)[256] = lit_channels[MIN(MAX(step, 0), LIGHT_STEPS - 1)];
    return pixel_rgb(channels[0][pixel_channel(color, 0)], channels[1][pixel_channel(color, 1)],
                     channels[2][pixel_channel(color, 2)]);
}

static unsigned water_channel(pixel water, pixel bed, const struct water_look *look, int channel)
{
    unsigned own = MIN(pixel_channel(water, channel) * look->brightness >> 8, 255);
    return (own * (256 - look->bed) + pixel_channel(bed, channel) * look->bed) >> 8;
}

static pixel water_over(pixel water, pixel bed, const struct water_look *look)
{
    bed = !bed ? water : look->bed ? color_tinted(bed, UNDER_WATER) : 0;
    return pixel_rgb(water_channel(water, bed, look, 0), water_channel(water, bed, look, 1),
                     water_channel(water, bed, look, 2));
}

static inline pixel with_tint(pixel color, enum tint tint, const struct blend *blend,
                              unsigned place)
{
    return tint ? color_tinted(color, blend_tint(blend, tint, place)) : color;
}

static pixel paint_column(const struct terrain *terrain, unsigned place, const struct blend *blend,
                          const struct light *light, bool is_flat)
{
    const struct terrain_column *column = &terrain->columns[place];
    pixel color = with_tint(column->color, column->tint, blend, place);
    int relief = light->relief[place], detail = light->detail[place];
    if (column->water) {
        unsigned depth =
            is_flat ? FLAT_DEPTH : (uint16_t)(column->water_level - terrain->grounds[place]);
        const struct water_look *look = look_at_depth[MIN(depth, DEPTH_SEEN)];
        color = water_over(with_tint(column->water, column->water_tint, blend, place), color, look);
        relief = relief * look->relief / 256;
        detail /= 2;
    }
    if (column->glaze)
        color = pixel_with_alpha(pixel_over(column->glaze, color), 255);
    return color ? lit(color, column->shines ? detail / 2 : relief + detail) : 0;
}

void terrain_paint(const struct neighbourhood *around, bool is_flat, struct chunk *chunk)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_tables);
    struct blend blend;
    struct light light = {0};
    blend_prepare(&blend, around);
    if (!is_flat)
        light_find(&light, around);
    for (unsigned place = 0; place < CHUNK_PIXELS; place++)
        chunk->pixels[place ^ (CHUNK_PIXELS - CHUNK_SIDE)] = /* Its southern row comes first. */
            paint_column(around->at[1][1], place, &blend, &light, is_flat);
}
