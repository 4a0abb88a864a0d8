#include "server/demo/demo.h"

#include "core/base/log.h"
#include "core/base/parallel.h"
#include "core/store/markers/markers.h"
#include "core/store/pages/pyramid.h"
#include "core/store/property.h"
#include "server/demo/terrain.h"

enum {
    CHUNKS_PER_THREAD = 64
};

struct seeding {
    const char *map;
    bool is_needed;
    LIST(struct chunk) chunks;
};

/* The explorers write into the world that they find, which must not be somebody's real one. */
static void claim_map(struct db *db, const struct world *world)
{
    char *property = text_format("demo in %s", world->map.text);
    char *claim = property_get(db, property);
    layer_rows layers = {0};
    layers_list(db, world, &layers);
    list_each (layer, &layers)
        if (layer->chunks && !claim)
            (void)db_fail(db, FAULT_CONFLICT,
                          "map \"%s\" holds a world that is not the demo's; give --demo a --db or "
                          "a --map of its own",
                          world->map.text);
    property_set(db, property, "yes");
    free(layers.items);
    free(claim);
    free(property);
}

static void check_need(void *context, struct txn *txn)
{
    struct seeding *seeding = context;
    struct world world;
    world_current(txn->db, seeding->map, &world);
    claim_map(txn->db, &world);
    seeding->is_needed = !layer_find(txn->db, &world, WORLD_LAYER).chunks;
}

static void fill_chunk(void *chunks, size_t item, int lane)
{
    (void)lane;
    terrain_fill((struct chunk *)chunks + item);
}

static void put_place(struct txn *txn, const struct world *world, const struct terrain_place *place)
{
    json_t *fields =
        json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:o, s:o}", "id", place->id, "layer", WORLD_LAYER,
                  "name", place->name, "group", place->group, "icon", place->icon, "color",
                  place->color, "x", json_plain_number(place->x), "y", json_plain_number(place->y));
    struct marker *marker = marker_new(fields, &txn->db->fault);
    if (marker)
        marker_put(txn, world, marker);
    marker_release(marker);
    json_decref(fields);
}

/* The world is one transaction, so that a stop halfway leaves an empty one to start again from. */
static void write_world(void *context, struct txn *txn)
{
    const struct seeding *seeding = context;
    struct world world;
    world_current(txn->db, seeding->map, &world);
    struct open_layer *layer = layer_open(txn, &world, WORLD_LAYER);
    list_each (chunk, &seeding->chunks)
        layer_write(txn, layer, chunk);
    for (size_t i = 0; i < terrain_place_count; i++)
        put_place(txn, &world, &terrain_places[i]);
}

bool demo_seed(struct store *store, const char *map, struct fault *err)
{
    struct seeding seeding = {.map = map};
    if (!writer_run(store->writer, check_need, &seeding, err))
        return false;
    if (!seeding.is_needed)
        return true;
    log_info("generating the demo world");
    struct area chunks = area_cells(TERRAIN_AREA, CHUNK_SHIFT);
    for (int32_t y = chunks.south; y < chunks.north; y++)
        for (int32_t x = chunks.west; x < chunks.east; x++)
            if (terrain_is_charted(x, y))
                *list_add(&seeding.chunks) = (struct chunk){.x = x, .y = y};
    parallel_for(seeding.chunks.count, CHUNKS_PER_THREAD, fill_chunk, seeding.chunks.items);
    bool ok = writer_run(store->writer, write_world, &seeding, err);
    free(seeding.chunks.items);
    return ok;
}
