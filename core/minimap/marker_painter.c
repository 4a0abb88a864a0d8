#include "core/minimap/marker_painter.h"

#include "core/marker/marker_style.h"
#include "core/minimap/icon_folder.h"
#include "core/minimap/marker_shapes.h"
#include "core/minimap/svg_path.h"

#include <math.h>

#define WHITE "#fff"
#define BLACK "#000"
#define SHADOW_WIDTH 3.0
#define ARROW_SCALE (28 / 24.0)
#define AIMLESS_RADIUS 6.0
#define CARDINAL_RADIUS 7.5

struct canvas {
    cairo_t *cairo;
    const struct minimap_markers *markers;
    struct icon_set icons;
};

/* Moves the origin there, until cairo_restore(). */
static void begin_at(const struct canvas *canvas, struct point at, double scale)
{
    cairo_save(canvas->cairo);
    cairo_translate(canvas->cairo, at.x, at.y);
    cairo_scale(canvas->cairo, scale * canvas->markers->scale, scale * canvas->markers->scale);
}

/* Whole pixels keep an icon sharp. */
static struct point snapped(struct point at)
{
    return (struct point){floor(at.x + 0.5), floor(at.y + 0.5)};
}

static void turn_to(const struct canvas *canvas, double heading)
{
    cairo_rotate(canvas->cairo, view_icon_angle(canvas->markers->view, heading) * M_PI / 180);
}

static void fill_disc(cairo_t *cairo, double radius, const char *color, double opacity)
{
    cairo_arc(cairo, 0, 0, radius, 0, 2 * M_PI);
    use_color(cairo, color, opacity);
    cairo_fill(cairo);
}

static void stroke_preserving(cairo_t *cairo, double width, const char *color, double opacity)
{
    cairo_set_line_width(cairo, width);
    use_color(cairo, color, opacity);
    cairo_stroke_preserve(cairo);
}

static void draw_dot(const struct canvas *canvas, struct placed_pin dot)
{
    begin_at(canvas, snapped(dot.at), 1);
    fill_disc(canvas->cairo, marker_style()->dot_radius + 0.75, BLACK, 0.53);
    fill_disc(canvas->cairo, marker_style()->dot_radius, dot.pin->color, 1);
    cairo_restore(canvas->cairo);
}

static bool is_source_light(cairo_t *cairo)
{
    double red, green, blue, alpha;
    cairo_pattern_get_rgba(cairo_get_source(cairo), &red, &green, &blue, &alpha);
    return 255 * (0.299 * red + 0.587 * green + 0.114 * blue) > 170;
}

static void draw_built_in(cairo_t *cairo, const struct icon *icon, const char *color)
{
    const struct marker_style *style = marker_style();
    fill_disc(cairo, style->badge_box + SHADOW_WIDTH, BLACK, 0.12);
    fill_disc(cairo, style->badge_box + SHADOW_WIDTH / 2, BLACK, 0.22);
    fill_disc(cairo, style->badge_box, WHITE, 1);
    fill_disc(cairo, style->badge_box - style->badge_ring, color, 1);
    use_color(cairo, is_source_light(cairo) ? style->ink : WHITE, 1);
    cairo_scale(cairo, style->icon_side / style->icon_box, style->icon_side / style->icon_box);
    cairo_translate(cairo, -style->icon_box / 2, -style->icon_box / 2);
    svg_path_trace(cairo, icon->path);
    cairo_set_fill_rule(cairo, CAIRO_FILL_RULE_EVEN_ODD);
    cairo_fill(cairo);
}

static void draw_picture(const struct canvas *canvas, struct point at, cairo_surface_t *picture)
{
    double half = canvas->icons.side / 2.0;
    cairo_set_source_surface(canvas->cairo, picture, at.x - half, at.y - half);
    cairo_paint(canvas->cairo);
}

static void draw_pointer(const struct canvas *canvas, struct placed_pin badge)
{
    begin_at(canvas, snapped(badge.at), marker_style()->radius);
    turn_to(canvas, badge.pin->heading);
    svg_path_trace(canvas->cairo, marker_style()->pointer);
    stroke_preserving(canvas->cairo, 0.12, BLACK, 0.4);
    use_color(canvas->cairo, WHITE, 1);
    cairo_fill(canvas->cairo);
    cairo_restore(canvas->cairo);
}

/* The pin stands in for an icon that the map lacks. */
static void draw_badge(struct canvas *canvas, struct placed_pin badge)
{
    const struct icon *icon = icon_named(badge.pin->icon);
    cairo_surface_t *picture = icon ? NULL : icon_set_load(&canvas->icons, badge.pin->icon);
    if (badge.pin->has_heading)
        draw_pointer(canvas, badge);
    if (picture) {
        draw_picture(canvas, snapped(badge.at), picture);
        return;
    }
    begin_at(canvas, snapped(badge.at), marker_style()->radius / marker_style()->badge_box);
    draw_built_in(canvas->cairo, icon ? icon : icon_named("pin"), badge.pin->color);
    cairo_restore(canvas->cairo);
}

/* A marker without a heading is a disc instead. */
static void draw_arrow(const struct canvas *canvas, const struct pin *followed)
{
    cairo_t *cairo = canvas->cairo;
    begin_at(canvas, view_to_screen(canvas->markers->view, followed->place), ARROW_SCALE);
    turn_to(canvas, followed->heading);
    if (followed->has_heading)
        svg_path_trace(cairo, marker_style()->arrow);
    else
        cairo_arc(cairo, 0, 0, AIMLESS_RADIUS, 0, 2 * M_PI);
    stroke_preserving(cairo, 4, BLACK, 0.35);
    use_color(cairo, followed->color, 1);
    cairo_fill_preserve(cairo);
    stroke_preserving(cairo, 2, WHITE, 1);
    cairo_new_path(cairo);
    cairo_restore(cairo);
}

/* The letters are paths, so that no font need be installed. Only north, the last, covers markers.
 */
static const struct cardinal {
    double heading;
    const char *color, *letter;
} cardinals[] = {
    {90, "#232a33", "M2.2-3.2h-4.2v6.4h4.2M-2 0h3.6"},
    {180, "#232a33", "M2.2-2.6l-1.2-.6h-2l-1.2 1v1.2l4.4 2v1.2l-1.2 1h-2l-1.2-.6"},
    {270, "#232a33", "M-3.8-3l1.8 6.2l2-5l2 5l1.8-6.2"},
    {0, "#d93a40", "M-2.5 3.2v-6.4l5 6.4v-6.4"},
};

static void draw_cardinal(const struct canvas *canvas, const struct cardinal *cardinal)
{
    struct view view = canvas->markers->view;
    double angle = view_icon_angle(view, cardinal->heading) * M_PI / 180,
           far = view.width + view.height;
    struct point at = {view.width / 2.0 + far * sin(angle), view.height / 2.0 - far * cos(angle)};
    view_clamp_to_edge(view, &at, canvas->markers->is_round,
                       CARDINAL_RADIUS * canvas->markers->scale);
    begin_at(canvas, at, 1);
    fill_disc(canvas->cairo, CARDINAL_RADIUS, WHITE, cardinal->heading ? 0.5 : 1);
    fill_disc(canvas->cairo, CARDINAL_RADIUS - 1, cardinal->color, 1);
    svg_path_trace(canvas->cairo, cardinal->letter);
    stroke_preserving(canvas->cairo, 1.4, WHITE, 1);
    cairo_new_path(canvas->cairo);
    cairo_restore(canvas->cairo);
}

static void draw_all(cairo_t *cairo, struct minimap_markers *markers)
{
    int icon_side = 2 * (int)ceil(marker_style()->radius * markers->scale);
    struct canvas canvas = {cairo, markers, {.folder = markers->icon_folder, .side = icon_side}};
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    markers->has_omissions |= !paint_shapes(cairo, markers->view, &markers->pins, markers->scale);
    struct layout layout =
        layout_arrange(markers->view, &markers->pins, markers->is_round, markers->scale);
    for (size_t i = 0; i + 1 < COUNT(cardinals); i++)
        draw_cardinal(&canvas, &cardinals[i]);
    list_each (dot, &layout.dots)
        draw_dot(&canvas, *dot);
    list_each (badge, &layout.badges)
        draw_badge(&canvas, *badge);
    if (markers->followed.fields)
        draw_arrow(&canvas, &markers->followed);
    draw_cardinal(&canvas, &cardinals[COUNT(cardinals) - 1]);
    markers->has_omissions |= canvas.icons.is_over_limit;
    icon_set_clear(&canvas.icons);
    layout_clear(&layout);
}

/* Cairo's pixels are ARGB with the colours multiplied by alpha, and its rows run from the top. */
static void lay_over(struct image image, const uint32_t *drawn)
{
    for (int32_t y = image.area.north; y-- > image.area.south;)
        for (int32_t x = image.area.west; x < image.area.east; x++, drawn++) {
            unsigned alpha = *drawn >> 24, channels[3];
            if (!alpha)
                continue;
            for (int i = 0; i < 3; i++)
                channels[i] = (pixel_channel(*drawn, 2 - i) * 255 + alpha / 2) / alpha;
            pixel *under = image_at(image, x, y);
            *under = pixel_over(pixel_rgba(channels[0], channels[1], channels[2], alpha), *under);
        }
}

void paint_markers(struct painter *painter, struct image image, struct minimap_markers *markers)
{
    struct view view = markers->view;
    size_t stride = view.width * sizeof(uint32_t), bytes = stride * view.height;
    void *drawn = memset(buffer_reserve(&painter->canvas, bytes), 0, bytes);
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        drawn, CAIRO_FORMAT_ARGB32, view.width, view.height, (int)stride);
    cairo_t *cairo = cairo_create(surface);
    draw_all(cairo, markers);
    markers->has_omissions |= cairo_status(cairo) != CAIRO_STATUS_SUCCESS;
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    lay_over(image, drawn);
}

struct image paint_icon(struct painter *painter, const struct icon *icon, const char *color,
                        int side)
{
    size_t stride = side * sizeof(uint32_t), bytes = stride * side;
    struct image image = {
        {0, 0, side, side}, memset(buffer_reserve(&painter->overlay, bytes), 0, bytes), side};
    void *drawn = memset(buffer_reserve(&painter->canvas, bytes), 0, bytes);
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(drawn, CAIRO_FORMAT_ARGB32, side, side, (int)stride);
    cairo_t *cairo = cairo_create(surface);
    double scale = side / 2.0 / (marker_style()->badge_box + SHADOW_WIDTH);
    cairo_translate(cairo, side / 2.0, side / 2.0);
    cairo_scale(cairo, scale, scale);
    draw_built_in(cairo, icon, color);
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
    lay_over(image, drawn);
    return image;
}

void minimap_markers_clear(struct minimap_markers *markers)
{
    list_each (pin, &markers->pins)
        json_decref(pin->fields);
    free(markers->pins.items);
    json_decref(markers->followed.fields);
}
