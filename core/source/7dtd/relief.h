/* Heights and hill shading come from a world's dtm.raw: a u16 per cell, in 256ths of a block,
 * southern row first. */
#pragma once

#include "core/source/source.h"

/* The shades are so few that every kind of ground in every shade fits one palette. */
enum {
    SHADES = 32,
    SHADE_FLAT = 19
};

/* The file has a cell for each block, or one for each `scale` blocks. */
struct relief *relief_open(const char *path, struct area world, int scale, struct fault *err);
/* The relief may be NULL. */
void relief_close(struct relief *relief);
/* Returns a shade for each block from the west; 0 is the darkest. They hold until the next call. */
const uint8_t *relief_row(struct relief *relief, int32_t y, struct fault *err);
/* Gives heights to the chunks of a patch that has no geometry yet. Those outside the world stay
 * unknown. */
bool relief_add_heights(struct relief *relief, struct patch *patch, struct fault *err);
