#include "core/source/luanti/map_db.h"

#include "core/source/foreign_db.h"

#include <sys/param.h>

/* A key is the three coordinates in the order of the index, as the old schema's `pos` has them:
 * twelve bits each, once KEY_BIAS is added. */
#define KEY_BIAS INT64_C(0x800800800)
#define XYZ_KEY "(x * 4096 + z) * 4096 + y"

enum {
    FIELD_BITS = 12,
    LINE_KEYS = BLOCK_SPAN * BLOCK_SPAN,
    ENTRIES_AT_ONCE = 1024,
    SAVES_AT_ONCE = 256,
    RECOGNISE_PATIENCE_MS = 250,
};

/* A position is bound as ?1, its key, and as ?2 to ?4, its fields. */
struct queries {
    const char *saves, *first_key, *line, *line_without_rowids, *data;
};

#define POS_LINE " FROM blocks WHERE pos BETWEEN ?1 AND ?5 ORDER BY pos"
#define XYZ_LINE                                                                                   \
    " FROM blocks WHERE x = ?2 AND (z, y) >= (?3, ?4) AND z < 2048 AND y BETWEEN -2048 AND 2047"   \
    " ORDER BY z, y"

static const struct queries pos_queries = {
    "SELECT pos, rowid FROM blocks WHERE rowid <= ? ORDER BY rowid DESC",
    "SELECT pos FROM blocks WHERE pos >= ?1 ORDER BY pos",
    "SELECT pos, rowid" POS_LINE,
    "SELECT pos, 0" POS_LINE,
    "SELECT data FROM blocks WHERE pos = ?1",
};

static const struct queries xyz_queries = {
    "SELECT " XYZ_KEY ", rowid FROM blocks WHERE rowid <= ? ORDER BY rowid DESC",
    "SELECT x * 4096 * 4096 FROM blocks WHERE x >= ?2 ORDER BY x",
    "SELECT " XYZ_KEY ", rowid" XYZ_LINE,
    "SELECT " XYZ_KEY ", 0" XYZ_LINE,
    "SELECT data FROM blocks WHERE x = ?2 AND z = ?3 AND y = ?4",
};

struct map_db {
    struct db *db;
    const char *path;
    struct map_form form;
    const struct queries *queries;
};

static bool has_blocks(struct db *db)
{
    return foreign_db_has_column(db, "blocks", "data") &&
           (foreign_db_has_column(db, "blocks", "pos") || foreign_db_has_column(db, "blocks", "z"));
}

bool map_db_recognise(const char *path)
{
    struct fault ignored;
    struct db *db = foreign_db_recognise(path) ? foreign_db_open(path, &ignored) : NULL;
    if (!db)
        return false;
    sqlite3_busy_timeout(db->sqlite, RECOGNISE_PATIENCE_MS);
    bool is_ours;
    db_begin_read(db);
    do
        is_ours = has_blocks(db) && !foreign_db_has_column(db, "chunks", "colors");
    while (foreign_db_starts_over(db));
    db_end(db, &ignored);
    db_close(db);
    return is_ours;
}

static bool is_keyed_by(struct db *db, const char *columns)
{
    return db_run(db,
                  "SELECT group_concat(lower(name)) = ? FROM"
                  " (SELECT name FROM pragma_table_info('blocks') WHERE pk ORDER BY pk)",
                  DB_TEXT(columns));
}

static void find_form(struct db *db, struct map_form *form)
{
    form->has_xyz = is_keyed_by(db, "x,z,y");
    if (!has_blocks(db) || !(form->has_xyz || is_keyed_by(db, "pos")))
        (void)db_fail(db, FAULT_INVALID,
                      "it has no table of blocks whose primary key is (pos) or (x, z, y)");
    form->numbers_saves = db_run_plain(db, "SELECT 1 FROM pragma_index_list('blocks') AS list,"
                                           " pragma_index_xinfo(list.name)"
                                           " WHERE origin = 'pk' AND cid = -1");
    form->has_log = db_run_plain(db, "SELECT journal_mode = 'wal' FROM pragma_journal_mode");
}

struct map_db *map_db_open(const char *path, struct fault *err)
{
    struct db *db = foreign_db_open(path, err);
    if (!db)
        return NULL;
    struct map_db *map = NEW(struct map_db);
    *map = (struct map_db){.db = db, .path = path};
    db_begin_read(map->db);
    do
        find_form(db, &map->form);
    while (foreign_db_starts_over(db));
    map->queries = map->form.has_xyz ? &xyz_queries : &pos_queries;
    if (foreign_db_end(map->db, err))
        return map;
    map_db_close(map);
    return NULL;
}

void map_db_close(struct map_db *map)
{
    if (map)
        db_close(map->db);
    free(map);
}

struct map_form map_db_form(const struct map_db *map)
{
    return map->form;
}

/* The game's z grows north, but lines and steps count from the north. */
static int flip(int place)
{
    return BLOCK_SPAN - 1 - place;
}

struct area columns_area(struct map_form form, struct column_id first, struct column_id last)
{
    int west = form.has_xyz ? first.line : first.step, east = form.has_xyz ? last.line : last.step;
    int north = form.has_xyz ? first.step : first.line,
        south = form.has_xyz ? last.step : last.line;
    return area_unite(area_of_cell(west - BLOCK_LIMIT, flip(south) - BLOCK_LIMIT, CHUNK_SHIFT),
                      area_of_cell(east - BLOCK_LIMIT, flip(north) - BLOCK_LIMIT, CHUNK_SHIFT));
}

static int64_t first_key_of(const struct map_db *map, int line)
{
    return (int64_t)(map->form.has_xyz ? line : flip(line)) * LINE_KEYS - KEY_BIAS;
}

static int64_t key_of(const struct map_db *map, struct column_id column, int y)
{
    int level = y + BLOCK_LIMIT;
    int within = map->form.has_xyz ? flip(column.step) * BLOCK_SPAN + level
                                   : level * BLOCK_SPAN + column.step;
    return first_key_of(map, column.line) + within;
}

/* Fields are numbered from 0, starting at the key's low end. */
static int field_of(int64_t key, int field)
{
    return (int)(((uint64_t)key + KEY_BIAS) >> field * FIELD_BITS & (BLOCK_SPAN - 1));
}

static struct block_entry entry_of(const struct map_db *map, sqlite3_stmt *row)
{
    int64_t key = sqlite3_column_int64(row, 0), rowid = sqlite3_column_int64(row, 1);
    int first = field_of(key, 2), second = field_of(key, 1), third = field_of(key, 0);
    return map->form.has_xyz
               ? (struct block_entry){{first, flip(second)}, third - BLOCK_LIMIT, rowid}
               : (struct block_entry){{flip(first), third}, second - BLOCK_LIMIT, rowid};
}

/* ?5 is the last key of the same line. */
static sqlite3_stmt *query_at(struct map_db *map, const char *sql, int64_t key)
{
    return db_query(map->db, sql, DB_INT(key), DB_INT(field_of(key, 2) - BLOCK_LIMIT),
                    DB_INT(field_of(key, 1) - BLOCK_LIMIT), DB_INT(field_of(key, 0) - BLOCK_LIMIT),
                    DB_INT(((key + KEY_BIAS) | (LINE_KEYS - 1)) - KEY_BIAS));
}

bool map_db_stamp(struct map_db *map, int64_t *stamp, int64_t *newest, struct fault *err)
{
    struct survey file = {0};
    db_begin_read(map->db);
    do
        *newest = db_run_plain(map->db, map->form.numbers_saves ? "SELECT max(rowid) FROM blocks"
                                                                : "SELECT 0 FROM blocks LIMIT 1");
    while (foreign_db_starts_over(map->db));
    const struct part *part = foreign_db_survey(&file, "", map->path, err);
    *stamp = part ? part->stamp : 0;
    bool ok = foreign_db_end(map->db, err) && part;
    survey_clear(&file);
    return ok;
}

bool map_db_list_saves(struct map_db *map, int64_t rowid, block_entries *entries, struct fault *err)
{
    db_begin_read(map->db);
    do {
        entries->count = 0;
        sqlite3_stmt *rows = db_query(map->db, map->queries->saves, DB_INT(rowid));
        while (entries->count < SAVES_AT_ONCE && db_row(map->db, rows))
            *list_add(entries) = entry_of(map, rows);
    } while (foreign_db_starts_over(map->db));
    return foreign_db_end(map->db, err);
}

bool map_db_has_lines(struct map_db *map, int first, int last, bool *has, struct fault *err)
{
    int64_t one = first_key_of(map, first), other = first_key_of(map, last);
    db_begin_read(map->db);
    do {
        sqlite3_stmt *row = query_at(map, map->queries->first_key, MIN(one, other));
        *has = db_row(map->db, row) && sqlite3_column_int64(row, 0) < MAX(one, other) + LINE_KEYS;
    } while (foreign_db_starts_over(map->db));
    return foreign_db_end(map->db, err);
}

/* Returns the progress after these entries. */
static int list_entries(struct map_db *map, int line, int progress, block_entries *entries)
{
    int64_t start = first_key_of(map, line), next = start + progress;
    entries->count = 0;
    sqlite3_stmt *rows = query_at(
        map, map->form.numbers_saves ? map->queries->line : map->queries->line_without_rowids,
        next);
    while (entries->count < ENTRIES_AT_ONCE && db_row(map->db, rows)) {
        int64_t key = sqlite3_column_int64(rows, 0);
        if (key < next || key >= start + LINE_KEYS) {
            (void)db_fail(map->db, FAULT_DAMAGED, "the positions of its blocks are out of order");
            break;
        }
        *list_add(entries) = entry_of(map, rows);
        next = key + 1;
    }
    bool has_more = entries->count == ENTRIES_AT_ONCE && next < start + LINE_KEYS;
    return has_more ? (int)(next - start) : -1;
}

bool map_db_list_line(struct map_db *map, int line, int *progress, block_entries *entries,
                      struct fault *err)
{
    int before = *progress;
    db_begin_read(map->db);
    do
        *progress = list_entries(map, line, before, entries);
    while (foreign_db_starts_over(map->db));
    return foreign_db_end(map->db, err);
}

static void copy_blocks(struct map_db *map, struct column_id column, const int *ys, int count,
                        struct block_copies *copies)
{
    copies->count = 0;
    for (int i = 0; i < count; i++) {
        sqlite3_stmt *row = query_at(map, map->queries->data, key_of(map, column, ys[i]));
        if (!db_row(map->db, row))
            continue;
        struct buffer *copy = &copies->data[copies->count];
        const void *data = sqlite3_column_blob(row, 0);
        copy->size = 0;
        if (data)
            buffer_append(copy, data, sqlite3_column_bytes(row, 0));
        copies->ys[copies->count++] = ys[i];
    }
}

bool map_db_copy(struct map_db *map, struct column_id column, struct block_copies *copies,
                 struct fault *err)
{
    const struct block_copies wanted = *copies;
    db_begin_read(map->db);
    do
        copy_blocks(map, column, wanted.ys, wanted.count, copies);
    while (foreign_db_starts_over(map->db));
    return foreign_db_end(map->db, err);
}
