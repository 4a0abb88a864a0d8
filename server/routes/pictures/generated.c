#include "server/routes/pictures/generated.h"

#include "core/geo/extent_json.h"
#include "core/store/pages/sweep.h"
#include "server/config/generators.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/land/layers.h"

#include <stdio.h>
#include <xxhash.h>

#define REVEAL_PATIENCE (30 * SECOND)

enum {
    REVEAL_TILES_MAX = 1024,
    BLOCK_SHIFT = TILE_SHIFT + 2 /* A reveal fetches and writes a block of 4x4 tiles at a time. */
};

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

uint64_t call_caller(const struct call *call)
{
    if (call->token || !call->map->generators.count)
        return (uintptr_t)call->token;
    char *address = request_client(&call->request);
    uint64_t caller = XXH3_64bits(address, strlen(address));
    free(address);
    return caller;
}

static struct call *call_of(struct waiter *waiter)
{
    return CONTAINER(waiter, struct call, supply.waiter);
}

static bool client_is_there(struct waiter *waiter)
{
    return !request_is_abandoned(&call_of(waiter)->request);
}

static void return_if_failed(struct waiter *waiter)
{
    struct call *call = call_of(waiter);
    if (waiter->has_failed)
        call->fault = waiter->fault;
    if (waiter->has_failed || !workers_submit(call->read_queue, &call->task, &call->fault))
        call_return(call);
}

void call_open_supply(struct call *call, int margin)
{
    if (!call->map->generators.count)
        return;
    call->supply = (struct supply){{call_caller(call), PICTURE_SUPPLY_PATIENCE, .takes_stale = true,
                                    .is_wanted = client_is_there, .arrived = return_if_failed},
                                   .margin = margin};
    supply_open(&call->supply, call->service->generated, call->map->id.text, &call->layers);
}

struct reveal {
    struct extent extent;
    bool overwrites;
    struct area area, blocks;
    int64_t next_block, changed, pending;
};

static struct area block_at_hand(const struct reveal *reveal)
{
    int32_t width = area_width(reveal->blocks);
    return area_intersect(reveal->area,
                          area_of_cell(reveal->blocks.west + (int32_t)(reveal->next_block % width),
                                       reveal->blocks.south + (int32_t)(reveal->next_block / width),
                                       BLOCK_SHIFT));
}

static void plan_reveal(struct call *call, struct txn *txn)
{
    struct reveal *reveal = call->state;
    struct area drawn = generated_layer_area(call->supply.layers.items[0], &call->season);
    reveal->area = area_align(
        area_intersect(extent_to_area(reveal->extent, call->season.scale), drawn), CHUNK_SHIFT);
    reveal->blocks = area_cells(reveal->area, BLOCK_SHIFT);
    struct area tiles = area_cells(reveal->area, TILE_SHIFT);
    if ((int64_t)area_width(tiles) * area_height(tiles) > REVEAL_TILES_MAX)
        (void)db_fail(txn->db, FAULT_PAST_LIMIT,
                      "a reveal from a generator takes at most %d tiles of %dx%d pixels; give a "
                      "smaller `area`",
                      REVEAL_TILES_MAX, TILE_SIDE, TILE_SIDE);
}

static void copy_block(struct call *call, struct txn *txn)
{
    struct reveal *reveal = call->state;
    struct buffer pixels = {0};
    struct image image = image_blank(&pixels, block_at_hand(reveal));
    supply_draw(&call->supply, call->supply.layers.items[0], image);
    struct image_copy copy = {image, call->copied_layer.text, reveal->overwrites};
    reveal->pending = 0;
    for (int i = 0; i < call->layers.count; i++)
        reveal->pending +=
            sweep_copy_image(txn, &call->season, &copy, call->layers.names[i].text, NULL);
    buffer_clear(&pixels);
}

static void return_to_loop(struct waiter *waiter)
{
    if (waiter->has_failed) {
        call_of(waiter)->fault = waiter->fault;
        fault_prefix(&call_of(waiter)->fault, "repeat the request to finish it");
    }
    call_return(call_of(waiter));
}

static call_step reveal_block;

static bool count_block(struct call *call, struct fault *err)
{
    struct reveal *reveal = call->state;
    reveal->changed += reveal->pending;
    reveal->next_block++;
    call->supply.fetches = 0;
    return reveal_block(call, err);
}

static bool reveal_block(struct call *call, struct fault *err)
{
    const struct reveal *reveal = call->state;
    if (reveal->next_block == (int64_t)area_width(reveal->blocks) * area_height(reveal->blocks)) {
        reply_json_take(&call->request, MHD_HTTP_OK,
                        json_pack("{s:I}", "changed", (json_int_t)reveal->changed));
        return true;
    }
    if (call->service->is_stopping)
        return fail(err, FAULT_BUSY, "chunkmap is stopping; repeat the request to finish it");
    call->write_estimate = WRITER_GROUP_TIME / 2;
    if (supply_gather(&call->supply, &call->season, (struct window){0, block_at_hand(reveal)}, err))
        return call_write(call, copy_block, count_block);
    call_wait(call, reveal_block);
    supply_fetch(&call->supply);
    return true;
}

bool reveal_generated(struct call *call, bool overwrites, struct fault *err)
{
    struct reveal *reveal = CALL_STATE(call, struct reveal, NULL);
    reveal->overwrites = overwrites;
    call->supply.waiter =
        (struct waiter){call_caller(call), REVEAL_PATIENCE, .arrived = return_to_loop};
    if (!supply_open(&call->supply, call->service->generated, call->map->id.text,
                     &(struct layer_list){1, {call->copied_layer}}))
        return fail(err, FAULT_BUSY, "the configuration is being reloaded");
    return parameter_area(call, &reveal->extent, err) &&
           call_write(call, plan_reveal, reveal_block);
}
