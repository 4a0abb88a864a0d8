#include "server/routes/pictures/generated.h"

#include "core/geo/extent_json.h"
#include "server/config/generators.h"
#include "server/routes/land/layers.h"

#include <stdio.h>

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

void layers_list_with_generated(struct db *db, const struct map_settings *map,
                                const struct season *season, layer_rows *layers)
{
    layers_list(db, season, layers);
    list_each (generator, &map->generators) {
        struct layer layer = layer_find(db, season, generator->layer.text);
        if (!layer.id && world_generator(map, season, generator->layer.text))
            *list_add(layers) = layer;
    }
    list_sort(layers, compare_layers);
}

json_t *json_generated_layer(const struct source *generator, const struct layer *layer,
                             struct area area, double scale)
{
    struct layer shown = *layer;
    shown.chunks = 0;
    shown.floor = layer->floor.is_set ? layer->floor : generator->floor;
    if (!layer->title[0] && generator->title)
        snprintf(shown.title, sizeof shown.title, "%s", generator->title);
    shown.reduce = layer->has_chosen_reduce ? layer->reduce : REDUCE_MEAN;
    json_t *described = json_layer(&shown, scale);
    if (!area_contains(area, AREA_EVERYWHERE))
        json_set_take(&described, "bounds", json_extent(area_to_extent(area, scale)));
    json_set_take(&described, "fog", json_string("hard"));
    json_set_take(&described, "generated", json_true());
    return described;
}

json_t *json_layer_if_generated(const struct call *call, const struct layer *layer)
{
    const struct source *generator = world_generator(call->map, &call->season, layer->name.text);
    return generator ? json_generated_layer(generator, layer,
                                            generator_area(call->map, &call->season, generator),
                                            call->season.scale)
                     : NULL;
}

bool call_check_stored(const struct call *call, struct fault *err)
{
    for (int i = 0; i < call->layers.count; i++)
        if (map_generator(call->map, call->layers.names[i].text))
            return fail(err, FAULT_CONFLICT,
                        "layer \"%s\" comes from a generator and holds no chunks; write to another "
                        "layer, or change what the generator draws and POST /invalidate",
                        call->layers.names[i].text);
    return true;
}
