#include "core/source/sqlite/sqlite_source.h"

#include "core/source/foreign_db.h"

#define LONG_LOG_BYTES (8 * MIB)
#define IS_WHOLE "x = round(x) AND y = round(y)"

/* Rows are read by x and then y, which an index on (x, y) gives without sorting. Each patch stands
 * for all the area since the last, so that what the table lacks there goes. */
struct scan {
    const struct part *part;
    struct sink *sink;
    struct area chunks;
    int32_t x, y;  /* the first position that has not been read */
    struct db *db; /* NULL between most batches */
};

struct bad_row {
    int32_t x, y;
    int size;
    bool is_blob;
};

/* A batch holds the rows of one transaction. */
struct batch {
    struct patch patch;
    LIST(struct bad_row) bad_rows;
    int32_t last_x, last_y;
};

static bool is_table_source(struct db *db)
{
    return foreign_db_has_column(db, "chunks", "x") && foreign_db_has_column(db, "chunks", "y") &&
           foreign_db_has_column(db, "chunks", "colors");
}

/* SQLite would compare and sort coordinates of a text column as text. */
static bool has_text_coordinates(struct db *db)
{
    return db_run_plain(db,
                        "SELECT 1 FROM pragma_table_xinfo('chunks')"
                        " WHERE lower(name) IN ('x', 'y') AND type NOT LIKE '%INT%'"
                        " AND (type LIKE '%TEXT%' OR type LIKE '%CHAR%' OR type LIKE '%CLOB%')");
}

static void add_row(struct batch *batch, sqlite3_stmt *row)
{
    int32_t x = batch->last_x = sqlite3_column_int(row, 0);
    int32_t y = batch->last_y = sqlite3_column_int(row, 1);
    bool is_blob = sqlite3_column_type(row, 2) == SQLITE_BLOB;
    const void *colors = sqlite3_column_blob(row, 2);
    int size = sqlite3_column_bytes(row, 2);
    if (is_blob && (size == CHUNK_RGB555 || size == CHUNK_RGBA))
        chunk_unpack(patch_add(&batch->patch, x, y), size, colors);
    else
        *list_add(&batch->bad_rows) = (struct bad_row){x, y, size, is_blob};
}

static void skip_bad_rows(const struct scan *scan, struct batch *batch)
{
    list_each (row, &batch->bad_rows) {
        sink_warn(scan->sink,
                  "%s: chunk %d,%d is skipped: its colors are %d bytes%s, not a blob of %d or %d",
                  scan->part->path, row->x, row->y, row->size,
                  row->is_blob ? "" : " of another type", CHUNK_RGB555, CHUNK_RGBA);
        *list_add(&batch->patch.spared) = area_of_cell(row->x, row->y, CHUNK_SHIFT);
    }
}

static struct area chunk_span(int32_t west, int32_t south, int32_t east, int32_t north)
{
    return (struct area){west * CHUNK_SIDE, south * CHUNK_SIDE, east * CHUNK_SIDE,
                         north * CHUNK_SIDE};
}

/* The patch replaces the rest of one column, whole columns, and the start of another. */
static void advance(struct scan *scan, int32_t x, int32_t y, struct patch *patch)
{
    struct area all = scan->chunks;
    *list_add(&patch->replaced) =
        chunk_span(scan->x, scan->y, scan->x + 1, x == scan->x ? y : all.north);
    if (x > scan->x) {
        *list_add(&patch->replaced) = chunk_span(scan->x + 1, all.south, x, all.north);
        *list_add(&patch->replaced) = chunk_span(x, all.south, x + 1, y);
    }
    scan->x = x;
    scan->y = y;
}

/* A connection in WAL mode holds a lock until it closes, so each batch has one of its own. A long
 * log is the exception, since after a crash every new connection has to read all of it. */
static void release_connection(struct scan *scan)
{
    struct stat log;
    if (stat(sqlite3_filename_wal(sqlite3_db_filename(scan->db->sqlite, "main")), &log) == 0 &&
        (size_t)log.st_size > LONG_LOG_BYTES)
        return;
    db_close(scan->db);
    scan->db = NULL;
}

static bool read_batch(struct scan *scan, struct batch *batch, struct fault *err)
{
    struct area all = scan->chunks;
    struct db *db = scan->db = scan->db ? scan->db : foreign_db_open(scan->part->path, err);
    if (!db)
        return false;
    db_begin_read(db);
    do {
        batch->patch.chunks.count = batch->bad_rows.count = 0;
        sqlite3_stmt *rows = db_query(db,
                                      "SELECT x, y, colors FROM chunks"
                                      " WHERE (x, y) >= (?, ?) AND x < ? AND y >= ? AND y < ?"
                                      " AND " IS_WHOLE " ORDER BY x, y LIMIT ?",
                                      DB_INT(scan->x), DB_INT(scan->y), DB_INT(all.east),
                                      DB_INT(all.south), DB_INT(all.north), DB_INT(PATCH_CHUNKS));
        while (db_row(db, rows))
            add_row(batch, rows);
    } while (foreign_db_starts_over(db));
    bool ok = foreign_db_end(db, err);
    release_connection(scan);
    return ok;
}

static bool read_patch(struct scan *scan, struct fault *err)
{
    struct batch batch = {.patch.layer = scan->part->layer};
    bool ok = read_batch(scan, &batch, err);
    if (ok)
        skip_bad_rows(scan, &batch);
    free(batch.bad_rows.items);
    if (!ok) {
        patch_clear(&batch.patch);
        return false;
    }
    if (batch.patch.chunks.count + batch.bad_rows.count == PATCH_CHUNKS)
        advance(scan, batch.last_x, batch.last_y + 1, &batch.patch);
    else
        advance(scan, scan->chunks.east, scan->chunks.south, &batch.patch);
    return scan->sink->take(scan->sink, &batch.patch, err);
}

/* These rows lie in no area, so no patch comes across them. */
static bool report_stray_rows(const struct scan *scan, struct fault *err)
{
    int32_t first = scan->chunks.west, last = scan->chunks.east - 1;
    struct db *db = foreign_db_open(scan->part->path, err);
    if (!db)
        return false;
    db_begin_read(db);
    do {
        sqlite3_stmt *row =
            db_query(db,
                     "SELECT count(*), quote(x), quote(y) FROM chunks WHERE (" IS_WHOLE
                     " AND x BETWEEN ?1 AND ?2 AND y BETWEEN ?1 AND ?2) IS NOT 1",
                     DB_INT(first), DB_INT(last));
        if (db_row(db, row) && sqlite3_column_int64(row, 0))
            sink_warn(scan->sink,
                      "%s: %lld of its rows, such as the one at %.40s,%.40s, are skipped: x and y "
                      "must be "
                      "whole numbers from %d to %d",
                      scan->part->path, sqlite3_column_int64(row, 0), db_text(row, 1),
                      db_text(row, 2), first, last);
    } while (foreign_db_starts_over(db));
    bool ok = foreign_db_end(db, err);
    db_close(db);
    return ok;
}

static bool read_table(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err)
{
    (void)source;
    struct area chunks = area_cells(sink->area, CHUNK_SHIFT);
    struct scan scan = {part, sink, chunks, chunks.west, chunks.south, NULL};
    bool is_whole_table = area_contains(sink->area, AREA_EVERYWHERE);
    bool ok = !is_whole_table || report_stray_rows(&scan, err);
    while (ok && scan.x < chunks.east)
        ok = read_patch(&scan, err);
    db_close(scan.db);
    return ok;
}

static bool check_table(const char *path, struct fault *err)
{
    struct db *db = foreign_db_open(path, err);
    if (!db)
        return false;
    db_begin_read(db);
    do {
        if (foreign_db_has_column(db, "worlds", "content_key"))
            (void)db_fail(db, FAULT_INVALID,
                          "it is a chunkmap store, not a source; name it with --db");
        else if (!is_table_source(db))
            (void)db_fail(db, FAULT_INVALID, "it has no table chunks(x, y, colors)");
        else if (has_text_coordinates(db))
            (void)db_fail(db, FAULT_INVALID,
                          "its x or y is a column of text; declare both INTEGER");
    } while (foreign_db_starts_over(db));
    bool ok = foreign_db_end(db, err);
    db_close(db);
    return ok;
}

/* The stamp comes second, so that it includes a commit that the check had to wait for. */
static bool survey_table(const struct source *source, struct survey *survey, struct fault *err)
{
    survey->if_empty = "its table chunks has no sound row with a visible pixel yet";
    bool is_sound = check_table(source->path, err);
    struct part *part = foreign_db_survey(survey, "chunks", source->path, err);
    if (!part)
        return false;
    part->layer = source->layer;
    part->read = read_table;
    return is_sound;
}

const struct source_kind table_source = {
    .id = "sqlite-table",
    .title = "a SQLite table of chunks",
    .recognise = foreign_db_recognise,
    .survey = survey_table,
};
