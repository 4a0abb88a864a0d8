/* Grass, leaves and water have grey textures, which the game multiplies by a biome's tints. */
#pragma once

#include "core/image/pixel.h"

enum tint {
    TINT_NONE,
    TINT_GRASS,
    TINT_FOLIAGE,
    TINT_WATER,
    TINT_COUNT
};

struct tints {
    pixel of[TINT_COUNT];
};

/* This gives the pixel of a colour that is written 0xrrggbb, and can be a constant. */
#define COLOR_OF_HEX(rgb) (0xff000000 | (rgb) >> 16 | ((rgb)&0xff00) | ((rgb)&0xff) << 16)

/* These are the tints of land without a biome. */
static const struct tints usual_tints = {
    {0xffffffff, COLOR_OF_HEX(0x85bf59), COLOR_OF_HEX(0x68ac30), COLOR_OF_HEX(0x3f76e4)}};

static inline unsigned channel_tinted(pixel color, pixel tint, int channel)
{
    return pixel_channel(color, channel) * (pixel_channel(tint, channel) + 1) >> 8 << 8 * channel;
}

static inline pixel color_tinted(pixel color, pixel tint)
{
    return channel_tinted(color, tint, 0) | channel_tinted(color, tint, 1) |
           channel_tinted(color, tint, 2) | (color & 0xff000000);
}
