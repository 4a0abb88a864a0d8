#include "core/source/leveldb/cursor.h"

enum {
    RESTARTS_MAX = 20
};

/* A run is tables that follow each other without overlapping, as those of a level mostly do. */
struct run {
    const struct table *first, *end;
    struct table_reader reader;
};

struct cursor {
    struct snapshot *snapshot;
    LIST(struct run) runs;
    size_t next_logged;
    struct buffer key; /* of the entry that was given last */
    struct fault fault;
    int restarts; /* in a row */
};

static void attach(struct cursor *cursor, struct snapshot *snapshot)
{
    cursor->snapshot = snapshot;
    list_each (table, &snapshot->manifest.tables)
        if (cursor->runs.count && slice_compare(table[-1].last, table->first) < 0)
            cursor->runs.items[cursor->runs.count - 1].end++;
        else
            *list_add(&cursor->runs) = (struct run){.first = table, .end = table + 1};
}

static void detach(struct cursor *cursor)
{
    list_each (run, &cursor->runs)
        table_reader_clear(&run->reader);
    cursor->runs.count = 0;
    snapshot_release(cursor->snapshot);
}

struct cursor *cursor_new(struct snapshot *snapshot)
{
    struct cursor *cursor = NEW(struct cursor);
    attach(cursor, snapshot_keep(snapshot));
    return cursor;
}

void cursor_free(struct cursor *cursor)
{
    if (!cursor)
        return;
    detach(cursor);
    free(cursor->runs.items);
    buffer_clear(&cursor->key);
    free(cursor);
}

/* Goes to the first entry at or after the key, in this table or a later one. */
static bool seek_from(struct cursor *cursor, struct run *run, const struct table *table,
                      struct slice key)
{
    for (run->reader.has_entry = false; !run->reader.has_entry && table < run->end; table++)
        if (!table_seek(&run->reader, cursor->snapshot->folder, table, key, &cursor->fault))
            return false;
    return true;
}

static bool seek_run(struct cursor *cursor, struct run *run, struct slice key)
{
    const struct table *low = run->first, *high = run->end;
    while (low < high) {
        const struct table *middle = low + (high - low) / 2;
        if (slice_compare(middle->last, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return seek_from(cursor, run, low, key);
}

static void seek_logged(struct cursor *cursor, struct slice key)
{
    size_t low = 0, high = cursor->snapshot->logged.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (slice_compare(cursor->snapshot->logged.items[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    cursor->next_logged = low;
}

static const struct entry *logged_entry(const struct cursor *cursor)
{
    return cursor->next_logged < cursor->snapshot->logged.count
               ? &cursor->snapshot->logged.items[cursor->next_logged]
               : NULL;
}

static bool pass_key(struct cursor *cursor)
{
    struct slice key = {cursor->key.bytes, cursor->key.size};
    while (logged_entry(cursor) && slice_compare(logged_entry(cursor)->key, key) <= 0)
        cursor->next_logged++;
    list_each (run, &cursor->runs) {
        struct table_reader *reader = &run->reader;
        while (reader->has_entry && slice_compare(reader->entry.key, key) <= 0)
            if (!table_next(reader, &cursor->fault) ||
                (!reader->has_entry && !seek_from(cursor, run, reader->table + 1, key)))
                return false;
    }
    return true;
}

static const struct entry *lowest_entry(const struct cursor *cursor)
{
    const struct entry *lowest = logged_entry(cursor);
    list_each (run, &cursor->runs) {
        const struct entry *entry = &run->reader.entry;
        if (!run->reader.has_entry)
            continue;
        int order = lowest ? slice_compare(entry->key, lowest->key) : -1;
        if (order < 0 || (order == 0 && entry->sequence > lowest->sequence))
            lowest = entry;
    }
    return lowest;
}

static const struct entry *live_entry(struct cursor *cursor)
{
    for (const struct entry *entry; (entry = lowest_entry(cursor));) {
        cursor->key.size = 0;
        if (entry->key.size)
            buffer_append(&cursor->key, entry->key.start, entry->key.size);
        if (!entry->is_deletion)
            return entry;
        if (!pass_key(cursor))
            break;
    }
    return NULL;
}

const struct entry *cursor_seek(struct cursor *cursor, struct slice key)
{
    if (cursor->fault.kind)
        return NULL;
    seek_logged(cursor, key);
    list_each (run, &cursor->runs)
        if (!seek_run(cursor, run, key))
            return NULL;
    return live_entry(cursor);
}

const struct entry *cursor_next(struct cursor *cursor)
{
    return !cursor->fault.kind && pass_key(cursor) ? live_entry(cursor) : NULL;
}

const struct entry *cursor_find(struct cursor *cursor, struct slice key)
{
    const struct entry *entry = cursor_seek(cursor, key);
    return entry && slice_compare(entry->key, key) == 0 ? entry : NULL;
}

bool cursor_starts_over(struct cursor *cursor)
{
    cursor->restarts = cursor->fault.kind ? cursor->restarts + 1 : 0;
    if (cursor->fault.kind != FAULT_BUSY || cursor->restarts > RESTARTS_MAX)
        return false;
    struct snapshot *snapshot = snapshot_new(cursor->snapshot->folder, &cursor->fault);
    if (!snapshot)
        return false;
    detach(cursor);
    attach(cursor, snapshot);
    cursor->fault.kind = FAULT_NONE;
    return true;
}

bool cursor_check(const struct cursor *cursor, struct fault *err)
{
    if (cursor->fault.kind)
        *err = cursor->fault;
    return !cursor->fault.kind;
}
