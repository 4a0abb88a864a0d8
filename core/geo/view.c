#include "core/geo/view.h"

#include <math.h>
#include <sys/param.h>

enum {
    STAND_IN_LEVELS = 2,
    SPAN_WITHOUT_BOUNDS = 100000
};

/* `least` wins a conflict. */
static double clamp(double value, double least, double most)
{
    return fmax(least, fmin(value, most));
}

/* Returns the world's direction that points up on the screen. */
static struct point upward(struct view view)
{
    double radians = fmod(view.rotation, 360) * M_PI / 180;
    return (struct point){sin(radians), cos(radians)};
}

double view_units_per_pixel(struct view view)
{
    return view.span / MIN(view.width, view.height);
}

struct point view_to_screen(struct view view, struct point world)
{
    struct point up = upward(view);
    double east = (world.x - view.centre.x) / view_units_per_pixel(view);
    double north = (world.y - view.centre.y) / view_units_per_pixel(view);
    return (struct point){view.width / 2.0 + (east * up.y - north * up.x),
                          view.height / 2.0 - (east * up.x + north * up.y)};
}

struct point view_to_world(struct view view, struct point screen)
{
    struct point up = upward(view);
    double right = (screen.x - view.width / 2.0) * view_units_per_pixel(view);
    double above = (view.height / 2.0 - screen.y) * view_units_per_pixel(view);
    return (struct point){view.centre.x + right * up.y + above * up.x,
                          view.centre.y - right * up.x + above * up.y};
}

double view_icon_angle(struct view view, double heading)
{
    return fmod(fmod(heading - view.rotation, 360) + 360, 360);
}

static struct extent around(struct point centre, struct point size)
{
    return (struct extent){centre.x - size.x / 2, centre.y - size.y / 2, centre.x + size.x / 2,
                           centre.y + size.y / 2};
}

struct extent view_extent(struct view view)
{
    double sine = fabs(upward(view).x), cosine = fabs(upward(view).y);
    double unit = view_units_per_pixel(view);
    return around(view.centre, (struct point){(view.width * cosine + view.height * sine) * unit,
                                              (view.width * sine + view.height * cosine) * unit});
}

double view_clamp_span(struct view view, double nearest, double farthest,
                       const struct extent *bounds)
{
    if (!farthest && !bounds)
        farthest = SPAN_WITHOUT_BOUNDS;
    else if (!farthest)
        farthest = fmax((bounds->east - bounds->west) / view.width,
                        (bounds->north - bounds->south) / view.height) *
                   MIN(view.width, view.height);
    return clamp(view.span, nearest, farthest);
}

struct point clamp_point(struct point point, const struct extent *bounds)
{
    if (!bounds)
        return point;
    return (struct point){clamp(point.x, bounds->west, bounds->east),
                          clamp(point.y, bounds->south, bounds->north)};
}

bool view_clamp_to_edge(struct view view, struct point *screen, bool is_round, double inset)
{
    struct point middle = {view.width / 2.0, view.height / 2.0};
    struct point offset = {screen->x - middle.x, screen->y - middle.y};
    struct point room = {middle.x - inset, middle.y - inset};
    double excess = is_round ? hypot(offset.x, offset.y) / fmin(room.x, room.y)
                             : fmax(fabs(offset.x) / room.x, fabs(offset.y) / room.y);
    if (excess > 1)
        *screen = (struct point){middle.x + offset.x / excess, middle.y + offset.y / excess};
    return excess > 1;
}

/* Returns the world units that tiles must cover. A turning view needs the circle through its
 * corners. */
static struct point reach(struct view view, bool is_turning)
{
    struct point size = {view.width * view_units_per_pixel(view),
                         view.height * view_units_per_pixel(view)};
    double diagonal = hypot(size.x, size.y);
    return is_turning ? (struct point){diagonal, diagonal} : size;
}

int view_level(struct view view, struct cover_rules rules)
{
    struct point size = reach(view, rules.is_turning);
    for (int level = 0; level < LEVEL_MAX; level++) {
        double pixel = ldexp(rules.scale, level), side = TILE_SIDE * pixel;
        if (pixel >= view_units_per_pixel(view) &&
            (ceil(size.x / side) + 1) * (ceil(size.y / side) + 1) <= rules.max_tiles)
            return level;
    }
    return LEVEL_MAX;
}

/* The tile nearest `middle`, which counts in tiles, comes first. Ties go north, then west. */
static int compare_remoteness(const void *a, const void *b, void *middle)
{
    const struct tile_id *first = a, *second = b;
    const struct point *at = middle;
    double order = (pow(first->x + 0.5 - at->x, 2) + pow(first->y + 0.5 - at->y, 2)) -
                   (pow(second->x + 0.5 - at->x, 2) + pow(second->y + 0.5 - at->y, 2));
    if (order != 0)
        return order < 0 ? -1 : 1;
    return first->y != second->y ? second->y - first->y : first->x - second->x;
}

static void add_level(struct view view, struct cover_rules rules, int level, tile_list *tiles)
{
    double side = ldexp(TILE_SIDE * rules.scale, level);
    struct point size = reach(view, rules.is_turning);
    struct area cells = area_intersect(extent_to_area(around(view.centre, size), side),
                                       area_cells(AREA_EVERYWHERE, TILE_SHIFT + level));
    size_t first = tiles->count;
    for (int32_t y = cells.south; y < cells.north; y++)
        for (int32_t x = cells.west; x < cells.east; x++) {
            struct extent square = area_to_extent(area_of_cell(x, y, 0), side);
            struct point nearest = clamp_point(view.centre, &square);
            if (!rules.is_turning ||
                hypot(nearest.x - view.centre.x, nearest.y - view.centre.y) < size.x / 2)
                *list_add(tiles) = (struct tile_id){level, x, y};
        }
    if (tiles->count > first)
        qsort_r(tiles->items + first, tiles->count - first, sizeof *tiles->items,
                compare_remoteness, &(struct point){view.centre.x / side, view.centre.y / side});
}

void view_cover(struct view view, struct cover_rules rules, tile_list *tiles)
{
    int level = view_level(view, rules);
    if (level < LEVEL_MAX)
        add_level(view, rules, MIN(level + STAND_IN_LEVELS, LEVEL_MAX), tiles);
    add_level(view, rules, level, tiles);
}
