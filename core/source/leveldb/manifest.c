#include "core/source/leveldb/manifest.h"

#include "core/base/file.h"

#include <sys/stat.h>

enum {
    CURRENT_BYTES_MAX = 256
};

enum edit_field {
    COMPARATOR = 1,
    LOG_NUMBER,
    NEXT_FILE_NUMBER,
    LAST_SEQUENCE,
    COMPACTION_POINTER,
    REMOVED_TABLE,
    ADDED_TABLE,
    PREVIOUS_LOG_NUMBER = 9
};

struct table_edit {
    struct table table;
    size_t order;
    bool is_removal;
};

typedef LIST(struct table_edit) table_edits;

static char *current_path(const char *folder, struct fault *err)
{
    char *current = path_join(folder, "CURRENT"), *path = NULL;
    struct buffer content = {0};
    if (file_read(current, CURRENT_BYTES_MAX, &content, err)) {
        char *name = text_trim((const char *)content.bytes);
        if (text_starts_with(name, "MANIFEST-") && !strchr(name, '/'))
            path = path_join(folder, name);
        else
            fault_set(err, FAULT_DAMAGED, "%s names no manifest", current);
        free(name);
    }
    buffer_clear(&content);
    free(current);
    return path;
}

static struct slice take_key(struct input *in)
{
    struct entry entry = {0};
    if (!entry_set_key(&entry, input_string(in)))
        input_give_up(in);
    return entry.key;
}

static void take_table(struct input *in, bool is_removal, table_edits *edits)
{
    struct table_edit edit = {.order = edits->count, .is_removal = is_removal};
    edit.table.level = input_varint(in);
    edit.table.number = input_varint(in);
    if (!is_removal) {
        edit.table.size = input_varint(in);
        edit.table.first = take_key(in);
        edit.table.last = take_key(in);
    }
    *list_add(edits) = edit;
}

static void take_field(struct manifest *manifest, struct input *in, uint64_t field,
                       table_edits *edits)
{
    if (field == COMPACTION_POINTER || field == NEXT_FILE_NUMBER)
        input_varint(in);
    if (field == COMPACTION_POINTER || field == COMPARATOR)
        input_string(in);
    else if (field == LOG_NUMBER)
        manifest->log_number = input_varint(in);
    else if (field == PREVIOUS_LOG_NUMBER)
        manifest->previous_log_number = input_varint(in);
    else if (field == LAST_SEQUENCE)
        manifest->last_sequence = input_varint(in);
    else if (field == REMOVED_TABLE || field == ADDED_TABLE)
        take_table(in, field == REMOVED_TABLE, edits);
    else if (field != NEXT_FILE_NUMBER)
        input_give_up(in);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_files(const struct table *a, const struct table *b)
{
    return a->level != b->level ? compare_numbers(a->level, b->level)
                                : compare_numbers(a->number, b->number);
}

static int compare_edits(const void *a, const void *b)
{
    const struct table_edit *first = a, *second = b;
    int order = compare_files(&first->table, &second->table);
    return order ? order : compare_numbers(first->order, second->order);
}

static int compare_places(const void *a, const void *b)
{
    const struct table *first = a, *second = b;
    return first->level != second->level ? compare_numbers(first->level, second->level)
                                         : slice_compare(first->first, second->first);
}

/* A table is there if its last edit adds it. */
static void keep_tables(struct manifest *manifest, table_edits *edits)
{
    list_sort(edits, compare_edits);
    list_each (edit, edits)
        if (!edit->is_removal && (edit + 1 == edits->items + edits->count ||
                                  compare_files(&edit->table, &edit[1].table)))
            *list_add(&manifest->tables) = edit->table;
    list_sort(&manifest->tables, compare_places);
}

static bool apply_edits(struct manifest *manifest, struct fault *err)
{
    table_edits edits = {0};
    bool is_sound = true, has_log = false;
    list_each (record, &manifest->records.list) {
        struct input in = input_of(*record);
        while (in.at != in.end) {
            uint64_t field = input_varint(&in);
            has_log |= field == LOG_NUMBER;
            take_field(manifest, &in, field, &edits);
        }
        is_sound &= !in.is_broken;
    }
    keep_tables(manifest, &edits);
    free(edits.items);
    if (!is_sound)
        return fail(err, FAULT_DAMAGED, "%s is damaged", manifest->path);
    return (has_log && !manifest->records.is_cut) ||
           fail(err, FAULT_DAMAGED, "%s is cut short", manifest->path);
}

static int64_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

bool manifest_read(struct manifest *manifest, const char *folder, struct fault *err)
{
    manifest->path = current_path(folder, err);
    if (!manifest->path)
        return false;
    manifest->file_size = size_of(manifest->path);
    return records_read(&manifest->records, manifest->path, err) && apply_edits(manifest, err);
}

void manifest_clear(struct manifest *manifest)
{
    free(manifest->path);
    records_clear(&manifest->records);
    free(manifest->tables.items);
}

bool manifest_is_current(const struct manifest *manifest, const char *folder)
{
    struct fault ignored;
    char *path = current_path(folder, &ignored);
    bool is_current = texts_equal_or_absent(path, manifest->path) &&
                      (!path || size_of(path) == manifest->file_size);
    free(path);
    return is_current;
}
