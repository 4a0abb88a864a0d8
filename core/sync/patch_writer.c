#include "core/sync/patch_writer.h"

#include "core/players/game_files.h"
#include "core/store/pages/pyramid.h"
#include "core/sync/losses.h"

struct destination {
    struct open_layer *layer;
    bool is_counted, is_open;
};

static struct destination open_destination(const struct patch_write *write, struct txn *txn,
                                           const struct season *season, const char *layer)
{
    bool is_counted = run_counts(write->run, season, layer);
    return (struct destination){layer_open(txn, season, layer), is_counted,
                                (is_counted || !write->is_confined) &&
                                    !files_skip_layer(txn->db, season, layer)};
}

/* Returns whether it changes the layer, or would if that were open. */
static bool offer(struct txn *txn, struct destination to, const struct chunk *chunk)
{
    if (to.is_open)
        return layer_write(txn, to.layer, chunk);
    struct chunk stored = {.x = chunk->x, .y = chunk->y};
    return layer_read(txn, to.layer, &stored) && memcmp(&stored, chunk, sizeof stored) != 0;
}

static bool offer_geometry(struct txn *txn, struct destination to, const struct patch *patch,
                           const struct chunk *chunk)
{
    size_t index = chunk - patch->chunks.items;
    return patch->sets_geometry && to.is_open &&
           layer_write_geometry(txn, to.layer, chunk->x, chunk->y,
                                index < patch->geometries.count ? &patch->geometries.items[index]
                                                                : NULL);
}

/* Only what is news to a player goes on to the main layer. A file that is merely saved again would
 * otherwise bring back its owner's old view of a place that others have seen since. */
static int64_t write_chunks(const struct patch_write *write, struct txn *txn,
                            const struct season *season)
{
    const struct run *run = write->run;
    const struct patch *patch = &write->patch;
    struct destination own = open_destination(write, txn, season, patch->layer.text);
    struct destination main = open_destination(write, txn, season, run->source.layer.text);
    bool is_forgotten = files_skip_layer(txn->db, season, patch->layer.text);
    int64_t changed = 0;
    list_each (chunk, &patch->chunks) {
        if (!areas_overlap(write->area, area_of_cell(chunk->x, chunk->y, CHUNK_SHIFT)))
            continue;
        bool is_wanted = !(patch->only_fills && layer_holds(txn, own.layer, chunk->x, chunk->y));
        bool is_news = is_wanted && offer(txn, own, chunk);
        changed +=
            (is_news | (is_wanted && offer_geometry(txn, own, patch, chunk))) && own.is_counted;
        if (patch->is_shared && (is_news || ((write->fills_shared || is_forgotten) &&
                                             !layer_holds(txn, main.layer, chunk->x, chunk->y))))
            changed += offer(txn, main, chunk) && main.is_counted;
        if (patch->is_shared)
            offer_geometry(txn, main, patch, chunk);
    }
    return changed;
}

static int compare_areas(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct area));
}

/* `kept` is sorted. */
static void list_others(struct txn *txn, struct open_layer *layer, struct area area,
                        const chunk_places *kept, chunk_places *doomed)
{
    for (page_key page = 0; (page = layer_next_page(txn, layer, area, page));) {
        struct area chunks =
            area_cells(area_intersect(page_key_window(page).area, area), CHUNK_SHIFT);
        for (int32_t y = chunks.south; y < chunks.north; y++)
            for (int32_t x = chunks.west; x < chunks.east; x++) {
                struct area place = area_of_cell(x, y, CHUNK_SHIFT);
                if ((!kept->count ||
                     !bsearch(&place, kept->items, kept->count, sizeof place, compare_areas)) &&
                    layer_holds(txn, layer, x, y))
                    *list_add(doomed) = place;
            }
    }
}

static void list_replaced(const struct patch_write *write, struct txn *txn,
                          struct open_layer *layer, chunk_places *doomed)
{
    const struct patch *patch = &write->patch;
    chunk_places kept = {0};
    list_each (chunk, &patch->chunks)
        *list_add(&kept) = area_of_cell(chunk->x, chunk->y, CHUNK_SHIFT);
    list_each (place, &patch->spared)
        *list_add(&kept) = *place;
    list_sort(&kept, compare_areas);
    struct area replaced = {0};
    list_each (area, &patch->replaced)
        replaced = area_unite(replaced, *area);
    if (layer_has_edits(txn, layer, replaced))
        pyramid_flush(txn);
    list_each (area, &patch->replaced)
        list_others(txn, layer, area_intersect(*area, write->area), &kept, doomed);
    free(kept.items);
}

/* Erases the stored chunks that the patch takes away, once a moment keeps them. */
static struct patch_outcome erase_chunks(const struct patch_write *write, struct txn *txn,
                                         struct season *season)
{
    const struct patch *patch = &write->patch;
    struct destination own = open_destination(write, txn, season, patch->layer.text);
    if (!own.is_open)
        return (struct patch_outcome){0};
    chunk_places doomed = {0};
    if (patch->replaced.count)
        list_replaced(write, txn, own.layer, &doomed);
    list_each (chunk, &patch->chunks) {
        struct area place = area_of_cell(chunk->x, chunk->y, CHUNK_SHIFT);
        if (!patch->only_fills && areas_overlap(write->area, place) && chunk_is_absent(chunk) &&
            layer_holds(txn, own.layer, chunk->x, chunk->y))
            *list_add(&doomed) = place;
    }
    if (write->rolls_back)
        losses_keep_for_restore(write->run, txn, season, false);
    losses_keep_chunks(write->run, txn, season, patch->layer.text, &doomed);
    own = open_destination(write, txn, season, patch->layer.text);
    int64_t erased = 0;
    list_each (place, &doomed)
        erased += layer_write(
            txn, own.layer,
            &(struct chunk){.x = place->west >> CHUNK_SHIFT, .y = place->south >> CHUNK_SHIFT});
    free(doomed.items);
    return (struct patch_outcome){own.is_counted ? erased : 0, erased || write->rolls_back};
}

static void save_result(const struct run *run, const struct part_result *result, struct txn *txn,
                        const struct season *season)
{
    const struct part *part = result->part;
    int64_t id = part_save(txn->db, run->record.id,
                           &(struct part_record){.name = part->name,
                                                 .stamp = part->stamp,
                                                 .layer = part->layer,
                                                 .area = part->area,
                                                 .saved_at = result->saved_at,
                                                 .held = result->held,
                                                 .roster = result->roster});
    if (result->is_unchanged)
        return;
    part_save_fingerprints(txn->db, id, &result->fingerprints);
    if (!result->has_same_roster)
        files_save_players(txn, season, id, &result->players, &result->markers);
    files_save_markers(txn, season, id, &result->markers,
                       result->is_difference ? &result->gone : NULL);
    list_each (title, &result->titles)
        if (!files_skip_layer(txn->db, season, title->layer.text))
            layer_set_title(txn, layer_open(txn, season, title->layer.text), title->text);
}

struct patch_outcome patch_write_apply(const struct patch_write *write, struct txn *txn)
{
    struct season season;
    if (!run_find_season(write->run, txn, &season))
        return (struct patch_outcome){0};
    struct patch_outcome outcome = erase_chunks(write, txn, &season);
    outcome.changed += write_chunks(write, txn, &season);
    if (outcome.changed)
        source_note_change(txn->db, write->run->record.id);
    if (write->result.part)
        save_result(write->run, &write->result, txn, &season);
    return outcome;
}

void patch_write_clear(struct patch_write *write)
{
    struct part_result *result = &write->result;
    patch_clear(&write->patch);
    marker_list_clear(&result->gone);
    sink_clear(&(struct sink){.fingerprints = result->fingerprints,
                              .markers = result->markers,
                              .titles = result->titles,
                              .players = result->players});
}
