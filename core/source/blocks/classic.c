#include "core/source/blocks/classic.h"

#include "core/base/wide.h"

#include <sys/param.h>

enum {
    DARK = 180,
    MIDDLE = 220,
    LIGHT = 255,
    LIGHT_PER_NODE = 12,
    LIGHT_MAX = 36,
    SOUTH_FIRST = CHUNK_PIXELS - CHUNK_SIDE /* XOR turns a terrain's place into a chunk's. */
};

/* x and z count from the north-west of the chunk in the middle, and may be -1. */
static int top_at(const struct neighbourhood *around, int x, int z)
{
    const struct terrain *terrain = around->at[z >= 0][x >= 0];
    return terrain ? terrain->tops[(z & 15) * CHUNK_SIDE + (x & 15)] : NO_HEIGHT;
}

/* Water is darker where it is deeper, with a chequer where two shades meet. */
static unsigned shade_of_water(int depth, int parity)
{
    int murk = depth + 2 * parity;
    return murk < 5 ? LIGHT : murk + parity > 9 ? DARK : MIDDLE;
}

/* Returns two channels, which lie 16 bits apart, times shade / 255, rounded down. */
static uint32_t shade_pair(uint32_t channels, unsigned shade)
{
    uint32_t products = (channels & 0xff00ff) * shade;
    return (products + 0x10001 + (products >> 8 & 0xff00ff)) >> 8 & 0xff00ff;
}

/* Land is lighter where it rises from the north. The loops without branches are vectorised. */
static void shade_like_map_item(const struct neighbourhood *around, bool is_shaded,
                                pixel *restrict pixels)
{
    const struct terrain *terrain = around->at[1][1];
    int16_t norths[CHUNK_PIXELS];
    for (int x = 0; x < CHUNK_SIDE; x++)
        norths[x] = (int16_t)top_at(around, x, -1);
    memcpy(norths + CHUNK_SIDE, terrain->tops, (CHUNK_PIXELS - CHUNK_SIDE) * sizeof *norths);
    unsigned shades[CHUNK_PIXELS];
    for (int place = 0; place < CHUNK_PIXELS; place++) {
        int rise =
            (terrain->tops[place] - norths[place]) * ((norths[place] != NO_HEIGHT) & is_shaded);
        shades[place] = MIDDLE + (rise > 0) * (LIGHT - MIDDLE) + (rise < 0) * (DARK - MIDDLE);
    }
    pixel colors[CHUNK_PIXELS];
    for (unsigned place = 0; place < CHUNK_PIXELS; place++) {
        const struct terrain_column *column = &terrain->columns[place];
        colors[place] = column->water ? column->water : column->color;
        if (column->water && is_shaded)
            shades[place] = shade_of_water(column->water_level - terrain->grounds[place],
                                           (int)(place + place / CHUNK_SIDE) & 1);
    }
    for (size_t row = 0; row < CHUNK_PIXELS; row += CHUNK_SIDE)
        for (size_t x = 0; x < CHUNK_SIDE; x++) {
            pixel color = colors[row + x];
            pixels[(row ^ SOUTH_FIRST) + x] = shade_pair(color, shades[row + x]) |
                                              shade_pair(color >> 8 & 255, shades[row + x]) << 8 |
                                              (color & 0xff000000);
        }
}

WIDE static void shade_like_map_item_wide(const struct neighbourhood *around, bool is_shaded,
                                          pixel *restrict pixels)
{
    shade_like_map_item(around, is_shaded, pixels);
}

void paint_like_map_item(const struct neighbourhood *around, bool is_shaded, struct chunk *chunk)
{
    (can_run_wide() ? shade_like_map_item_wide : shade_like_map_item)(around, is_shaded,
                                                                      chunk->pixels);
}

static unsigned lit(pixel color, int channel, int light)
{
    return MIN(MAX((int)pixel_channel(color, channel) + light, 0), 255);
}

/* Ground is lighter where it lies above its western and northern neighbours, and darker below. */
void paint_like_minetestmapper(const struct neighbourhood *around, bool is_shaded,
                               struct chunk *chunk)
{
    const struct terrain *terrain = around->at[1][1];
    for (int place = 0; place < CHUNK_PIXELS; place++) {
        int x = place % CHUNK_SIDE, z = place / CHUNK_SIDE, light = 0;
        int west = top_at(around, x - 1, z), north = top_at(around, x, z - 1);
        if (is_shaded && west != NO_HEIGHT && north != NO_HEIGHT)
            light = MIN((2 * terrain->tops[place] - west - north) * LIGHT_PER_NODE, LIGHT_MAX);
        pixel color = terrain->columns[place].color;
        chunk->pixels[place ^ SOUTH_FIRST] =
            color ? pixel_rgb(lit(color, 0, light), lit(color, 1, light), lit(color, 2, light)) : 0;
    }
}
