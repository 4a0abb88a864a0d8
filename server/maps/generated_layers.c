#include "server/maps/generated_layers.h"

#include "server/config/generators.h"

const struct source *world_generator(const struct map_settings *map, const struct season *season,
                                     const char *layer)
{
    return season->is_current && !season->moment ? map_generator(map, layer) : NULL;
}

struct area generator_area(const struct map_settings *map, const struct season *season,
                           const struct source *generator)
{
    return extent_to_area(generator_options(map, generator).bounds, season->scale);
}

static int compare_layers(const void *a, const void *b)
{
    return strcmp(((const struct layer *)a)->name.text, ((const struct layer *)b)->name.text);
}

static bool holds(const layer_rows *layers, const char *name)
{
    list_each (layer, layers)
        if (name_is(&layer->name, name))
            return true;
    return false;
}

void layers_add_generated(struct db *db, const struct map_settings *map,
                          const struct season *season, layer_rows *layers)
{
    list_each (generator, &map->generators)
        if (world_generator(map, season, generator->layer.text) &&
            !holds(layers, generator->layer.text))
            *list_add(layers) = layer_find(db, season, generator->layer.text);
    list_sort(layers, compare_layers);
}

void layers_list_with_generated(struct db *db, const struct map_settings *map,
                                const struct season *season, layer_rows *layers)
{
    layers_list(db, season, layers);
    layers_add_generated(db, map, season, layers);
}
