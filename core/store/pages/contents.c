#include "core/store/pages/contents.h"

#include "core/store/geometry/codec.h"

enum {
    SLOTS = 1 << 22,
    OPEN_SLOTS = 8,
    BUCKET_SLOTS = 64,
    PAST_ROW_BYTES = 40,
};

_Static_assert(PAGE_PATH_BITS == 41, "CONTENT_OF_ROW must mask the path");

#define WITH_GEOMETRY "contents LEFT JOIN geometry USING (id)"
#define SIZE_OF_ROW "length(data) + coalesce(length(heights), 0) + coalesce(length(shell), 0)"

void content_encode(struct page_codec *codec, page_key key, const pixel pixels[PAGE_PIXELS],
                    const struct page_geometry *geometry, struct content *out)
{
    page_encode(codec, key, pixels, &out->colors);
    geometry_encode(page_codec_geometry(codec), key, geometry, &out->heights, &out->shell);
}

void content_clear(struct content *content)
{
    buffer_clear(&content->colors);
    buffer_clear(&content->heights);
    buffer_clear(&content->shell);
}

/* Damaged colours may have no bytes, and must bind as a blob all the same. */
static struct db_value colors_value(const struct content *content)
{
    return DB_BLOB(content->colors.size ? (const void *)content->colors.bytes : "",
                   content->colors.size);
}

static struct db_value part_value(const struct buffer *part)
{
    return part->size ? DB_BLOB(part->bytes, part->size) : DB_NULL;
}

/* Gives the slot of equal bytes among `count` slots, or else a free one, or else -1.
 * Without equal bytes, it also tells whether any later slot of the place is taken. */
static struct content_search search_slots(struct db *db, page_key key, int32_t first, int count,
                                          const struct content *encoded, bool *has_later)
{
    int64_t id = content_id(key, first);
    sqlite3_stmt *rows = db_query(
        db,
        "SELECT id - ?1, CASE WHEN data = ?3 THEN"
        " (SELECT heights, shell FROM geometry WHERE geometry.id = contents.id) IS (?4, ?5) END"
        " FROM contents WHERE id BETWEEN ?1 AND ?2",
        DB_INT(id), DB_INT(content_id(key, SLOTS - 1)), colors_value(encoded),
        part_value(&encoded->heights), part_value(&encoded->shell));
    uint64_t vacant = UINT64_MAX >> (64 - count);
    *has_later = false;
    while (db_row(db, rows) && !(*has_later = sqlite3_column_int(rows, 0) >= count)) {
        if (sqlite3_column_int(rows, 1))
            return (struct content_search){first + sqlite3_column_int(rows, 0), true};
        vacant &= ~((uint64_t)1 << sqlite3_column_int(rows, 0));
    }
    return (struct content_search){.slot = vacant ? first + __builtin_ctzll(vacant) : -1};
}

static struct content_search search_by_hash(struct db *db, page_key key,
                                            const struct content *encoded)
{
    uint32_t hash = page_checksum(encoded->colors.bytes, encoded->colors.size) ^
                    page_checksum(encoded->heights.bytes, encoded->heights.size) ^
                    page_checksum(encoded->shell.bytes, encoded->shell.size);
    for (uint32_t tried = 0; tried < SLOTS; tried += BUCKET_SLOTS) {
        int32_t bucket = (int32_t)((hash + tried) & (SLOTS - BUCKET_SLOTS));
        if (bucket < OPEN_SLOTS)
            continue;
        bool ignored;
        struct content_search found =
            search_slots(db, key, bucket, BUCKET_SLOTS, encoded, &ignored);
        if (found.slot >= 0)
            return found;
    }
    (void)db_fail(db, FAULT_PAST_LIMIT, "the limit is %d versions of one page", SLOTS);
    return (struct content_search){0};
}

struct content_search content_search(struct db *db, page_key key, const struct content *encoded)
{
    bool has_hashed;
    struct content_search open = search_slots(db, key, 0, OPEN_SLOTS, encoded, &has_hashed);
    if (open.is_there || (open.slot >= 0 && !has_hashed))
        return open;
    struct content_search hashed = search_by_hash(db, key, encoded);
    return hashed.is_there || open.slot < 0 ? hashed : open;
}

static void delete_geometry(struct db *db, int64_t id)
{
    db_run(db, "DELETE FROM geometry WHERE id = ?", DB_INT(id));
}

static void write_parts(struct db *db, int64_t id, const struct content *encoded)
{
    db_run(db, "INSERT INTO contents VALUES (?1, ?2) ON CONFLICT DO UPDATE SET data = ?2",
           DB_INT(id), colors_value(encoded));
    if (encoded->heights.size)
        db_run(db,
               "INSERT INTO geometry VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET heights = ?2, "
               "shell = ?3",
               DB_INT(id), part_value(&encoded->heights), part_value(&encoded->shell));
}

void content_write(struct db *db, int64_t id, const struct content *encoded)
{
    write_parts(db, id, encoded);
    if (!encoded->heights.size)
        delete_geometry(db, id);
}

void content_add(struct db *db, page_key key, struct content_search found,
                 const struct content *encoded)
{
    if (found.is_there)
        content_count(db, content_id(key, found.slot), (struct content_counts){.present = 1});
    else
        write_parts(db, content_id(key, found.slot), encoded);
}

int32_t content_copy_by_hash(struct db *db, page_key key, int32_t slot)
{
    sqlite3_stmt *row =
        db_query(db, "SELECT data, heights, shell FROM " WITH_GEOMETRY " WHERE id = ?",
                 DB_INT(content_id(key, slot)));
    struct content copy = {0};
    struct buffer *parts[] = {&copy.colors, &copy.heights, &copy.shell};
    for (int i = 0, count = db_row(db, row) ? COUNT(parts) : 0; i < count; i++) {
        const void *bytes = sqlite3_column_blob(row, i);
        buffer_append(parts[i], bytes, sqlite3_column_bytes(row, i));
    }
    struct content_search found = search_by_hash(db, key, &copy);
    content_add(db, key, found, &copy);
    content_clear(&copy);
    return found.slot;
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

bool content_is_rewritable(struct db *db, page_key key, int32_t slot)
{
    return slot < OPEN_SLOTS && is_usual(load_counts(db, content_id(key, slot)));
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
    if (is_named)
        return;
    db_run(db, "DELETE FROM contents WHERE id = ?", DB_INT(id));
    delete_geometry(db, id);
}

void content_count(struct db *db, int64_t id, struct content_counts change)
{
    struct content_counts before = load_counts(db, id);
    struct content_counts after = {before.present + change.present, before.past + change.past};
    int64_t growth = change.past * PAST_ROW_BYTES;
    if (is_only_past(after) != is_only_past(before))
        growth +=
            (is_only_past(after) ? 1 : -1) *
            db_run(db, "SELECT " SIZE_OF_ROW " FROM " WITH_GEOMETRY " WHERE id = ?", DB_INT(id));
    if (growth)
        db_run(db, "UPDATE history_size SET bytes = bytes + ?", DB_INT(growth));
    save_counts(db, id, before, after);
}

uint32_t content_checksum(struct db *db, int64_t id)
{
    sqlite3_stmt *row =
        db_query(db, "SELECT data, heights, shell FROM " WITH_GEOMETRY " WHERE id = ?", DB_INT(id));
    uint32_t sum = 0;
    for (int i = 0, count = db_row(db, row) ? sqlite3_column_count(row) : 0; i < count; i++) {
        const void *bytes = sqlite3_column_blob(row, i);
        sum ^= page_checksum(bytes, sqlite3_column_bytes(row, i));
    }
    return sum;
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
        " UNION ALL SELECT id, 0, 0, " SIZE_OF_ROW " FROM " WITH_GEOMETRY
        " UNION ALL SELECT id, 0, 0, NULL FROM geometry"
        " UNION ALL SELECT id, 0, 0, NULL FROM content_counts) GROUP BY id",
        NULL);
    struct content_errors errors = {0};
    LIST(struct correction) corrections = {0};
    int64_t size =
        db_run_plain(db, "SELECT sum(160 + length(json)) FROM past_markers") +
        db_run_plain(db,
                     "SELECT sum(48 + length(CAST(coalesce(title, '') AS BLOB))) FROM past_layers");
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
    /* A lost content becomes a damaged one, so that no other takes the slot that its names have. */
    if (repairs)
        db_run_plain(db, "INSERT OR IGNORE INTO contents SELECT " CONTENT_OF_ROW ", x'' FROM pages"
                         " UNION SELECT " CONTENT_OF_ROW ", x'' FROM past_pages");
    errors.has_wrong_size = size != history_size(db);
    if (repairs && errors.has_wrong_size)
        db_run(db, "UPDATE history_size SET bytes = ?", DB_INT(size));
    return errors;
}
