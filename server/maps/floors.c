#include "server/maps/floors.h"

#include "core/players/sights.h"
#include "server/config/generators.h"
#include "server/maps/generated_layers.h"

layer_rows floors_list(struct db *db, const struct map_settings *map, const struct season *season,
                       layer_filter *includes, const void *context)
{
    layer_rows layers = {0};
    floors_list_stored(db, season, &layers);
    layers_add_generated(db, map, season, &layers);
    size_t kept = 0;
    list_each (layer, &layers) {
        const struct source *generator = map_generator(map, layer->name.text);
        if (generator && !layer->floor.is_set)
            layer->floor = generator->floor;
        if (layer->floor.is_set && (!includes || includes(context, layer->name.text)))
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

const struct layer *floor_at(const layer_rows *floors, double height)
{
    const struct layer *best = NULL;
    list_each (layer, floors)
        if (!best || floor_suits_better(layer->floor, best->floor, height))
            best = layer;
    return best;
}
