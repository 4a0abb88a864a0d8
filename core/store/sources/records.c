#include "core/store/sources/records.h"

#include "core/store/columns.h"
#include "core/store/markers/markers.h"

#include <xxhash.h>
#include <zstd.h>

/* Far above what any file of a game holds. */
#define POSITIONS_BYTES_MAX (256 * MIB)

void tally_add(struct tally *tally, const struct chunk *chunk)
{
    uint64_t hash = XXH3_64bits(chunk, sizeof *chunk);
    *list_add(&tally->positions) =
        ((int64_t)chunk->y * 2 * CHUNK_LIMIT + chunk->x) * 256 + (uint8_t)hash;
    tally->digest += hash;
}

static int64_t place_of(int64_t position)
{
    return position >> 8;
}

static int compare_positions(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

void tally_sort(struct tally *tally)
{
    list_sort(&tally->positions, compare_positions);
}

size_t tally_count_places(struct tally *tally)
{
    tally_sort(tally);
    size_t count = 0;
    list_each (position, &tally->positions)
        count +=
            position == tally->positions.items || place_of(*position) != place_of(position[-1]);
    return count;
}

struct source_record source_record_find(struct db *db, int64_t world, const char *path,
                                        const char *layer)
{
    sqlite3_stmt *row = db_query(db,
                                 "SELECT world = ? AND layer = ? AS is_same, id, kind, is_paused"
                                 " FROM sources WHERE path = ? ORDER BY is_same DESC, id DESC",
                                 DB_INT(world), DB_TEXT(layer), DB_TEXT(path));
    if (!db_row(db, row))
        return (struct source_record){0};
    bool is_same = sqlite3_column_int(row, 0);
    return (struct source_record){is_same ? sqlite3_column_int64(row, 1) : 0,
                                  name_of(db_text(row, 2)),
                                  .is_paused = is_same && sqlite3_column_int(row, 3)};
}

struct source_record source_record_find_moved(struct db *db, int64_t world, const char *kind,
                                              const char *layer)
{
    sqlite3_stmt *row = db_query(db,
                                 "SELECT id, is_paused FROM sources WHERE world = ? AND kind = ? "
                                 "AND layer = ? ORDER BY id DESC",
                                 DB_INT(world), DB_TEXT(kind), DB_TEXT(layer));
    if (!db_row(db, row))
        return (struct source_record){0};
    return (struct source_record){sqlite3_column_int64(row, 0), name_of(kind),
                                  sqlite3_column_int(row, 1), true};
}

int64_t source_record_save(struct txn *txn, int64_t world, const char *path, const char *layer,
                           const struct source_record *record)
{
    return db_run(txn->db,
                  "INSERT INTO sources VALUES (nullif(?6, 0), ?1, ?2, ?3, ?4, ?5)"
                  " ON CONFLICT DO UPDATE SET path = ?2, kind = ?4, is_paused = ?5 RETURNING id",
                  DB_INT(world), DB_TEXT(path), DB_TEXT(layer), DB_TEXT(record->kind.text),
                  DB_INT(record->is_paused), DB_INT(record->id));
}

void sources_carry_on(struct txn *txn, int64_t world)
{
    db_run(txn->db,
           "UPDATE parts SET stamp = 0, given = 0, held = 0, positions = NULL"
           " WHERE source IN (SELECT id FROM sources WHERE world = ? AND is_paused)",
           DB_INT(world));
    db_run(txn->db, "UPDATE sources SET is_paused = 0 WHERE world = ? AND is_paused",
           DB_INT(world));
}

void sources_read_again(struct db *db, int64_t world)
{
    db_run(db,
           "UPDATE parts SET stamp = 0 WHERE source IN (SELECT id FROM sources WHERE world = ?)",
           DB_INT(world));
}

void parts_list(struct db *db, int64_t source, part_records *parts)
{
    sqlite3_stmt *row =
        db_query(db,
                 "SELECT id, name, stamp, layer, west, south, east, north, given, held, digest"
                 " FROM parts WHERE source = ? ORDER BY name",
                 DB_INT(source));
    while (db_row(db, row))
        *list_add(parts) = (struct part_record){.id = sqlite3_column_int64(row, 0),
                                                .name = text_copy(db_text(row, 1)),
                                                .stamp = sqlite3_column_int64(row, 2),
                                                .layer = name_of(db_text(row, 3)),
                                                .area = db_area(row, 4),
                                                .given = sqlite3_column_int64(row, 8),
                                                .held = sqlite3_column_int64(row, 9),
                                                .digest = sqlite3_column_int64(row, 10)};
}

static int compare_name_to_part(const void *name, const void *part)
{
    return strcmp(name, ((const struct part_record *)part)->name);
}

const struct part_record *parts_find(const part_records *parts, const char *name)
{
    if (!parts->count)
        return NULL;
    return bsearch(name, parts->items, parts->count, sizeof *parts->items, compare_name_to_part);
}

void parts_clear(part_records *parts)
{
    list_each (part, parts)
        free(part->name);
    free(parts->items);
    *parts = (part_records){0};
}

int64_t part_save(struct txn *txn, int64_t source, const struct part_record *part)
{
    return db_run(txn->db,
                  "INSERT INTO parts (source, name, stamp, layer, west, south, east, north)"
                  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE"
                  " SET (stamp, layer, west, south, east, north) = (?3, ?4, ?5, ?6, ?7, ?8)"
                  " RETURNING id",
                  DB_INT(source), DB_TEXT(part->name), DB_INT(part->stamp),
                  DB_TEXT(part->layer.text), DB_AREA(part->area));
}

void part_save_memo(struct txn *txn, int64_t part, const struct buffer *memo)
{
    db_run(txn->db, "UPDATE parts SET memo = ?1 WHERE id = ?2 AND memo IS NOT ?1",
           DB_BLOB(memo->bytes, memo->size), DB_INT(part));
}

void part_load_memo(struct db *db, int64_t part, struct buffer *memo)
{
    sqlite3_stmt *row =
        db_query(db, "SELECT memo FROM parts WHERE id = ? AND stamp != 0", DB_INT(part));
    if (!db_row(db, row))
        return;
    const void *bytes = sqlite3_column_blob(row, 0);
    buffer_append(memo, bytes, sqlite3_column_bytes(row, 0));
}

/* The caller frees the positions. */
static struct tally load_given(struct db *db, int64_t part)
{
    struct tally given = {0};
    sqlite3_stmt *row =
        db_query(db, "SELECT positions FROM parts WHERE id = ? AND given > 0", DB_INT(part));
    if (!db_row(db, row))
        return given;
    const void *packed = sqlite3_column_blob(row, 0);
    size_t packed_size = sqlite3_column_bytes(row, 0);
    size_t size = ZSTD_getFrameContentSize(packed, packed_size);
    uint64_t *steps = size <= POSITIONS_BYTES_MAX ? allocate(size) : NULL, position = 0;
    if (steps && ZSTD_decompress(steps, size, packed, packed_size) == size)
        for (size_t i = 0; i < size / sizeof *steps; i++)
            *list_add(&given.positions) = (int64_t)(position += steps[i]);
    else
        (void)db_fail(db, FAULT_DAMAGED, "the store's record of a source's file is damaged");
    free(steps);
    return given;
}

/* Merges two sorted tallies, with the colours of the second, into the steps from each position to
 * the next. Returns their count. */
static size_t unite(const struct tally *a, const struct tally *b, uint64_t *steps)
{
    size_t count = 0, i = 0, j = 0;
    uint64_t previous = 0;
    while (i < a->positions.count || j < b->positions.count) {
        int64_t first = i < a->positions.count ? a->positions.items[i] : INT64_MAX;
        int64_t second = j < b->positions.count ? b->positions.items[j] : INT64_MAX;
        uint64_t position = place_of(first) < place_of(second) ? first : second;
        i += place_of(first) <= place_of(second);
        j += place_of(second) <= place_of(first);
        steps[count++] = position - previous;
        previous = position;
    }
    return count;
}

void part_save_tally(struct txn *txn, int64_t part, const struct tally *tally)
{
    struct tally given = load_given(txn->db, part);
    size_t room = (given.positions.count + tally->positions.count) * sizeof(uint64_t);
    uint64_t *steps = allocate(room);
    size_t count = unite(&given, tally, steps), bound = ZSTD_compressBound(room);
    void *packed = allocate(bound);
    size_t size = ZSTD_compress(packed, bound, steps, count * sizeof *steps, 1);
    db_run(txn->db, "UPDATE parts SET given = ?, held = ?, digest = ?, positions = ? WHERE id = ?",
           DB_INT(count), DB_INT(tally->positions.count), DB_INT(tally->digest),
           DB_BLOB(must(ZSTD_isError(size) ? NULL : packed), size), DB_INT(part));
    free(packed);
    free(steps);
    free(given.positions.items);
}

void part_tally_given(struct db *db, int64_t part, struct tally *tally)
{
    struct tally given = load_given(db, part);
    list_each (position, &given.positions)
        *list_add(&tally->positions) = *position;
    free(given.positions.items);
}

struct overlap part_overlap(struct db *db, int64_t part, const struct tally *tally)
{
    struct tally given = load_given(db, part);
    struct overlap overlap = {0};
    size_t i = 0;
    list_each (position, &given.positions) {
        while (i < tally->positions.count &&
               place_of(tally->positions.items[i]) < place_of(*position))
            i++;
        int64_t match = i < tally->positions.count ? tally->positions.items[i] : INT64_MAX;
        overlap.held += place_of(match) == place_of(*position);
        overlap.alike += match == *position;
    }
    free(given.positions.items);
    return overlap;
}

void part_retire(struct txn *txn, const struct world *world, int64_t part, bool keeps_markers)
{
    db_run(txn->db, "UPDATE parts SET stamp = 0, held = 0 WHERE id = ?", DB_INT(part));
    if (keeps_markers)
        return;
    markers_replace_part(txn, world, part, &(marker_list){0});
    db_run(txn->db, "DELETE FROM parts WHERE id = ?", DB_INT(part));
}
