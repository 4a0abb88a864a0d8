/* A pixel is 8-bit sRGB with straight alpha, R G B A in memory. With alpha 0, all of it is 0. */
#pragma once

#include "core/geo/geo.h"

#include <stddef.h>

typedef uint32_t pixel;

static inline pixel pixel_rgba(unsigned red, unsigned green, unsigned blue, unsigned alpha)
{
    return alpha ? red | green << 8 | blue << 16 | alpha << 24 : 0;
}

static inline pixel pixel_rgb(unsigned red, unsigned green, unsigned blue)
{
    return pixel_rgba(red, green, blue, 255);
}

/* Channel 0 is red, 1 green, 2 blue and 3 alpha. */
static inline unsigned pixel_channel(pixel color, int channel)
{
    return color >> (8 * channel) & 255;
}

static inline unsigned pixel_alpha(pixel color)
{
    return color >> 24;
}

static inline pixel pixel_with_alpha(pixel color, unsigned alpha)
{
    return alpha ? (color & 0xffffff) | alpha << 24 : 0;
}

/* Composites by the source-over rule, rounded to nearest. */
pixel pixel_over(pixel top, pixel bottom);

/* A chunk whose pixels are all 0 is absent. */
struct chunk {
    int32_t x, y;
    pixel pixels[CHUNK_PIXELS]; /* the southern row first */
};

/* A chunk's body has one of these formats on the wire and in games' files. Each value is the body's
 * size. */
enum chunk_format {
    CHUNK_RGB555 = 2 * CHUNK_PIXELS,
    CHUNK_RGBA = 4 * CHUNK_PIXELS,
};

void chunk_unpack(struct chunk *chunk, enum chunk_format format, const void *body);
void chunk_pack(const struct chunk *chunk, enum chunk_format format, void *body);
bool chunk_is_absent(const struct chunk *chunk);
