/* x grows east and y north, for pixels, chunks, pages and tiles alike. Division floors, which a
 * right shift of a signed value does with GCC and Clang. */
#pragma once

#include "core/base/fault.h"

#include <stdint.h>

enum {
    CHUNK_SHIFT = 4,
    CHUNK_SIDE = 1 << CHUNK_SHIFT,
    CHUNK_PIXELS = CHUNK_SIDE * CHUNK_SIDE,
    TILE_SHIFT = 8,
    TILE_SIDE = 1 << TILE_SHIFT,
    TILE_BORDER = 1,
    LEVEL_MAX = 17,
    PIXEL_LIMIT = 1 << 25, /* pixels run over [-PIXEL_LIMIT, PIXEL_LIMIT) */
    CHUNK_LIMIT = PIXEL_LIMIT >> CHUNK_SHIFT,
};

/* An area is half open, and in level-0 pixels unless its holder says otherwise. A zeroed one is
 * empty. */
struct area {
    int32_t west, south, east, north;
};

#define AREA_EVERYWHERE ((struct area){-PIXEL_LIMIT, -PIXEL_LIMIT, PIXEL_LIMIT, PIXEL_LIMIT})

/* An extent is half open, and in world units: pixels times the world's scale. */
struct extent {
    double west, south, east, north;
};

#define EXTENT_EVERYWHERE                                                                          \
    ((struct extent){-__builtin_inf(), -__builtin_inf(), __builtin_inf(), __builtin_inf()})

/* A scale is in world units per pixel. */
#define SCALE_MIN 1e-6
#define SCALE_MAX 1e6

static inline bool scales_agree(double a, double b)
{
    return __builtin_fabs(a - b) <= b * 1e-9;
}

/* A window is what a picture shows: an area in pixels of its own level. */
struct window {
    int level;
    struct area area;
};

struct tile_id {
    int level;
    int32_t x, y;
};

static inline int32_t area_width(struct area area)
{
    return area.east - area.west;
}

static inline int32_t area_height(struct area area)
{
    return area.north - area.south;
}

static inline bool area_is_empty(struct area area)
{
    return area.west >= area.east || area.south >= area.north;
}

/* Neither area may be empty. */
static inline bool areas_overlap(struct area a, struct area b)
{
    return a.west < b.east && b.west < a.east && a.south < b.north && b.south < a.north;
}

bool area_contains(struct area outer, struct area inner);
struct area area_intersect(struct area a, struct area b);
struct area area_unite(struct area a, struct area b);
struct area area_grow(struct area area, int32_t margin);
/* Returns the area of the square cell (x, y) of side 2^shift. */
struct area area_of_cell(int32_t x, int32_t y, int shift);
/* Returns the cells of side 2^shift that the area touches. */
struct area area_cells(struct area area, int shift);
/* Grows the area to whole cells of side 2^shift. */
struct area area_align(struct area area, int shift);

/* Parses "W,S,E,N", and refuses an empty extent. */
bool extent_parse(struct extent *extent, const char *text, struct fault *err);
/* Returns the pixels that the extent touches, within the coordinate limits. */
struct area extent_to_area(struct extent extent, double scale);
/* Returns the one pixel under a point in world units, or nothing beyond the coordinate limits. */
struct area pixel_at_point(double x, double y, double scale);
struct extent area_to_extent(struct area area, double scale);

bool chunk_in_range(int64_t x, int64_t y);
bool tile_in_range(int64_t level, int64_t x, int64_t y);
struct window tile_window(struct tile_id tile, int border);
/* Returns the level-0 pixels behind a window, within the coordinate limits. */
struct area window_footprint(struct window window);
/* Returns the area plus a margin, at the finest level where both sides fit, or else the
 * coarsest. */
struct window window_fit(struct area area, int margin, int max_side);
