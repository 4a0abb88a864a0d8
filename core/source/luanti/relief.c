#include "core/source/luanti/relief.h"

#include <sys/param.h>

enum {
    LIGHT_PER_NODE = 12,
    LIGHT_MAX = 36,
    LAST = CHUNK_SIDE - 1
};

static unsigned lit(pixel color, int channel, int light)
{
    return MIN(MAX((int)pixel_channel(color, channel) + light, 0), 255);
}

void top_view_shade(const struct top_view *view, const struct top_view *west,
                    const struct top_view *north, pixel *pixels)
{
    for (int place = 0; place < CHUNK_PIXELS; place++) {
        int x = place % CHUNK_SIDE, z = place / CHUNK_SIDE;
        const struct top_view *left = x > 0 ? view : west, *above = z < LAST ? view : north;
        int left_place = x > 0 ? place - 1 : place + LAST;
        int above_place = z < LAST ? place + CHUNK_SIDE : x;
        pixel color = pixels[place] = view->pixels[place];
        if (!color || !left || !above || !left->pixels[left_place] || !above->pixels[above_place])
            continue;
        int rise =
            2 * view->heights[place] - left->heights[left_place] - above->heights[above_place];
        int light = MIN(rise * LIGHT_PER_NODE, LIGHT_MAX);
        pixels[place] = pixel_rgb(lit(color, 0, light), lit(color, 1, light), lit(color, 2, light));
    }
}
