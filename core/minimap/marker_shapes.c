#include "core/minimap/marker_shapes.h"

#include "core/marker/marker_style.h"
#include "core/marker/shape.h"

#include <math.h>
#include <string.h>

/* Work is counted in pixels of outline. */
#define WORK_MAX 150000.0
#define WORK_PER_CORNER 16.0
#define WORK_PER_FILLED_PIXEL (1 / 64.0)
/* Outlines are cut off this far outside the picture, since cairo's coordinates have a limit. */
#define MARGIN 16.0

enum {
    CIRCLE_CORNERS_MAX = 4096,
    /* The time for one stroke grows with the square of its crossings. */
    CORNERS_PER_STROKE = 32
};

typedef LIST(struct point) outline;
typedef LIST(outline) outline_list;

void use_color(cairo_t *cairo, const char *color, double opacity)
{
    size_t digits = strlen(color + 1);
    int count = digits == 8 ? 4 : 3, bits = digits == 3 ? 4 : 8, most = (1 << bits) - 1;
    unsigned long value = strtoul(color + 1, NULL, 16);
    double channels[4] = {0, 0, 0, 1};
    for (int i = count; i-- > 0; value >>= bits)
        channels[i] = (double)(value & most) / most;
    cairo_set_source_rgba(cairo, channels[0], channels[1], channels[2], channels[3] * opacity);
}

/* Corners within a pixel of the last one are left out. */
static void add_corner(outline *corners, struct point corner)
{
    const struct point *last = corners->count ? &corners->items[corners->count - 1] : NULL;
    if (!last || hypot(corner.x - last->x, corner.y - last->y) >= 1)
        *list_add(corners) = corner;
}

/* Gives them on the screen. A circle becomes a polygon that strays by a fifth of a pixel. */
static outline_list outlines_of(struct view view, const struct pin *pin)
{
    outline_list outlines = {0};
    struct point centre = view_to_screen(view, pin->place);
    double radius =
        json_number_value(json_object_get(pin->shape, "circle")) / view_units_per_pixel(view);
    int count = radius > 0 ? (int)fmin(16 + 5 * sqrt(radius), CIRCLE_CORNERS_MAX) : 0;
    if (count)
        *list_add(&outlines) = (outline){0};
    for (int i = 0; i < count; i++)
        add_corner(outlines.items, (struct point){centre.x + radius * cos(2 * M_PI * i / count),
                                                  centre.y + radius * sin(2 * M_PI * i / count)});
    point_lists lists = shape_point_lists(pin->shape);
    list_each (points, &lists) {
        outline corners = {0};
        size_t index;
        json_t *pair;
        json_array_foreach (*points, index, pair) {
            struct point place = {json_number_value(json_array_get(pair, 0)),
                                  json_number_value(json_array_get(pair, 1))};
            add_corner(&corners, view_to_screen(view, place));
        }
        *list_add(&outlines) = corners;
    }
    free(lists.items);
    return outlines;
}

static bool is_large_enough(const outline_list *outlines, struct point centre, double least)
{
    list_each (corners, outlines)
        list_each (corner, corners)
            if (hypot(corner->x - centre.x, corner->y - centre.y) > least)
                return true;
    return false;
}

/* Keeps the side of a straight line where the product with `normal` is at most `limit`. */
static void cut(outline *corners, bool is_closed, struct point normal, double limit)
{
    outline kept = {0};
    for (size_t i = 0; i < corners->count; i++) {
        struct point from = corners->items[i], to = corners->items[(i + 1) % corners->count];
        double start = from.x * normal.x + from.y * normal.y - limit;
        double end = to.x * normal.x + to.y * normal.y - limit, share = start / (start - end);
        if (start <= 0)
            *list_add(&kept) = from;
        if ((start <= 0) != (end <= 0) && (is_closed || i + 1 < corners->count) && isfinite(share))
            *list_add(&kept) =
                (struct point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
    }
    free(corners->items);
    *corners = kept;
}

static double work_of(outline corners, bool is_closed)
{
    double work = 0;
    struct extent box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < corners.count; i++) {
        struct point from = corners.items[i], to = corners.items[(i + 1) % corners.count];
        work += WORK_PER_CORNER + hypot(to.x - from.x, to.y - from.y);
        box = (struct extent){fmin(box.west, from.x), fmin(box.south, from.y),
                              fmax(box.east, from.x), fmax(box.north, from.y)};
    }
    double area = is_closed && corners.count ? (box.east - box.west) * (box.north - box.south) : 0;
    return work + area * WORK_PER_FILLED_PIXEL;
}

static void stroke(cairo_t *cairo, outline corners, bool is_closed)
{
    for (size_t i = 0; corners.count && i < corners.count + is_closed; i++) {
        struct point corner = corners.items[i % corners.count];
        cairo_line_to(cairo, corner.x, corner.y);
        if (i && i % CORNERS_PER_STROKE == 0) {
            cairo_stroke(cairo);
            cairo_move_to(cairo, corner.x, corner.y);
        }
    }
    cairo_stroke(cairo);
}

static void draw(cairo_t *cairo, const struct pin *pin, const outline_list *outlines,
                 bool is_closed, double scale)
{
    const struct marker_style *style = marker_style();
    cairo_set_line_width(cairo, scale * (is_closed ? style->outline_width : style->line_width));
    use_color(cairo, pin->color, 1);
    list_each (corners, outlines)
        stroke(cairo, *corners, is_closed);
    if (!is_closed)
        return;
    cairo_save(cairo);
    list_each (corners, outlines) {
        cairo_new_sub_path(cairo);
        list_each (corner, corners)
            cairo_line_to(cairo, corner->x, corner->y);
    }
    use_color(cairo, pin->color, style->shape_opacity);
    cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_fill(cairo);
    cairo_restore(cairo);
}

/* Cuts the outlines to the view, and gives the work of drawing what is left. */
static double cut_to_view(const outline_list *outlines, bool is_closed, struct view view)
{
    double work = 0;
    list_each (corners, outlines) {
        cut(corners, is_closed, (struct point){-1, 0}, MARGIN);
        cut(corners, is_closed, (struct point){0, -1}, MARGIN);
        cut(corners, is_closed, (struct point){1, 0}, view.width + MARGIN);
        cut(corners, is_closed, (struct point){0, 1}, view.height + MARGIN);
        work += work_of(*corners, is_closed);
    }
    return work;
}

bool paint_shapes(cairo_t *cairo, struct view view, const pin_list *pins, double scale)
{
    double work_left = WORK_MAX + view.width * view.height * WORK_PER_FILLED_PIXEL;
    bool has_all = true;
    list_each (pin, pins) {
        if (!pin->shape)
            continue;
        bool is_closed = !json_object_get(pin->shape, "line");
        outline_list outlines = outlines_of(view, pin);
        bool shows = is_large_enough(&outlines, view_to_screen(view, pin->place),
                                     marker_style()->shape_least * scale);
        double work = shows ? cut_to_view(&outlines, is_closed, view) : 0;
        if (work > work_left)
            has_all = false;
        else if (work > 0) {
            draw(cairo, pin, &outlines, is_closed, scale);
            work_left -= work;
        }
        list_each (corners, &outlines)
            free(corners->items);
        free(outlines.items);
    }
    return has_all;
}
