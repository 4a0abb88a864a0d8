#include "core/source/leveldb/snapshot.h"

#include "core/source/source.h"

#include <inttypes.h>
#include <sys/param.h>

#define SEQUENCE_MAX (UINT64_MAX >> 8)

enum {
    ATTEMPTS = 20
};

static bool parse_log_name(const char *name, uint64_t *number)
{
    char *ending;
    *number = strtoull(name, &ending, 10);
    return ending != name && text_equal(ending, ".log");
}

static int64_t stamp_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? file_stamp(&status) : 0;
}

static void note_stamp(struct snapshot *snapshot, const char *path)
{
    *list_add(&snapshot->changing) = (struct stamped_file){text_copy(path), stamp_of(path)};
}

static bool add_batch(struct snapshot *snapshot, struct slice batch)
{
    struct input in = input_of(batch);
    uint64_t sequence = input_number(&in, 8), count = input_number(&in, 4);
    if (sequence > SEQUENCE_MAX)
        return false;
    for (; count && !in.is_broken; count--) {
        uint64_t type = input_number(&in, 1);
        struct entry entry = {input_string(&in), .sequence = sequence++, .is_deletion = !type};
        if (type > 1)
            return false;
        if (!entry.is_deletion)
            entry.value = input_string(&in);
        *list_add(&snapshot->logged) = entry;
        snapshot->last_logged = MAX(snapshot->last_logged, entry.sequence);
    }
    return !in.is_broken && in.at == in.end;
}

static bool read_log(struct snapshot *snapshot, const char *name, uint64_t number,
                     struct fault *err)
{
    struct snapshot_log *log = list_add(&snapshot->logs);
    *log = (struct snapshot_log){.number = number};
    char *path = path_join(snapshot->folder, name);
    note_stamp(snapshot, path);
    bool ok = records_read(&log->records, path, err);
    list_each (batch, &log->records.list)
        ok = ok && (add_batch(snapshot, *batch) || fail(err, FAULT_DAMAGED, "%s is damaged", path));
    if (log->records.is_cut && !snapshot->doubt)
        snapshot->doubt = text_format("%s is cut short", path);
    free(path);
    return ok;
}

static int compare_entries(const void *a, const void *b)
{
    const struct entry *first = a, *second = b;
    int order = slice_compare(first->key, second->key);
    return order ? order
                 : (first->sequence < second->sequence) - (first->sequence > second->sequence);
}

static int compare_newest_first(const void *a, const void *b)
{
    return strverscmp(*(char *const *)b, *(char *const *)a);
}

/* The newest is read first: once it exists, the older ones have their final length. */
static bool read_logs(struct snapshot *snapshot, text_list *names, struct fault *err)
{
    const struct manifest *manifest = &snapshot->manifest;
    bool has_named_log = !manifest->log_number;
    list_sort(names, compare_newest_first);
    list_each (name, names) {
        uint64_t number;
        if (!parse_log_name(*name, &number) ||
            (number < manifest->log_number && number != manifest->previous_log_number))
            continue;
        has_named_log |= number == manifest->log_number;
        if (!read_log(snapshot, *name, number, err))
            return false;
    }
    if (!has_named_log && !snapshot->doubt)
        snapshot->doubt =
            text_format("%s/%06" PRIu64 ".log is missing", snapshot->folder, manifest->log_number);
    list_sort(&snapshot->logged, compare_entries);
    snapshot->sequence = snapshot->last_logged ? snapshot->last_logged : manifest->last_sequence;
    return true;
}

bool snapshot_check_tables(const struct snapshot *snapshot, struct fault *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < snapshot->manifest.tables.count; i++) {
        const struct table *table = &snapshot->manifest.tables.items[i];
        char *path = table_path(snapshot->folder, table);
        struct stat status;
        ok = stat(path, &status) != 0
                 ? fail_errno(err, "read", path)
                 : (uint64_t)status.st_size >= table->size ||
                       fail(err, FAULT_DAMAGED, "%s is cut short: it has %jd of %" PRIu64 " bytes",
                            path, (intmax_t)status.st_size, table->size);
        free(path);
    }
    return ok;
}

/* The folder is listed after the manifest is read, so that it has every log that this names. */
static bool read_files(struct snapshot *snapshot, struct fault *err)
{
    text_list names = {0};
    char *current = path_join(snapshot->folder, "CURRENT");
    note_stamp(snapshot, snapshot->folder);
    note_stamp(snapshot, current);
    free(current);
    if (!manifest_read(&snapshot->manifest, snapshot->folder, err))
        return false;
    note_stamp(snapshot, snapshot->manifest.path);
    bool ok = folder_list(snapshot->folder, &names, err) && read_logs(snapshot, &names, err) &&
              snapshot_check_tables(snapshot, err);
    text_list_clear(&names);
    return ok;
}

/* Whatever was read, or failed to be, means nothing if the manifest changed meanwhile: a log may
 * have become a table that the old manifest does not list. */
struct snapshot *snapshot_new(const char *folder, struct fault *err)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct snapshot *snapshot = NEW(struct snapshot);
        snapshot->references = 1;
        snapshot->folder = text_copy(folder);
        bool ok = read_files(snapshot, err);
        bool is_steady = manifest_is_current(&snapshot->manifest, folder);
        if (ok && is_steady)
            return snapshot;
        snapshot_release(snapshot);
        if (is_steady)
            return NULL;
    }
    fault_set(err, FAULT_BUSY, "%s keeps changing while it is read", folder);
    return NULL;
}

struct snapshot *snapshot_keep(struct snapshot *snapshot)
{
    snapshot->references++;
    return snapshot;
}

void snapshot_release(struct snapshot *snapshot)
{
    if (!snapshot || --snapshot->references)
        return;
    list_each (log, &snapshot->logs)
        records_clear(&log->records);
    list_each (file, &snapshot->changing)
        free(file->path);
    free(snapshot->changing.items);
    free(snapshot->logs.items);
    free(snapshot->logged.items);
    manifest_clear(&snapshot->manifest);
    free(snapshot->doubt);
    free(snapshot->folder);
    free(snapshot);
}

bool snapshot_is_current(const struct snapshot *snapshot)
{
    list_each (file, &snapshot->changing)
        if (stamp_of(file->path) != file->stamp)
            return false;
    return true;
}
