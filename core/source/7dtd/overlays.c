/* Biomes and radiation become translucent layers to lay over a map. */
#include "core/source/7dtd/raster.h"
#include "core/source/7dtd/world.h"
#include "core/source/strips.h"

enum {
    OVERLAY_ALPHA = 112
};

struct overlay {
    struct raster *raster;
    int32_t width;
    pixel (*tint)(uint32_t value);
};

static bool make_row(void *context, int32_t y, pixel *row, struct fault *err)
{
    const struct overlay *overlay = context;
    const uint32_t *values = raster_row(overlay->raster, y, err);
    for (int32_t x = 0; values && x < overlay->width; x++)
        row[x] = x && values[x] == values[x - 1] ? row[x - 1] : overlay->tint(values[x]);
    return values;
}

static bool read_overlay(const struct part *part, pixel (*tint)(uint32_t), struct sink *sink,
                         struct fault *err)
{
    struct overlay overlay = {raster_open(part->path, part->area, err), area_width(part->area),
                              tint};
    bool ok =
        overlay.raster && strips_read(sink, &part->layer, part->area, make_row, &overlay, err);
    raster_close(overlay.raster);
    return ok;
}

static pixel tint_biome(uint32_t value)
{
    return pixel_with_alpha(value, OVERLAY_ALPHA);
}

static pixel tint_radiation(uint32_t value)
{
    return is_marked(value, 0) ? pixel_rgba(255, 0, 0, OVERLAY_ALPHA) : 0;
}

bool biomes_read(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err)
{
    (void)source;
    return read_overlay(part, tint_biome, sink, err);
}

bool radiation_read(const struct source *source, const struct part *part, struct sink *sink,
                    struct fault *err)
{
    (void)source;
    return read_overlay(part, tint_radiation, sink, err);
}
