#include "core/source/minecraft/shading.h"

enum {
    DARK = 180,
    MIDDLE = 220,
    LIGHT = 255
};

/* Water is darker where it is deeper, with a chequer where two shades meet. Land is lighter where
 * it rises from the north. The function has no branches, so that the compiler vectorises it. */
static inline unsigned shade_of(int depth, int parity, int rise)
{
    int murk = depth + 2 * parity;
    int of_water = murk < 5 ? LIGHT : murk + parity > 9 ? DARK : MIDDLE;
    int of_land = rise > 0 ? LIGHT : rise < 0 ? DARK : MIDDLE;
    return depth ? of_water : of_land;
}

/* Returns two channels, which lie 16 bits apart, times shade / 255, rounded down. */
static inline uint32_t shade_pair(uint32_t channels, unsigned shade)
{
    uint32_t products = (channels & 0xff00ff) * shade;
    return (products + 0x10001 + (products >> 8 & 0xff00ff)) >> 8 & 0xff00ff;
}

static void paint_row(pixel *restrict out, const struct surface *surface, int z,
                      const struct surface *beyond, bool is_flat)
{
    int first = z * CHUNK_SIDE, northern = (first + CHUNK_PIXELS - CHUNK_SIDE) % CHUNK_PIXELS;
    for (int x = 0; x < CHUNK_SIDE; x++) {
        pixel color = surface->colors[first + x];
        int rise = surface->heights[first + x] - beyond->heights[northern + x];
        unsigned shade = shade_of(surface->depths[first + x] * !is_flat, (x + z) & 1,
                                  rise * (beyond->colors[northern + x] != 0) * !is_flat);
        out[x] = shade_pair(color, shade) | shade_pair(color >> 8 & 255, shade) << 8 |
                 (color & 0xff000000);
    }
}

void surface_paint(const struct surface *surface, const struct surface *north, bool is_flat,
                   struct chunk *chunk)
{
    static const struct surface nothing;
    for (int z = 0; z < CHUNK_SIDE; z++)
        paint_row(&chunk->pixels[(CHUNK_SIDE - 1 - z) * CHUNK_SIDE], surface, z,
                  z       ? surface
                  : north ? north
                          : &nothing,
                  is_flat);
}
