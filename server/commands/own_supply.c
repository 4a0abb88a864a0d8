#include "server/commands/own_supply.h"

#define PATIENCE (3600 * SECOND)

enum {
    EXPORTED_TILES_MAX = 1 << 20,
    ROW_SHIFT = 5 /* An export goes row by row, and keeps the generator busy with 32 tiles. */
};

bool own_supply_open(struct own_supply *own, const struct map_settings *map,
                     const struct layer_list *layers, struct fault *err)
{
    generator_specs specs = {0};
    map_list_generators(map, layers, &specs);
    own->generators = generators_new(own->limits);
    bool ok = generators_configure(own->generators, &specs, err);
    free(specs.items);
    own->set = generators_open(
        own->generators, (struct supply_request){map->id.text, layers, .margin = own->margin});
    if (own->set)
        own->set->waiter = (struct waiter){.patience = PATIENCE};
    return ok;
}

bool own_supply_lend(struct own_supply *own, const struct map_settings *map, struct export_job *job,
                     struct fault *err)
{
    if (!own_supply_open(own, map, &job->scene.layers, err))
        return false;
    job->supply = job->painter->supply = own->set ? &own->set->supply : NULL;
    if (!own->set)
        return true;
    own->set->waiter.outlasts_failures = true;
    return tile_set_check_past(own->set, job->reader->db, &job->season) ||
           db_end(job->reader->db, err);
}

bool own_supply_confine(struct own_supply *own, const struct export_job *job, bool is_one_picture,
                        struct fault *err)
{
    if (!own->set)
        return true;
    own->set->within = job->area;
    own->set->row_shift = ROW_SHIFT;
    list_each (queue, &own->set->queues) {
        struct area area = area_intersect(job->area, order_queue_area(*queue, &job->season));
        struct area tiles = area_cells(area, TILE_SHIFT);
        if (area_contains(area, AREA_EVERYWHERE))
            return fail(err, FAULT_INVALID, "layer \"%s\" is endless, so --area is needed",
                        order_queue_options(*queue)->name.text);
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
    tile_set_free(own->set);
    generators_stop(own->generators);
    generators_free(own->generators);
}
