#include "server/routes/land/generated_reveal.h"

#include "core/store/pages/sweep.h"
#include "server/routes/dispatch/batches.h"
#include "server/routes/dispatch/parameters.h"

#define PATIENCE (30 * SECOND)

enum {
    REVEAL_TILES_MAX = 1024,
    BLOCK_SHIFT = TILE_SHIFT + 2 /* A block has 4x4 tiles. */
};

struct reveal {
    struct tile_set *set;
    struct extent extent;
    bool overwrites;
    struct area area, blocks;
    int64_t next_block, changed, pending;
};

static void clear_reveal(void *reveal)
{
    tile_set_free(((struct reveal *)reveal)->set);
}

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
    struct area drawn = order_queue_area(reveal->set->queues.items[0], &call->season);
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
    tile_set_draw(reveal->set, call->write.copied_layer.text, image);
    struct image_copy copy = {image, call->write.copied_layer.text, reveal->overwrites};
    reveal->pending = 0;
    for (int i = 0; i < call->layers.count; i++)
        reveal->pending +=
            sweep_copy_image(txn, &call->season, &copy, call->layers.names[i].text, NULL);
    buffer_clear(&pixels);
}

static void return_to_loop(struct waiter *waiter)
{
    struct call *call = CONTAINER(waiter, struct tile_set, waiter)->owner;
    if (waiter->has_failed) {
        call->fault = waiter->fault;
        fault_prefix(&call->fault, "repeat the request to finish it");
    }
    call_return(call);
}

static bool fetch_block(struct call *call, struct fault *err)
{
    const struct reveal *reveal = call->state;
    if (tile_set_gather(reveal->set, &call->season, (struct window){0, block_at_hand(reveal)}, err))
        return batches_write(call, err);
    call_wait(call, fetch_block);
    tile_set_fetch(reveal->set);
    return true;
}

static bool count_block(struct call *call)
{
    struct reveal *reveal = call->state;
    reveal->changed += reveal->pending;
    reveal->set->fetches = 0;
    return ++reveal->next_block < (int64_t)area_width(reveal->blocks) * area_height(reveal->blocks);
}

static bool finish_reveal(struct call *call, struct fault *err)
{
    (void)err;
    return reply_changed(call, ((struct reveal *)call->state)->changed);
}

static bool start_reveal(struct call *call, struct fault *err)
{
    static const struct batches blocks = {fetch_block, copy_block, count_block, finish_reveal};
    call->write.estimate = WRITER_GROUP_TIME / 2;
    return area_is_empty(((struct reveal *)call->state)->blocks)
               ? finish_reveal(call, err)
               : batches_start(call, &blocks, err);
}

bool reveal_generated(struct call *call, bool overwrites, struct fault *err)
{
    struct reveal *reveal = CALL_STATE(call, struct reveal, clear_reveal);
    struct layer_list from = {1, {call->write.copied_layer}};
    reveal->overwrites = overwrites;
    reveal->set = generators_open(call->service->generators,
                                  (struct supply_request){call->map->id.text, .layers = &from});
    if (!reveal->set)
        return fail(err, FAULT_BUSY, "the configuration is being reloaded");
    reveal->set->owner = call;
    reveal->set->waiter = (struct waiter){call_caller(call), PATIENCE, .arrived = return_to_loop};
    return parameter_area(call, &reveal->extent, err) &&
           call_write(call, plan_reveal, start_reveal);
}
