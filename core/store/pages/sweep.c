#include "core/store/pages/sweep.h"

enum {
    PAGES_PER_BATCH = 256
};

/* `from` is NULL for erasing. */
static int64_t sweep_chunks(struct txn *txn, enum sweep_kind kind, struct open_layer *from,
                            struct open_layer *into, struct area area)
{
    int64_t changed = 0;
    struct area chunks = area_cells(area, CHUNK_SHIFT);
    struct chunk chunk = {0};
    for (chunk.y = chunks.south; chunk.y < chunks.north; chunk.y++)
        for (chunk.x = chunks.west; chunk.x < chunks.east; chunk.x++) {
            if (kind == SWEEP_REVEAL && layer_holds(txn, into, chunk.x, chunk.y))
                continue;
            if (!from || layer_read(txn, from, &chunk))
                changed += layer_write(txn, into, &chunk);
        }
    return changed;
}

struct sweep_progress sweep_step(struct txn *txn, const struct world *world,
                                 const struct sweep *sweep, struct sweep_progress progress)
{
    pyramid_flush(txn);
    struct open_layer *from =
        sweep->kind == SWEEP_ERASE ? NULL : layer_open(txn, world, sweep->from.text);
    for (int pages = 0; pages < PAGES_PER_BATCH && progress.layer < sweep->layers->count; pages++) {
        struct open_layer *into = layer_open(txn, world, sweep->layers->names[progress.layer].text);
        progress.last_page =
            layer_next_page(txn, from ? from : into, sweep->area, progress.last_page);
        if (!progress.last_page) {
            progress.layer++;
            continue;
        }
        struct area page = page_key_window(progress.last_page).area;
        progress.changed +=
            sweep_chunks(txn, sweep->kind, from, into, area_intersect(page, sweep->area));
    }
    progress.finished = progress.layer == sweep->layers->count;
    return progress;
}
