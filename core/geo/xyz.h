/* In stock web maps, zoom z has 2^z by 2^z tiles, counted from the north-west corner. Our whole
 * plane is their square, so our origin is their middle, and level 0 is zoom 18. */
#pragma once

#include "core/geo/geo.h"

enum {
    XYZ_ZOOM_MIN = 1,
    XYZ_ZOOM_MAX = LEVEL_MAX + 1
};

struct xyz {
    int z;
    int32_t x, y;
};

struct xyz xyz_of_tile(struct tile_id tile);
/* Returns false if the tile is out of range. */
bool xyz_to_tile(int64_t z, int64_t x, int64_t y, struct tile_id *tile);

/* Returns longitudes and latitudes, for clients that take the square to be Web Mercator's. */
struct extent xyz_degrees(struct area area);
/* Returns a zoom at which the area fills a few tiles. */
int xyz_zoom_for(struct area area);
