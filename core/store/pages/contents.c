#include "core/store/pages/contents.h"

#include <string.h>

enum {
    SLOTS = 1 << 22,
    BUCKET_SLOTS = 64,
    PAST_ROW_BYTES = 40,
};

_Static_assert(PAGE_PATH_BITS == 41, "CONTENT_OF_ROW must mask the path");

/* Looks through the bucket of the wanted slot for equal bytes. Gives their slot, or else the wanted
 * or another free one, or else -1. So a page seldom gets the name that an earlier one had. */
static int32_t search_bucket(struct db *db, page_key key, int32_t wanted,
                             const struct buffer *encoded, bool *is_there)
{
    int32_t bucket = wanted & -BUCKET_SLOTS;
    int64_t first = content_id(key, bucket);
    sqlite3_stmt *rows = db_query(
        db, "SELECT id - ?1, data = ?3 FROM contents WHERE id BETWEEN ?1 AND ?2", DB_INT(first),
        DB_INT(first + (BUCKET_SLOTS - 1)), DB_BLOB(encoded->bytes, encoded->size));
    uint64_t taken = 0;
    while (db_row(db, rows)) {
        *is_there = sqlite3_column_int(rows, 1);
        if (*is_there)
            return bucket + sqlite3_column_int(rows, 0);
        taken |= (uint64_t)1 << sqlite3_column_int(rows, 0);
    }
    if (!(taken >> (wanted - bucket) & 1))
        return wanted;
    return ~taken ? bucket + __builtin_ctzll(~taken) : -1;
}

int32_t content_add(struct db *db, page_key key, const struct buffer *encoded)
{
    uint32_t hash = 0; /* A page starts with its checksum. */
    if (encoded->size >= sizeof hash)
        memcpy(&hash, encoded->bytes, sizeof hash);
    bool is_there = false;
    int32_t slot = -1;
    for (uint32_t tried = 0; slot < 0 && tried < SLOTS; tried += BUCKET_SLOTS)
        slot = search_bucket(db, key, (int32_t)((hash + tried) & (SLOTS - 1)), encoded, &is_there);
    if (slot < 0)
        return db_fail(db, FAULT_PAST_LIMIT, "the limit is %d versions of one page", SLOTS);
    if (is_there)
        content_count(db, content_id(key, slot), (struct content_counts){.present = 1});
    else
        db_run(db, "INSERT INTO contents VALUES (?, ?)", DB_INT(content_id(key, slot)),
               DB_BLOB(encoded->bytes, encoded->size));
    return slot;
}

static bool is_usual(struct content_counts counts)
{
    return counts.present == 1 && !counts.past;
}

static bool is_only_past(struct content_counts counts)
{
    return !counts.present && counts.past;
}

static struct content_counts load_counts(struct db *db, int64_t id)
{
    sqlite3_stmt *row =
        db_query(db, "SELECT present, past FROM content_counts WHERE id = ?", DB_INT(id));
    if (!db_row(db, row))
        return (struct content_counts){.present = 1};
    return (struct content_counts){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
}

static void save_counts(struct db *db, int64_t id, struct content_counts before,
                        struct content_counts counts)
{
    bool is_named = counts.present || counts.past;
    if (is_named && !is_usual(counts))
        db_run(db, "REPLACE INTO content_counts VALUES (?, ?, ?)", DB_INT(id),
               DB_INT(counts.present), DB_INT(counts.past));
    else if (!is_usual(before))
        db_run(db, "DELETE FROM content_counts WHERE id = ?", DB_INT(id));
    if (!is_named)
        db_run(db, "DELETE FROM contents WHERE id = ?", DB_INT(id));
}

void content_count(struct db *db, int64_t id, struct content_counts change)
{
    struct content_counts before = load_counts(db, id);
    struct content_counts after = {before.present + change.present, before.past + change.past};
    int64_t growth = change.past * PAST_ROW_BYTES;
    if (is_only_past(after) != is_only_past(before))
        growth += (is_only_past(after) ? 1 : -1) *
                  db_run(db, "SELECT length(data) FROM contents WHERE id = ?", DB_INT(id));
    if (growth)
        db_run(db, "UPDATE history_size SET bytes = bytes + ?", DB_INT(growth));
    save_counts(db, id, before, after);
}

const void *content_find(struct db *db, int64_t id, size_t *size)
{
    sqlite3_stmt *row = db_query(db, "SELECT data FROM contents WHERE id = ?", DB_INT(id));
    if (!db_row(db, row))
        return NULL;
    const void *bytes = sqlite3_column_blob(row, 0);
    *size = sqlite3_column_bytes(row, 0);
    return bytes;
}

int64_t history_size(struct db *db)
{
    return db_run_plain(db, "SELECT bytes FROM history_size");
}

struct correction {
    int64_t id;
    struct content_counts stored, right;
};

struct content_errors contents_check(struct db *db, bool repairs)
{
    sqlite3_stmt *rows = db_prepare(
        db,
        "SELECT id, sum(present), sum(past), max(size) FROM ("
        " SELECT " CONTENT_OF_ROW " AS id, 1 AS present, 0 AS past, NULL AS size FROM pages"
        " UNION ALL SELECT " CONTENT_OF_ROW ", 0, 1, NULL FROM past_pages"
        " UNION ALL SELECT id, 0, 0, length(data) FROM contents"
        " UNION ALL SELECT id, 0, 0, NULL FROM content_counts) GROUP BY id",
        NULL);
    struct content_errors errors = {0};
    LIST(struct correction) corrections = {0};
    int64_t size = db_run_plain(db, "SELECT sum(160 + length(json)) FROM past_markers");
    while (db_row(db, rows)) {
        int64_t id = sqlite3_column_int64(rows, 0);
        struct content_counts stored = load_counts(db, id), right = {sqlite3_column_int64(rows, 1),
                                                                     sqlite3_column_int64(rows, 2)};
        size +=
            right.past * PAST_ROW_BYTES + (is_only_past(right) ? sqlite3_column_int64(rows, 3) : 0);
        bool is_named = right.present || right.past;
        if (is_named && stored.present == right.present && stored.past == right.past)
            continue;
        (*(is_named ? &errors.miscounted : &errors.unnamed))++;
        if (repairs)
            *list_add(&corrections) = (struct correction){id, stored, right};
    }
    list_each (correction, &corrections)
        save_counts(db, correction->id, correction->stored, correction->right);
    free(corrections.items);
    errors.has_wrong_size = size != history_size(db);
    if (repairs && errors.has_wrong_size)
        db_run(db, "UPDATE history_size SET bytes = ?", DB_INT(size));
    return errors;
}
