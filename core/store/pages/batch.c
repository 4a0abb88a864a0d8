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

/* Returns the index of the first height that is out of range, or CHUNK_PIXELS. */
static int unpack_heights(const struct batch_record *record, pixel heights[CHUNK_PIXELS])
{
    float values[CHUNK_PIXELS];
    memcpy(values, record->colors, sizeof values);
    int i = 0;
    while (i < CHUNK_PIXELS && height_from_units(values[i], &heights[i]))
        i++;
    return i;
}

bool batch_check_heights(const struct batch *batch, struct fault *err)
{
    pixel heights[CHUNK_PIXELS];
    list_each (record, &batch->records) {
        int wrong = batch->has_heights ? unpack_heights(record, heights) : CHUNK_PIXELS;
        if (wrong < CHUNK_PIXELS)
            return fail(err, FAULT_INVALID,
                        "height %d of chunk %d,%d is out of range: a height is a little-endian "
                        "float32 from %d to below %d, or NaN if it is unknown",
                        wrong, record->x, record->y, -HEIGHT_OFFSET, HEIGHT_OFFSET);
    }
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

static bool write_heights(struct txn *txn, struct open_layer *layer, const char *name,
                          const struct batch_record *record)
{
    if (!layer_holds(txn, layer, record->x, record->y))
        return db_fail(txn->db, FAULT_CONFLICT,
                       "layer \"%s\" has no chunk %d,%d to give heights to; send its colours first",
                       name, record->x, record->y);
    struct geometry geometry;
    geometry.shell = NULL;
    unpack_heights(record, geometry.heights);
    return layer_write_geometry(txn, layer, record->x, record->y, &geometry);
}

/* New colours keep the heights. They take the place of blocks, which would show the old ones. */
static bool write_colors(struct txn *txn, struct open_layer *layer, enum chunk_format format,
                         const struct batch_record *record)
{
    struct chunk chunk;
    chunk.x = record->x;
    chunk.y = record->y;
    chunk_unpack(&chunk, format, record->colors);
    if (!layer_write(txn, layer, &chunk))
        return false;
    layer_drop_blocks(txn, layer, chunk.x, chunk.y);
    return true;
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
            changed += batch->has_heights ? write_heights(txn, layer, layers->names[i].text, record)
                                          : write_colors(txn, layer, batch->format, record);
        }
    }
    return changed;
}
