#include "core/base/text.h"
#include "core/source/leveldb/snapshot.h"

#include <sys/param.h>

typedef LIST(struct table) table_list;

static int compare_files(const void *a, const void *b)
{
    const struct table *first = a, *second = b;
    return first->number != second->number
               ? (first->number > second->number) - (first->number < second->number)
               : (first->size > second->size) - (first->size < second->size);
}

static table_list find_new_tables(const struct manifest *earlier, const struct manifest *later)
{
    table_list known = {0}, added = {0};
    list_each (table, &earlier->tables)
        *list_add(&known) = *table;
    list_sort(&known, compare_files);
    list_each (table, &later->tables)
        if (!known.count || !bsearch(table, known.items, known.count, sizeof *table, compare_files))
            *list_add(&added) = *table;
    free(known.items);
    return added;
}

/* The game begins another manifest when it starts, and then keeps most of its tables. */
static bool continues(const struct snapshot *earlier, const struct snapshot *later,
                      const table_list *added)
{
    list_each (old, &earlier->logs)
        list_each (log, &later->logs)
            if (old->number == log->number && !records_continue(&old->records, &log->records))
                return false;
    return later->sequence >= earlier->sequence &&
           (text_equal(earlier->manifest.path, later->manifest.path)
                ? records_continue(&earlier->manifest.records, &later->manifest.records)
                : added->count < later->manifest.tables.count);
}

/* Gives how many entries the tables have with a sequence between the two, or -1. */
static int64_t visit_tables(const char *folder, const table_list *tables, uint64_t after,
                            uint64_t before, void (*visit)(void *, struct slice), void *context)
{
    struct table_reader reader = {0};
    struct fault ignored;
    int64_t count = 0;
    bool ok = true;
    list_each (table, tables)
        for (ok = ok && table_seek(&reader, folder, table, (struct slice){0}, &ignored);
             ok && reader.has_entry; ok = table_next(&reader, &ignored))
            if (reader.entry.sequence > after && reader.entry.sequence < before) {
                visit(context, reader.entry.key);
                count++;
            }
    table_reader_clear(&reader);
    return ok ? count : -1;
}

/* Sequences have no gaps, so counting tells whether every entry was found. */
static enum changes visit_changes(const struct snapshot *earlier, const struct snapshot *later,
                                  const table_list *added, void (*visit)(void *, struct slice),
                                  void *context)
{
    uint64_t first_logged = later->sequence + 1;
    list_each (entry, &later->logged)
        if (entry->sequence > earlier->last_logged) {
            visit(context, entry->key);
            first_logged = MIN(first_logged, entry->sequence);
        }
    if (first_logged <= earlier->sequence + 1)
        return CHANGES_COMPLETE;
    int64_t found =
        visit_tables(later->folder, added, earlier->sequence, first_logged, visit, context);
    if (found < 0)
        return CHANGES_UNKNOWN;
    return (uint64_t)found == first_logged - earlier->sequence - 1 ? CHANGES_COMPLETE
                                                                   : CHANGES_MAY_LACK_DELETIONS;
}

enum changes snapshot_list_changes(const struct snapshot *earlier, const struct snapshot *later,
                                   void (*visit)(void *context, struct slice key), void *context)
{
    table_list added = find_new_tables(&earlier->manifest, &later->manifest);
    enum changes changes = continues(earlier, later, &added)
                               ? visit_changes(earlier, later, &added, visit, context)
                               : CHANGES_UNKNOWN;
    free(added.items);
    return changes;
}
