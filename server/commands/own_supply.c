#include "server/commands/own_supply.h"

#include "server/config/generators.h"

#define PATIENCE (3600 * SECOND)

enum {
    EXPORTED_TILES_MAX = 1 << 20,
    ROW_SHIFT = 5 /* An export goes row by row, and keeps the generator busy with 32 tiles. */
};

bool own_supply_open(struct own_supply *own, const struct map_settings *map,
                     const struct layer_list *layers, struct fault *err)
{
    own->supply.waiter.patience = PATIENCE;
    own->layers = generated_layers_new();
    list_each (source, &map->generators) {
        if (!layer_list_has(layers, source->layer.text))
            continue;
        struct generator *generator =
            generator_start(source->named_path, generator_options(map, source), own->limits, err);
        if (!generator)
            return false;
        *list_add(&own->generators) = generator;
        generated_layers_add(own->layers, generator_layer(generator));
    }
    supply_open(&own->supply, own->layers, map->id.text, layers);
    return true;
}

bool own_supply_lend(struct own_supply *own, const struct map_settings *map, struct export_job *job,
                     struct fault *err)
{
    if (!own_supply_open(own, map, &job->scene.layers, err))
        return false;
    own->supply.waiter.outlasts_failures = true;
    job->supply = job->painter->supply = own->supply.layers.count ? &own->supply : NULL;
    return supply_check_past(&own->supply, job->reader->db, &job->season) ||
           db_end(job->reader->db, err);
}

bool own_supply_confine(struct own_supply *own, const struct export_job *job, bool is_one_picture,
                        struct fault *err)
{
    own->supply.within = job->area;
    own->supply.row_shift = ROW_SHIFT;
    list_each (layer, &own->supply.layers) {
        struct area area = area_intersect(job->area, generated_layer_area(*layer, &job->season));
        struct area tiles = area_cells(area, TILE_SHIFT);
        if (area_contains(area, AREA_EVERYWHERE))
            return fail(err, FAULT_INVALID, "layer \"%s\" is endless, so --area is needed",
                        generated_layer_options(*layer)->name.text);
        if (!is_one_picture && (int64_t)area_width(tiles) * area_height(tiles) > EXPORTED_TILES_MAX)
            return fail(err, FAULT_PAST_LIMIT,
                        "an export asks a generator for at most %d tiles of level 0; give a "
                        "smaller --area",
                        EXPORTED_TILES_MAX);
    }
    return true;
}

void own_supply_close(struct own_supply *own)
{
    supply_close(&own->supply);
    list_each (generator, &own->generators)
        generator_free(*generator);
    free(own->generators.items);
    generated_layers_free(own->layers);
}
