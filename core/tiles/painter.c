#include "core/tiles/painter.h"

#include "core/image/fog.h"
#include "core/store/masks/masked_land.h"
#include "core/tiles/supply.h"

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

/* Layers are drawn in strips, so that a second one does not double the memory of a large picture.
 */
static void lay_over(struct painter *painter, const struct layer *layer, int level,
                     struct image canvas)
{
    struct area strip = canvas.area;
    for (; strip.south < canvas.area.north; strip.south = strip.north) {
        strip.north = ((strip.south >> TILE_SHIFT) + 1) * TILE_SIDE;
        struct image overlay = image_blank(&painter->overlay, area_intersect(strip, canvas.area));
        pages_read(painter->reader->db, painter->reader->codec, layer, level, overlay);
        image_lay_over(canvas, overlay);
    }
}

static bool is_supplied(struct painter *painter, const struct season *season, struct window window)
{
    struct db *db = painter->reader->db;
    struct supply *supply = painter->supply;
    return !supply || (db_ok(db) && supply->gather(supply, db, season, window));
}

struct image paint(struct painter *painter, const struct season *season, const struct scene *scene,
                   struct window window)
{
    struct image canvas =
        image_blank(&painter->canvas, scene->soft_fog ? fog_context(window) : window.area);
    struct area footprint = window_footprint((struct window){window.level, canvas.area});
    if (!is_supplied(painter, season, window))
        return image_crop(canvas, window.area);
    bool is_blank = true;
    for (int i = scene->layers.count - 1; i >= 0; i--) {
        const char *name = scene->layers.names[i].text;
        if (supply_find(painter->supply, season, name, &(struct area){0})) {
            painter->supply->draw(painter->supply, name, canvas);
            is_blank = false;
            continue;
        }
        struct layer layer = layer_find(painter->reader->db, season, name);
        if (area_is_empty(area_intersect(layer.bounds, footprint)))
            continue;
        if (is_blank)
            pages_read(painter->reader->db, painter->reader->codec, &layer, window.level, canvas);
        else
            lay_over(painter, &layer, window.level, canvas);
        is_blank = false;
    }
    if (!is_blank)
        masks_erase(painter->reader->db, season, window.level, canvas);
    if (scene->soft_fog && !is_blank)
        fog_soften(canvas, window.level);
    return image_crop(canvas, window.area);
}

struct area paint_bounds(struct painter *painter, const struct season *season,
                         const struct layer_list *layers)
{
    struct db *db = painter->reader->db;
    struct masking masking = masks_load(db, season);
    struct area bounds = {0};
    for (const struct name *name = layers->names; name < layers->names + layers->count; name++) {
        struct area drawn;
        struct layer layer = layer_find(db, season, name->text);
        bounds = area_unite(bounds, supply_find(painter->supply, season, name->text, &drawn)
                                        ? masking_trim(&masking, drawn)
                                        : masked_bounds(db, &masking, &layer));
    }
    masking_clear(&masking);
    return bounds;
}
