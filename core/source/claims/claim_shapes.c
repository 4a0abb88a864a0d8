#include "core/source/claims/claim_shapes.h"

#include "core/marker/marker.h"
#include "core/source/claims/outline.h"

#include <assert.h>
#include <math.h>

enum {
    ELLIPSE_CORNERS = 64
};

/* The points are still the game's, but exact positions. */
typedef LIST(struct game_point) corner_list;

static json_t *json_rounded(double value)
{
    return json_plain_number(round(value * 1e7) / 1e7);
}

static json_t *placed_take(double x, double y, const char *kind, json_t *content)
{
    json_t *fields = json_pack("{s:o, s:o}", "x", json_rounded(x), "y", json_rounded(y));
    if (content)
        json_object_set_new(fields, "shape", json_pack("{s:o}", kind, content));
    return fields;
}

static void add_cells(json_t *shapes, const struct grid_cell *cells, size_t count, int side)
{
    struct outline outline = outline_of_cells(cells, count, side);
    if (outline.points <= MARKER_POINTS_MAX) {
        json_array_append_new(shapes,
                              placed_take(outline.x, outline.y, "polygons", outline.polygons));
        return;
    }
    json_decref(outline.polygons);
    add_cells(shapes, cells, count / 2, side);
    add_cells(shapes, cells + count / 2, count - count / 2, side);
}

static json_t *shapes_of_cells(const struct claim *claim, bool z_runs_south, double *area)
{
    json_t *shapes = json_array();
    size_t count = 0;
    struct grid_cell *cells = allocate_zeroed(claim->points.count, sizeof *cells);
    list_each (point, &claim->points)
        cells[count++] = (struct grid_cell){(int32_t)point->x,
                                            (int32_t)(z_runs_south ? -point->z - 1 : point->z)};
    count = cells_sort(cells, count);
    add_cells(shapes, cells, count, claim->cell_side);
    *area = (double)count * claim->cell_side * claim->cell_side;
    free(cells);
    return shapes;
}

static corner_list corners_of(const struct claim *claim)
{
    corner_list corners = {0};
    const struct game_point *points = claim->points.items;
    if (claim->figure == FIGURE_BLOCKS)
        for (int i = 0; i < 4; i++)
            *list_add(&corners) = (struct game_point){
                i % 3 ? fmax(points[0].x, points[1].x) + 1 : fmin(points[0].x, points[1].x),
                i / 2 ? fmax(points[0].z, points[1].z) + 1 : fmin(points[0].z, points[1].z)};
    else if (claim->figure == FIGURE_ELLIPSE)
        for (int i = 0; i < ELLIPSE_CORNERS; i++)
            *list_add(&corners) = (struct game_point){
                points[0].x + points[1].x * cos(2 * M_PI * i / ELLIPSE_CORNERS),
                points[0].z + points[1].z * sin(2 * M_PI * i / ELLIPSE_CORNERS)};
    else {
        double shift = claim->figure == FIGURE_BLOCK_POLYGON ? 0.5 : 0;
        list_each (point, &claim->points)
            *list_add(&corners) = (struct game_point){point->x + shift, point->z + shift};
    }
    return corners;
}

static double area_of(const corner_list *corners)
{
    double twice = 0;
    const struct game_point *origin = corners->items;
    for (const struct game_point *to = origin + 1; to < origin + corners->count; to++)
        twice += (to[-1].x - origin->x) * (to->z - origin->z) -
                 (to->x - origin->x) * (to[-1].z - origin->z);
    return fabs(twice) / 2;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The middle of the widest stretch at half its height lies inside any polygon. */
static struct game_point middle_of(const corner_list *corners)
{
    double low = INFINITY, high = -INFINITY, widest = 0;
    list_each (corner, corners) {
        low = fmin(low, corner->z);
        high = fmax(high, corner->z);
    }
    struct game_point middle = {corners->items[0].x, (low + high) / 2};
    LIST(double) crossings = {0};
    for (size_t i = 0; i < corners->count; i++) {
        struct game_point from = corners->items[i], to = corners->items[(i + 1) % corners->count];
        if ((from.z > middle.z) != (to.z > middle.z))
            *list_add(&crossings) =
                from.x + (to.x - from.x) * (middle.z - from.z) / (to.z - from.z);
    }
    list_sort(&crossings, compare_numbers);
    for (size_t i = 1; i < crossings.count; i += 2)
        if (crossings.items[i] - crossings.items[i - 1] > widest) {
            widest = crossings.items[i] - crossings.items[i - 1];
            middle.x = crossings.items[i] - widest / 2;
        }
    free(crossings.items);
    return middle;
}

static json_t *shape_of_corners(const struct claim *claim, double sign, double *area)
{
    corner_list corners = corners_of(claim);
    assert(corners.count > 1);
    bool is_line = claim->figure == FIGURE_LINE;
    json_t *points = json_array();
    list_each (corner, &corners)
        json_array_append_new(
            points, json_pack("[oo]", json_rounded(corner->x), json_rounded(sign * corner->z)));
    struct game_point middle = is_line ? corners.items[corners.count / 2] : middle_of(&corners);
    *area = is_line ? 0 : area_of(&corners);
    free(corners.items);
    return placed_take(middle.x, sign * middle.z, is_line ? "line" : "polygon", points);
}

json_t *claim_shapes(const struct claim *claim, bool z_runs_south, double *area)
{
    const struct game_point *points = claim->points.items;
    double sign = z_runs_south ? -1 : 1;
    *area = 0;
    if (claim->figure == FIGURE_CELLS)
        return shapes_of_cells(claim, z_runs_south, area);
    bool is_circle = claim->figure == FIGURE_ELLIPSE && points[1].x == points[1].z;
    json_t *fields = is_circle || claim->figure == FIGURE_POINT
                         ? placed_take(points->x, sign * points->z, "circle",
                                       is_circle ? json_rounded(points[1].x) : NULL)
                         : shape_of_corners(claim, sign, area);
    if (claim->figure == FIGURE_ELLIPSE)
        *area = M_PI * points[1].x * points[1].z;
    return json_pack("[o]", fields);
}
