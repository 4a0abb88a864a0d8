#include "core/sync/inventory.h"

#include "core/store/sources/records.h"

#include <xxhash.h>
#include <zstd.h>

/* No file of a game holds nearly this many. */
#define ENTRIES_BYTES_MAX (256 * MIB)

void inventory_add(struct inventory *inventory, const struct chunk *chunk)
{
    uint64_t hash = XXH3_64bits(chunk, sizeof *chunk);
    *list_add(&inventory->entries) =
        ((int64_t)chunk->y * 2 * CHUNK_LIMIT + chunk->x) * 256 + (uint8_t)hash;
    inventory->digest += hash;
}

static int64_t place_of(int64_t entry)
{
    return entry >> 8;
}

static int compare_entries(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

void inventory_sort(struct inventory *inventory)
{
    list_sort(&inventory->entries, compare_entries);
}

size_t inventory_count_places(struct inventory *inventory)
{
    inventory_sort(inventory);
    size_t count = 0;
    list_each (entry, &inventory->entries)
        count += entry == inventory->entries.items || place_of(*entry) != place_of(entry[-1]);
    return count;
}

void inventory_clear(struct inventory *inventory)
{
    free(inventory->entries.items);
    *inventory = (struct inventory){0};
}

static int64_t entry_at(const struct inventory *inventory, size_t index)
{
    return index < inventory->entries.count ? inventory->entries.items[index] : INT64_MAX;
}

/* Merges two inventories, with the colours of the second, into the steps from each entry to the
 * next, which compress well. Returns their count. */
static size_t unite(const struct inventory *a, const struct inventory *b, uint64_t *steps)
{
    size_t count = 0, i = 0, j = 0;
    uint64_t previous = 0;
    while (i < a->entries.count || j < b->entries.count) {
        int64_t first = entry_at(a, i), second = entry_at(b, j);
        uint64_t entry = place_of(first) < place_of(second) ? first : second;
        i += place_of(first) <= place_of(second);
        j += place_of(second) <= place_of(first);
        steps[count++] = entry - previous;
        previous = entry;
    }
    return count;
}

void inventory_save(struct db *db, int64_t part, const struct inventory *held)
{
    struct inventory given = {0};
    inventory_load_given(db, part, &given);
    size_t room = (given.entries.count + held->entries.count) * sizeof(uint64_t);
    uint64_t *steps = allocate(room);
    size_t count = unite(&given, held, steps), bound = ZSTD_compressBound(room);
    struct buffer packed = {0};
    size_t size =
        ZSTD_compress(buffer_reserve(&packed, bound), bound, steps, count * sizeof *steps, 1);
    /* With room for the worst case, only memory can run out. */
    packed.bytes = must(ZSTD_isError(size) ? NULL : packed.bytes);
    packed.size = size;
    part_save_inventory(
        db, part,
        (struct part_totals){(int64_t)count, (int64_t)held->entries.count, (int64_t)held->digest},
        &packed);
    buffer_clear(&packed);
    free(steps);
    inventory_clear(&given);
}

void inventory_load_given(struct db *db, int64_t part, struct inventory *given)
{
    struct buffer packed = {0};
    part_load_inventory(db, part, &packed);
    size_t size = ZSTD_getFrameContentSize(packed.bytes, packed.size);
    uint64_t *steps = size <= ENTRIES_BYTES_MAX ? allocate(size) : NULL, entry = 0;
    if (steps && ZSTD_decompress(steps, size, packed.bytes, packed.size) == size)
        for (size_t i = 0; i < size / sizeof *steps; i++)
            *list_add(&given->entries) = (int64_t)(entry += steps[i]);
    else if (packed.size)
        (void)db_fail(db, FAULT_DAMAGED, "the store's record of a source's file is damaged");
    free(steps);
    buffer_clear(&packed);
}

struct overlap inventory_overlap(const struct inventory *given, const struct inventory *held)
{
    struct overlap overlap = {0};
    size_t i = 0;
    list_each (entry, &given->entries) {
        while (place_of(entry_at(held, i)) < place_of(*entry))
            i++;
        overlap.held += place_of(entry_at(held, i)) == place_of(*entry);
        overlap.alike += entry_at(held, i) == *entry;
    }
    return overlap;
}
