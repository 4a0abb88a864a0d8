#include "core/store/pages/batch.h"

#include "core/store/pages/pyramid.h"

bool batch_add(struct batch *batch, int64_t x, int64_t y, const void *colors, struct fault *err)
{
    enum {
        SHIFT = PAGE_SHIFT - CHUNK_SHIFT
    };
    if (!chunk_in_range(x, y))
        return fail(err, FAULT_PAST_LIMIT, "a chunk's x and y run from %d to %d", -CHUNK_LIMIT,
                    CHUNK_LIMIT - 1);
    *list_add(&batch->records) =
        (struct batch_record){(int32_t)x, (int32_t)y, colors,
                              page_key_at(0, 0, (int32_t)x >> SHIFT, (int32_t)y >> SHIFT)};
    return true;
}

static int compare_places(const struct batch_record *first, const struct batch_record *second)
{
    if (first->page != second->page)
        return first->page < second->page ? -1 : 1;
    return first->y != second->y ? first->y - second->y : first->x - second->x;
}

/* By page, so that each is stored once however the records were ordered. */
static int compare_records(const void *a, const void *b)
{
    const struct batch_record *first = a, *second = b;
    int order = compare_places(first, second);
    return order ? order : (first->colors > second->colors) - (first->colors < second->colors);
}

int64_t batch_prepare(struct batch *batch)
{
    list_sort(&batch->records, compare_records);
    int64_t pages = 0;
    page_key counted[LEVEL_MAX + 1] = {0};
    list_each (record, &batch->records) {
        page_key page = record->page;
        for (int level = 0; level <= LEVEL_MAX && page != counted[level]; level++, pages++) {
            counted[level] = page;
            page = page_key_parent(page);
        }
    }
    return pages;
}

int64_t batch_write(struct batch *batch, struct txn *txn, const struct season *season,
                    const struct layer_list *layers)
{
    int64_t changed = 0;
    for (int i = 0; i < layers->count; i++) {
        struct open_layer *layer = layer_open(txn, season, layers->names[i].text);
        list_each (record, &batch->records) {
            bool is_last = record + 1 == batch->records.items + batch->records.count;
            if (!is_last && compare_places(record, record + 1) == 0)
                continue;
            struct chunk chunk;
            chunk.x = record->x;
            chunk.y = record->y;
            chunk_unpack(&chunk, batch->format, record->colors);
            changed += layer_write(txn, layer, &chunk);
        }
    }
    return changed;
}
