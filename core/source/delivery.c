#include "core/source/delivery.h"

#include "core/store/markers.h"
#include "core/store/pyramid.h"

struct destination {
    struct open_layer *layer;
    bool is_counted;
};

static struct destination open_destination(const struct sync *sync, struct txn *txn,
                                           const struct world *world, const char *layer)
{
    return (struct destination){layer_open(txn, world, layer),
                                !sync->counted ||
                                    (world->is_current && layer_list_has(sync->counted, layer))};
}

/* Only what is news to a player goes on to the main layer. A file that is merely saved again would
 * otherwise bring back its owner's old view of a place that others have seen since. */
static int64_t write_chunks(const struct delivery *delivery, struct txn *txn,
                            const struct world *world)
{
    const struct sync *sync = delivery->pass->sync;
    const struct patch *patch = &delivery->patch;
    struct destination own = open_destination(sync, txn, world, patch->layer.text);
    struct destination main = open_destination(sync, txn, world, sync->source->layer.text);
    int64_t changed = 0;
    list_each (chunk, &patch->chunks) {
        if (!areas_overlap(delivery->area, area_of_cell(chunk->x, chunk->y, CHUNK_SHIFT)))
            continue;
        bool is_news = !(patch->only_fills && layer_holds(txn, own.layer, chunk->x, chunk->y)) &&
                       layer_write(txn, own.layer, chunk);
        changed += is_news && own.is_counted;
        if (patch->is_shared && (is_news || (delivery->fills_shared &&
                                             !layer_holds(txn, main.layer, chunk->x, chunk->y))))
            changed += layer_write(txn, main.layer, chunk) && main.is_counted;
    }
    return changed;
}

static void finish_part(const struct delivery *delivery, struct txn *txn, const struct world *world)
{
    const struct part *part = delivery->finished;
    int64_t id = part_save(
        txn, delivery->pass->record.id,
        &(struct part_record){
            .name = part->name, .stamp = part->stamp, .layer = part->layer, .area = part->area});
    if (delivery->pass->report->kind->only_grows)
        part_save_tally(txn, id, &delivery->tally);
    markers_replace_part(txn, world, id, &delivery->notes.markers);
    list_each (title, &delivery->notes.titles)
        layer_set_title(txn, layer_open(txn, world, title->layer.text), title->text);
}

int64_t delivery_apply(const struct delivery *delivery, struct txn *txn)
{
    struct world world;
    if (!pass_find_world(delivery->pass, txn, &world))
        return 0;
    int64_t changed = write_chunks(delivery, txn, &world);
    if (delivery->finished)
        finish_part(delivery, txn, &world);
    return changed;
}

void delivery_clear(struct delivery *delivery)
{
    free(delivery->patch.chunks.items);
    free(delivery->tally.positions.items);
    sink_clear(&delivery->notes);
}
