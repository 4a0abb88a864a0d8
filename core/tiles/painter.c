#include "core/tiles/painter.h"

#include "core/image/fog.h"

#define KEPT_BYTES (2 * MIB)

struct painter *painter_new(struct reader *reader)
{
    struct painter *painter = NEW(struct painter);
    painter->reader = reader;
    painter->encoder = png_encoder_new();
    return painter;
}

static void drop_buffers_above(struct painter *painter, size_t bytes)
{
    struct buffer *buffers[] = {&painter->canvas, &painter->overlay, &painter->png};
    for (size_t i = 0; i < COUNT(buffers); i++)
        if (buffers[i]->capacity > bytes)
            buffer_clear(buffers[i]);
}

void painter_trim(struct painter *painter)
{
    drop_buffers_above(painter, KEPT_BYTES);
}

void painter_free(struct painter *painter)
{
    if (!painter)
        return;
    png_encoder_free(painter->encoder);
    drop_buffers_above(painter, 0);
    free(painter);
}

static struct image blank_image(struct buffer *buffer, struct area area)
{
    size_t width = area_width(area), bytes = width * area_height(area) * sizeof(pixel);
    return (struct image){area, memset(buffer_reserve(buffer, bytes), 0, bytes), width};
}

/* Layers are drawn in strips, so that a second one does not double the memory of a large picture.
 */
static void lay_over(struct painter *painter, const struct layer *layer, int level,
                     struct image canvas)
{
    struct area strip = canvas.area;
    for (; strip.south < canvas.area.north; strip.south = strip.north) {
        strip.north = ((strip.south >> TILE_SHIFT) + 1) * TILE_SIDE;
        struct image overlay = blank_image(&painter->overlay, area_intersect(strip, canvas.area));
        pages_read(painter->reader->db, painter->reader->codec, layer, level, overlay);
        image_lay_over(canvas, overlay);
    }
}

struct image paint(struct painter *painter, const struct world *world, const struct scene *scene,
                   struct window window)
{
    struct image canvas =
        blank_image(&painter->canvas, scene->soft_fog ? fog_context(window) : window.area);
    struct area footprint = window_footprint((struct window){window.level, canvas.area});
    bool is_blank = true;
    for (int i = scene->layers.count - 1; i >= 0; i--) {
        struct layer layer = layer_find(painter->reader->db, world, scene->layers.names[i].text);
        if (area_is_empty(area_intersect(layer.bounds, footprint)))
            continue;
        if (is_blank)
            pages_read(painter->reader->db, painter->reader->codec, &layer, window.level, canvas);
        else
            lay_over(painter, &layer, window.level, canvas);
        is_blank = false;
    }
    if (scene->soft_fog && !is_blank)
        fog_soften(canvas, window.level);
    return image_crop(canvas, window.area);
}
