#include "server/maps/floors.h"

#include "server/config/generators.h"
#include "server/maps/generated_layers.h"

#include <math.h>

layer_rows floors_list(struct db *db, const struct map_settings *map, const struct season *season,
                       layer_filter *includes, const void *context)
{
    layer_rows layers = {0};
    layers_list_with_generated(db, map, season, &layers);
    size_t kept = 0;
    list_each (layer, &layers) {
        const struct source *generator = map_generator(map, layer->name.text);
        if (generator && !layer->floor.is_set)
            layer->floor = generator->floor;
        if (layer->floor.is_set && includes(context, layer->name.text))
            layers.items[kept++] = *layer;
    }
    layers.count = kept;
    return layers;
}

const struct layer *floor_named(const layer_rows *floors, const char *name)
{
    list_each (floor, floors)
        if (name_is(&floor->name, name))
            return floor;
    return NULL;
}

static double gap_to(struct floor floor, double height)
{
    return fmax(fmax(floor.low - height, height - floor.high), 0);
}

static bool suits_better(struct floor a, struct floor b, double height)
{
    if (gap_to(a, height) != gap_to(b, height))
        return gap_to(a, height) < gap_to(b, height);
    return a.low != b.low ? a.low > b.low : a.high <= b.high;
}

const struct layer *floor_at(const layer_rows *floors, double height)
{
    const struct layer *best = NULL;
    list_each (layer, floors)
        if (!best || suits_better(layer->floor, best->floor, height))
            best = layer;
    return best;
}
