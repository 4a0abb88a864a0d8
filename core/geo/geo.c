#include "core/geo/geo.h"

#include "core/base/text.h"

#include <math.h>
#include <sys/param.h>

bool area_contains(struct area outer, struct area inner)
{
    return outer.west <= inner.west && outer.south <= inner.south && inner.east <= outer.east &&
           inner.north <= outer.north;
}

struct area area_intersect(struct area a, struct area b)
{
    struct area shared = {MAX(a.west, b.west), MAX(a.south, b.south), MIN(a.east, b.east),
                          MIN(a.north, b.north)};
    return area_is_empty(shared) ? (struct area){0} : shared;
}

struct area area_unite(struct area a, struct area b)
{
    if (area_is_empty(a))
        return b;
    if (area_is_empty(b))
        return a;
    return (struct area){MIN(a.west, b.west), MIN(a.south, b.south), MAX(a.east, b.east),
                         MAX(a.north, b.north)};
}

struct area area_grow(struct area area, int32_t margin)
{
    return (struct area){area.west - margin, area.south - margin, area.east + margin,
                         area.north + margin};
}

struct area area_of_cell(int32_t x, int32_t y, int shift)
{
    int32_t side = 1 << shift;
    return (struct area){x * side, y * side, (x + 1) * side, (y + 1) * side};
}

struct area area_cells(struct area area, int shift)
{
    if (area_is_empty(area))
        return (struct area){0};
    return (struct area){area.west >> shift, area.south >> shift, ((area.east - 1) >> shift) + 1,
                         ((area.north - 1) >> shift) + 1};
}

struct area area_align(struct area area, int shift)
{
    struct area cells = area_cells(area, shift);
    int32_t side = 1 << shift;
    return (struct area){cells.west * side, cells.south * side, cells.east * side,
                         cells.north * side};
}

bool extent_parse(struct extent *extent, const char *text, struct fault *err)
{
    double sides[4];
    if (!text_to_numbers(text, sides, 4))
        return fail(err, FAULT_INVALID, "\"%.80s\" is not four numbers W,S,E,N", text);
    *extent = (struct extent){sides[0], sides[1], sides[2], sides[3]};
    return (extent->west < extent->east && extent->south < extent->north) ||
           fail(err, FAULT_INVALID, "%.80s is empty or inverted: W,S,E,N needs W < E and S < N",
                text);
}

static int32_t within_limits(double pixels)
{
    return (int32_t)fmin(fmax(pixels, -PIXEL_LIMIT), PIXEL_LIMIT);
}

/* Division by a scale such as 0.1 narrowly misses whole numbers, which must not add a pixel. */
static double to_pixels(double units, double scale)
{
    double pixels = units / scale, whole = round(pixels);
    return fabs(pixels - whole) <= fabs(whole) * 1e-14 ? whole : pixels;
}

struct area extent_to_area(struct extent extent, double scale)
{
    struct area area = {within_limits(floor(to_pixels(extent.west, scale))),
                        within_limits(floor(to_pixels(extent.south, scale))),
                        within_limits(ceil(to_pixels(extent.east, scale))),
                        within_limits(ceil(to_pixels(extent.north, scale)))};
    return area_is_empty(area) ? (struct area){0} : area;
}

struct area pixel_at_point(double x, double y, double scale)
{
    x = floor(x / scale);
    y = floor(y / scale);
    bool is_in_range = fmin(x, y) >= -PIXEL_LIMIT && fmax(x, y) < PIXEL_LIMIT;
    return is_in_range ? area_of_cell((int32_t)x, (int32_t)y, 0) : (struct area){0};
}

struct extent area_to_extent(struct area area, double scale)
{
    return (struct extent){area.west * scale, area.south * scale, area.east * scale,
                           area.north * scale};
}

static bool within(int64_t value, int64_t limit)
{
    return -limit <= value && value < limit;
}

bool chunk_in_range(int64_t x, int64_t y)
{
    return within(x, CHUNK_LIMIT) && within(y, CHUNK_LIMIT);
}

bool tile_in_range(int64_t level, int64_t x, int64_t y)
{
    if (level < 0 || level > LEVEL_MAX)
        return false;
    int64_t limit = PIXEL_LIMIT >> (TILE_SHIFT + level);
    return within(x, limit) && within(y, limit);
}

struct window tile_window(struct tile_id tile, int border)
{
    return (struct window){tile.level, area_grow(area_of_cell(tile.x, tile.y, TILE_SHIFT), border)};
}

struct area window_footprint(struct window window)
{
    return extent_to_area(area_to_extent(window.area, 1 << window.level), 1);
}

struct window window_fit(struct area area, int margin, int max_side)
{
    for (int level = 0;; level++) {
        struct window window = {level, area_grow(area_cells(area, level), margin)};
        if (level == LEVEL_MAX ||
            MAX(area_width(window.area), area_height(window.area)) <= max_side)
            return window;
    }
}
