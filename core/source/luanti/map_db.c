#include "core/source/luanti/map_db.h"

#include "core/source/foreign_db.h"

#include <pthread.h>
#include <sys/param.h>

#define SHARED_HOLD_MAX (MILLISECOND / 2)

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

/* All connections of a process share one lock on the file, and one that joins it does not see that
 * the game is waiting. Short transactions that overlap would never let go, so after a moment no
 * more may join. */
static struct {
    pthread_mutex_t lock; /* guards everything below */
    pthread_cond_t released;
    int readers;
    micros since;
} hold = {.lock = PTHREAD_MUTEX_INITIALIZER, .released = PTHREAD_COND_INITIALIZER};

static void begin(struct map_db *map)
{
    pthread_mutex_lock(&hold.lock);
    while (hold.readers && clock_now() - hold.since > SHARED_HOLD_MAX)
        pthread_cond_wait(&hold.released, &hold.lock);
    if (hold.readers++ == 0)
        hold.since = clock_now();
    pthread_mutex_unlock(&hold.lock);
    db_begin_read(map->db);
}

static bool end(struct map_db *map, struct fault *err)
{
    bool ok = db_end(map->db, err);
    pthread_mutex_lock(&hold.lock);
    if (--hold.readers == 0)
        pthread_cond_broadcast(&hold.released);
    pthread_mutex_unlock(&hold.lock);
    return ok || fail_at(err, "cannot read %s", map->path);
}

static bool has_blocks(struct db *db)
{
    return foreign_db_has_column(db, "blocks", "data") &&
           (foreign_db_has_column(db, "blocks", "pos") || foreign_db_has_column(db, "blocks", "z"));
}

bool map_db_recognise(const char *path)
{
    struct fault ignored;
    struct map_db map = {.path = path};
    if (!foreign_db_recognise(path) || !(map.db = foreign_db_open(path, &ignored)))
        return false;
    sqlite3_busy_timeout(map.db->sqlite, RECOGNISE_PATIENCE_MS);
    begin(&map);
    bool is_ours = has_blocks(map.db) && !foreign_db_has_column(map.db, "chunks", "colors");
    end(&map, &ignored);
    db_close(map.db);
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
    begin(map);
    find_form(db, &map->form);
    map->queries = map->form.has_xyz ? &xyz_queries : &pos_queries;
    if (end(map, err))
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

/* The game's z grows north, and we count from there. */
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

/* Counted from 0, and from the last field. */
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
    begin(map);
    *newest = db_run_plain(map->db, map->form.numbers_saves ? "SELECT max(rowid) FROM blocks"
                                                            : "SELECT 0 FROM blocks LIMIT 1");
    const struct part *part = foreign_db_survey(&file, "", map->path, err);
    *stamp = part ? part->stamp : 0;
    bool ok = end(map, err) && part;
    survey_clear(&file);
    return ok;
}

bool map_db_list_saves(struct map_db *map, int64_t rowid, block_entries *entries, struct fault *err)
{
    entries->count = 0;
    begin(map);
    sqlite3_stmt *rows = db_query(map->db, map->queries->saves, DB_INT(rowid));
    while (entries->count < SAVES_AT_ONCE && db_row(map->db, rows))
        *list_add(entries) = entry_of(map, rows);
    return end(map, err);
}

bool map_db_has_lines(struct map_db *map, int first, int last, bool *has, struct fault *err)
{
    int64_t one = first_key_of(map, first), other = first_key_of(map, last);
    begin(map);
    sqlite3_stmt *row = query_at(map, map->queries->first_key, MIN(one, other));
    *has = db_row(map->db, row) && sqlite3_column_int64(row, 0) < MAX(one, other) + LINE_KEYS;
    return end(map, err);
}

bool map_db_list_line(struct map_db *map, int line, int *progress, block_entries *entries,
                      struct fault *err)
{
    int64_t start = first_key_of(map, line), next = start + *progress;
    entries->count = 0;
    begin(map);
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
    *progress = has_more ? (int)(next - start) : -1;
    return end(map, err);
}

bool map_db_copy(struct map_db *map, struct column_id column, struct block_copies *copies,
                 struct fault *err)
{
    int wanted = copies->count;
    copies->count = 0;
    begin(map);
    for (int i = 0; i < wanted; i++) {
        sqlite3_stmt *row = query_at(map, map->queries->data, key_of(map, column, copies->ys[i]));
        if (!db_row(map->db, row))
            continue;
        struct buffer *copy = &copies->data[copies->count];
        const void *data = sqlite3_column_blob(row, 0);
        copy->size = 0;
        if (data)
            buffer_append(copy, data, sqlite3_column_bytes(row, 0));
        copies->ys[copies->count++] = copies->ys[i];
    }
    return end(map, err);
}
