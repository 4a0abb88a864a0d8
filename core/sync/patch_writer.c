#include "core/sync/patch_writer.h"

#include "core/store/markers/markers.h"
#include "core/store/pages/pyramid.h"

struct destination {
    struct open_layer *layer;
    bool is_counted, is_open;
};

static struct destination open_destination(const struct delivery *delivery, struct txn *txn,
                                           const struct world *world, const char *layer)
{
    bool is_counted = pass_counts(delivery->pass, world, layer);
    return (struct destination){layer_open(txn, world, layer), is_counted,
                                is_counted || !delivery->is_confined};
}

/* Returns whether it changes the layer, or would if that were open. */
static bool offer(struct txn *txn, struct destination to, const struct chunk *chunk)
{
    if (to.is_open)
        return layer_write(txn, to.layer, chunk);
    struct chunk stored = {.x = chunk->x, .y = chunk->y};
    return layer_read(txn, to.layer, &stored) && memcmp(&stored, chunk, sizeof stored) != 0;
}

/* Only what is news to a player goes on to the main layer. A file that is merely saved again would
 * otherwise bring back its owner's old view of a place that others have seen since. */
static int64_t write_chunks(const struct delivery *delivery, struct txn *txn,
                            const struct world *world)
{
    const struct pass *pass = delivery->pass;
    const struct patch *patch = &delivery->patch;
    struct destination own = open_destination(delivery, txn, world, patch->layer.text);
    struct destination main =
        open_destination(delivery, txn, world, pass->sync->source->layer.text);
    int64_t changed = 0;
    list_each (chunk, &patch->chunks) {
        if (!areas_overlap(delivery->area, area_of_cell(chunk->x, chunk->y, CHUNK_SHIFT)))
            continue;
        bool is_news = !(patch->only_fills && layer_holds(txn, own.layer, chunk->x, chunk->y)) &&
                       offer(txn, own, chunk);
        changed += is_news && own.is_counted;
        if (patch->is_shared && (is_news || (delivery->fills_shared &&
                                             !layer_holds(txn, main.layer, chunk->x, chunk->y))))
            changed += offer(txn, main, chunk) && main.is_counted;
    }
    return changed;
}

static int compare_areas(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct area));
}

/* `kept` is sorted. */
static int64_t erase_others(struct txn *txn, struct open_layer *layer, struct area area,
                            const struct area *kept, size_t kept_count)
{
    int64_t erased = 0;
    struct chunk absent = {0};
    for (page_key page = 0; (page = layer_next_page(txn, layer, area, page));) {
        struct area chunks =
            area_cells(area_intersect(page_key_window(page).area, area), CHUNK_SHIFT);
        for (absent.y = chunks.south; absent.y < chunks.north; absent.y++)
            for (absent.x = chunks.west; absent.x < chunks.east; absent.x++) {
                struct area place = area_of_cell(absent.x, absent.y, CHUNK_SHIFT);
                if (!kept_count || !bsearch(&place, kept, kept_count, sizeof *kept, compare_areas))
                    erased += layer_write(txn, layer, &absent);
            }
    }
    return erased;
}

static int64_t erase_replaced(const struct delivery *delivery, struct txn *txn,
                              const struct world *world)
{
    const struct patch *patch = &delivery->patch;
    if (!patch->replaced.count)
        return 0;
    LIST(struct area) kept = {0};
    list_each (chunk, &patch->chunks)
        *list_add(&kept) = area_of_cell(chunk->x, chunk->y, CHUNK_SHIFT);
    list_each (place, &patch->spared)
        *list_add(&kept) = *place;
    list_sort(&kept, compare_areas);
    pyramid_flush(txn);
    struct destination own = open_destination(delivery, txn, world, patch->layer.text);
    int64_t erased = 0;
    list_each (area, &patch->replaced)
        if (own.is_open)
            erased += erase_others(txn, own.layer, area_intersect(*area, delivery->area),
                                   kept.items, kept.count);
    free(kept.items);
    return own.is_counted ? erased : 0;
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
    part_save_memo(txn, id, &delivery->notes.fingerprints);
    markers_replace_part(txn, world, id, &delivery->notes.markers);
    list_each (title, &delivery->notes.titles)
        layer_set_title(txn, layer_open(txn, world, title->layer.text), title->text);
}

int64_t delivery_apply(const struct delivery *delivery, struct txn *txn)
{
    struct world world;
    if (!pass_find_world(delivery->pass, txn, &world))
        return 0;
    int64_t changed = erase_replaced(delivery, txn, &world);
    changed += write_chunks(delivery, txn, &world);
    if (delivery->finished)
        finish_part(delivery, txn, &world);
    return changed;
}

void delivery_clear(struct delivery *delivery)
{
    patch_clear(&delivery->patch);
    free(delivery->tally.positions.items);
    sink_clear(&delivery->notes);
}
