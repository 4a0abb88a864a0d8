/* A generator's tile is kept as the picture that /tiles gives for its layer, with the border. */
#pragma once

#include "core/tiles/picture.h"

enum {
    BORDERED_SIDE = TILE_SIDE + 2 * TILE_BORDER
};

/* Makes the picture from a PNG of either side, or a transparent one from NULL. Nothing outside
 * `bounds` shows. A PNG of another size fails with FAULT_INVALID. */
struct picture *tile_png_read(struct painter *painter, const struct season *season,
                              struct tile_id tile, struct area bounds, const struct buffer *png,
                              struct fault *err);
/* The image lies in `pixels`, which the caller clears. */
struct image tile_png_decode(const struct picture *picture, struct buffer *pixels);
