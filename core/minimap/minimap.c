#include "core/minimap/minimap.h"

#include <limits.h>
#include <math.h>
#include <sys/param.h>

/* Keeps rounding from deciding on which side of a block's edge a sample falls. */
#define NUDGE 1e-6

/* Each pixel takes the block under its middle, which keeps blocks crisp and colours few. */
static void sample(struct image screen, struct image map, struct view view, double block)
{
    struct point corner = view_to_world(view, (struct point){0.5, 0.5});
    struct view unit = {.span = view_units_per_pixel(view) / block,
                        .rotation = view.rotation,
                        .width = 1,
                        .height = 1};
    struct point right = view_to_world(unit, (struct point){1.5, 0.5});
    struct point start = {corner.x / block - map.area.west + NUDGE,
                          corner.y / block - map.area.south + NUDGE};
    double width = area_width(map.area), height = area_height(map.area);
    for (int row = 0; row < view.height; row++) {
        pixel *out = image_at(screen, 0, view.height - 1 - row);
        for (int column = 0; column < view.width; column++) {
            double x = start.x + column * right.x + row * right.y;
            double y = start.y + column * right.y - row * right.x;
            bool is_inside = x >= 0 && x < width && y >= 0 && y < height;
            out[column] = is_inside ? map.pixels[(int)y * map.stride + (int)x] : 0;
        }
    }
}

void minimap_mask_round(struct image screen)
{
    int width = area_width(screen.area), height = area_height(screen.area);
    double radius = MIN(width, height) / 2.0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            double across = x + 0.5 - width / 2.0, up = y + 0.5 - height / 2.0;
            double covered = radius + 0.5 - sqrt(across * across + up * up);
            pixel *color = image_at(screen, x, y);
            if (covered < 1)
                *color = pixel_with_alpha(
                    *color, covered > 0 ? (unsigned)(pixel_alpha(*color) * covered) : 0);
        }
}

struct image paint_minimap(struct painter *painter, const struct season *season,
                           const struct scene *scene, struct view view)
{
    int level =
        view_level(view, (struct cover_rules){.scale = season->scale, .max_tiles = INT_MAX});
    struct area seen = area_cells(extent_to_area(view_extent(view), season->scale), level);
    struct image map = paint(painter, season, scene, (struct window){level, area_grow(seen, 1)});
    size_t bytes = (size_t)view.width * view.height * sizeof(pixel);
    struct image screen = {
        {0, 0, view.width, view.height}, buffer_reserve(&painter->overlay, bytes), view.width};
    sample(screen, map, view, ldexp(season->scale, level));
    return screen;
}
