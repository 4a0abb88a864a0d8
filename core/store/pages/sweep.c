#include "core/store/pages/sweep.h"

#include "core/store/layers.h"
#include "core/store/pages/relink.h"

/* A page that is decoded costs about as much as this many that are only named. */
enum {
    DECODING_COST = 32,
    BATCH_COST = 256 * DECODING_COST
};

/* Chunks of one page that have to be copied or erased one by one. */
struct partial_page {
    struct area area;
    chunk_mask chunks;
};

typedef LIST(struct partial_page) partial_pages;

/* Gives the layer that a reveal writes to, which it creates with its source's rule. */
static struct layer create_target(struct txn *txn, const struct season *season,
                                  const struct layer *from, const struct layer *into)
{
    if (!into->id || (!into->chunks && !into->has_chosen_reduce && from->has_chosen_reduce)) {
        int64_t id = layer_insert(txn->db, season, into->name.text);
        if (from->has_chosen_reduce)
            layer_save_reduce(txn->db, id, from->reduce, false);
    }
    return layer_find(txn->db, season, into->name.text);
}

/* Deals with a page by its name if it can, and otherwise adds it to `partials`. Returns its cost.
 */
static int sweep_page(struct txn *txn, const struct sweep *sweep, struct relink *relink,
                      struct page_part part, partial_pages *partials, int64_t *changed)
{
    page_key place = part.place, key = page_key_in(relink->into.id, place);
    struct area area = page_key_window(key).area;
    struct page_name old = page_find(txn->db, relink->into.moment, key), name = {0};
    if (sweep->kind != SWEEP_ERASE)
        name = page_find(txn->db, relink->from.moment, page_key_in(relink->from.id, place));
    chunk_mask wanted = part.chunks & (sweep->kind == SWEEP_ERASE ? old : name).chunks;
    if (sweep->kind == SWEEP_REVEAL)
        wanted &= ~old.chunks;
    if (!wanted || page_names_equal(old, name))
        return 1;
    if (sweep->kind == SWEEP_ERASE ? wanted != old.chunks : old.chunks || wanted != name.chunks) {
        *list_add(partials) = (struct partial_page){area, wanted};
        return DECODING_COST;
    }
    relink_page(txn, relink, key, old, name);
    *changed += __builtin_popcount(wanted);
    /* Scattered pages each have coarse pages of their own, which may have to be made anew. */
    const struct edit *last = &relink->edits.items[relink->edits.count - 1];
    int own_levels =
        relink->edits.count > 1 ? (63 - __builtin_clzll(last->key ^ last[-1].key)) / 2 : 0;
    return 1 + (own_levels > 1 ? (own_levels - 1) * DECODING_COST / 4 : 0);
}

/* The chunk tells the place. Returns whether anything changed. */
static bool copy_stored_chunk(struct txn *txn, struct open_layer *from, struct open_layer *into,
                              struct chunk *chunk)
{
    if (!layer_read(txn, from, chunk))
        return false;
    struct geometry geometry;
    layer_read_geometry(txn, from, chunk->x, chunk->y, &geometry);
    shell_retain(geometry.shell);
    bool changes = layer_write(txn, into, chunk);
    changes |= layer_write_geometry(txn, into, chunk->x, chunk->y, &geometry);
    shell_release(geometry.shell);
    return changes;
}

static struct season origin_of(const struct sweep *sweep, const struct season *season)
{
    struct season origin = *season;
    origin.moment = sweep->from_moment ? sweep->from_moment : season->moment;
    return origin;
}

static int64_t sweep_partials(struct txn *txn, const struct season *season,
                              const struct sweep *sweep, const char *layer,
                              const partial_pages *partials)
{
    struct season origin = origin_of(sweep, season);
    struct open_layer *from =
        sweep->kind == SWEEP_ERASE ? NULL : layer_open(txn, &origin, sweep->from.text);
    struct open_layer *into = layer_open(txn, season, layer);
    int64_t changed = 0;
    list_each (page, partials)
        for (int bit = 0; bit < PAGE_CHUNKS; bit++) {
            struct area cell = area_cells(page_chunk_area(page->area, bit), CHUNK_SHIFT);
            struct chunk chunk = {.x = cell.west, .y = cell.south};
            if (page->chunks >> bit & 1)
                changed += from ? copy_stored_chunk(txn, from, into, &chunk)
                                : layer_write(txn, into, &chunk);
        }
    pyramid_close(txn);
    return changed;
}

/* Works on one layer until it is done or the budget is spent. Returns what is left of that. */
static int sweep_layer(struct txn *txn, const struct season *season, const struct sweep *sweep,
                       struct sweep_progress *progress, int budget)
{
    const char *name = sweep->layers->names[progress->layer].text;
    struct relink relink = {season, .into = layer_find(txn->db, season, name)};
    struct season origin = origin_of(sweep, season);
    if (sweep->kind != SWEEP_ERASE)
        relink.from = layer_find(txn->db, &origin, sweep->from.text);
    const struct layer *walked = sweep->kind == SWEEP_ERASE ? &relink.into : &relink.from;
    partial_pages partials = {0};
    for (bool is_first = true; budget > 0; is_first = false) {
        page_key after = progress->last_page ? page_key_in(walked->id, progress->last_page) : 0;
        progress->last_page = pages_next(txn->db, walked, sweep->area, after);
        if (!progress->last_page) {
            progress->layer++;
            break;
        }
        if (is_first && sweep->kind != SWEEP_ERASE)
            relink.into = create_target(txn, season, &relink.from, &relink.into);
        struct page_part part = {
            progress->last_page,
            page_chunks_in(page_key_window(progress->last_page).area, sweep->area)};
        budget -= sweep_page(txn, sweep, &relink, part, &partials, &progress->changed);
    }
    relink_finish(txn, &relink);
    progress->changed += sweep_partials(txn, season, sweep, name, &partials);
    free(partials.items);
    return budget - DECODING_COST;
}

struct sweep_progress sweep_step(struct txn *txn, const struct season *season,
                                 const struct sweep *sweep, struct sweep_progress progress)
{
    pyramid_close(txn);
    for (int budget = BATCH_COST; budget > 0 && progress.layer < sweep->layers->count;)
        budget = sweep_layer(txn, season, sweep, &progress, budget);
    progress.finished = progress.layer == sweep->layers->count;
    return progress;
}

void sweep_copy_parts(struct txn *txn, const struct season *season, const char *from,
                      const char *into, const page_parts *parts)
{
    pyramid_close(txn);
    struct sweep sweep = {SWEEP_OVERWRITE, .from = name_of(from)};
    struct relink relink = {season, layer_find(txn->db, season, from),
                            .into = layer_find(txn->db, season, into)};
    relink.into = create_target(txn, season, &relink.from, &relink.into);
    partial_pages partials = {0};
    int64_t changed = 0;
    list_each (part, parts)
        sweep_page(txn, &sweep, &relink, *part, &partials, &changed);
    relink_finish(txn, &relink);
    sweep_partials(txn, season, &sweep, into, &partials);
    free(partials.items);
}

static bool copy_chunk(struct txn *txn, const struct image_copy *copy, struct open_layer *into,
                       struct area area)
{
    struct chunk chunk = {.x = area.west >> CHUNK_SHIFT, .y = area.south >> CHUNK_SHIFT};
    image_copy(chunk_image(&chunk), copy->image);
    return !chunk_is_absent(&chunk) &&
           (copy->overwrites || !layer_holds(txn, into, chunk.x, chunk.y)) &&
           layer_write(txn, into, &chunk);
}

int64_t sweep_copy_image(struct txn *txn, const struct season *season,
                         const struct image_copy *copy, const char *into, const page_parts *parts)
{
    if (image_is_blank(copy->image))
        return 0;
    pyramid_close(txn);
    struct layer from = layer_find(txn->db, season, copy->from),
                 target = layer_find(txn->db, season, into);
    if (!from.has_chosen_reduce)
        from = (struct layer){.reduce = REDUCE_MEAN, .has_chosen_reduce = true};
    create_target(txn, season, &from, &target);
    struct open_layer *layer = layer_open(txn, season, into);
    int64_t changed = 0;
    if (parts)
        list_each (part, parts)
            for (int bit = 0; bit < PAGE_CHUNKS; bit++)
                changed += part->chunks >> bit & 1 &&
                           copy_chunk(txn, copy, layer,
                                      page_chunk_area(page_key_window(part->place).area, bit));
    struct area chunks = parts ? (struct area){0} : area_cells(copy->image.area, CHUNK_SHIFT);
    for (int32_t y = chunks.south; y < chunks.north; y++)
        for (int32_t x = chunks.west; x < chunks.east; x++)
            changed += copy_chunk(txn, copy, layer, area_of_cell(x, y, CHUNK_SHIFT));
    return changed;
}
