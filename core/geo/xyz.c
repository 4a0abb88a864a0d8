#include "core/geo/xyz.h"

#include <math.h>

struct xyz xyz_of_tile(struct tile_id tile)
{
    int32_t half = 1 << (LEVEL_MAX - tile.level);
    return (struct xyz){XYZ_ZOOM_MAX - tile.level, tile.x + half, half - 1 - tile.y};
}

bool xyz_to_tile(int64_t z, int64_t x, int64_t y, struct tile_id *tile)
{
    if (z < XYZ_ZOOM_MIN || z > XYZ_ZOOM_MAX || x < 0 || y < 0 || x >> z || y >> z)
        return false;
    int32_t half = 1 << (z - 1);
    *tile = (struct tile_id){XYZ_ZOOM_MAX - (int)z, (int32_t)x - half, half - 1 - (int32_t)y};
    return true;
}

static double longitude(int32_t x)
{
    return 180.0 * x / PIXEL_LIMIT;
}

static double latitude(int32_t y)
{
    return atan(sinh(M_PI * y / PIXEL_LIMIT)) * 180 / M_PI;
}

struct extent xyz_degrees(struct area area)
{
    return (struct extent){longitude(area.west), latitude(area.south), longitude(area.east),
                           latitude(area.north)};
}

int xyz_zoom_for(struct area area)
{
    return XYZ_ZOOM_MAX - window_fit(area, 0, 4 * TILE_SIDE).level;
}
