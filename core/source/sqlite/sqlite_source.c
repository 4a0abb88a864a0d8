#include "core/source/sqlite/sqlite_source.h"

#include "core/source/foreign_db.h"

#include <inttypes.h>

#define IS_WHOLE "x = round(x) AND y = round(y)"

/* Rows are read by x and then y, which an index on (x, y) gives without sorting. Each patch stands
 * for all the area since the last, so that what the table lacks there goes. */
struct scan {
    struct db *db;
    const struct part *part;
    struct sink *sink;
    struct area chunks;
    int32_t x, y; /* the first position that has not been read */
};

static bool is_table_source(struct db *db)
{
    return foreign_db_has_column(db, "chunks", "x") && foreign_db_has_column(db, "chunks", "y") &&
           foreign_db_has_column(db, "chunks", "colors");
}

/* SQLite would compare and sort them as text, too. */
static bool has_text_coordinates(struct db *db)
{
    return db_run_plain(db,
                        "SELECT 1 FROM pragma_table_xinfo('chunks')"
                        " WHERE lower(name) IN ('x', 'y') AND type NOT LIKE '%INT%'"
                        " AND (type LIKE '%TEXT%' OR type LIKE '%CHAR%' OR type LIKE '%CLOB%')");
}

static void add_row(const struct scan *scan, sqlite3_stmt *row, struct patch *patch)
{
    int64_t x = sqlite3_column_int64(row, 0), y = sqlite3_column_int64(row, 1);
    bool is_blob = sqlite3_column_type(row, 2) == SQLITE_BLOB;
    const void *colours = sqlite3_column_blob(row, 2);
    int size = sqlite3_column_bytes(row, 2);
    if (is_blob && (size == CHUNK_RGB555 || size == CHUNK_RGBA))
        chunk_unpack(patch_add(patch, (int32_t)x, (int32_t)y), size, colours);
    else {
        sink_warn(scan->sink,
                  "%s: chunk %" PRId64 ",%" PRId64
                  " is skipped: its colors are %d bytes%s, not a blob of %d or %d",
                  scan->part->path, x, y, size, is_blob ? "" : " of another type", CHUNK_RGB555,
                  CHUNK_RGBA);
        *list_add(&patch->spared) = area_of_cell((int32_t)x, (int32_t)y, CHUNK_SHIFT);
    }
}

static struct area chunk_span(int32_t west, int32_t south, int32_t east, int32_t north)
{
    return (struct area){west * CHUNK_SIDE, south * CHUNK_SIDE, east * CHUNK_SIDE,
                         north * CHUNK_SIDE};
}

/* The rest of one column, whole columns, and the start of another. */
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

static bool read_patch(struct scan *scan, struct fault *err)
{
    struct area all = scan->chunks;
    struct patch patch = {.layer = scan->part->layer};
    db_begin_read(scan->db);
    sqlite3_stmt *rows = db_query(scan->db,
                                  "SELECT x, y, colors FROM chunks"
                                  " WHERE (x, y) >= (?, ?) AND x < ? AND y >= ? AND y < ?"
                                  " AND " IS_WHOLE " ORDER BY x, y LIMIT ?",
                                  DB_INT(scan->x), DB_INT(scan->y), DB_INT(all.east),
                                  DB_INT(all.south), DB_INT(all.north), DB_INT(PATCH_CHUNKS));
    int count = 0, last_x = 0, last_y = 0;
    for (; db_row(scan->db, rows); count++) {
        last_x = sqlite3_column_int(rows, 0);
        last_y = sqlite3_column_int(rows, 1);
        add_row(scan, rows, &patch);
    }
    if (!db_end(scan->db, err)) {
        patch_clear(&patch);
        return fail_at(err, "cannot read %s", scan->part->path);
    }
    if (count == PATCH_CHUNKS)
        advance(scan, last_x, last_y + 1, &patch);
    else
        advance(scan, all.east, all.south, &patch);
    return scan->sink->take(scan->sink, &patch, err);
}

/* No area has such a row, so no patch comes across it. */
static bool report_stray_row(const struct scan *scan, struct fault *err)
{
    int32_t first = scan->chunks.west, last = scan->chunks.east - 1;
    db_begin_read(scan->db);
    sqlite3_stmt *row = db_query(scan->db,
                                 "SELECT quote(x), quote(y) FROM chunks WHERE (" IS_WHOLE
                                 " AND x BETWEEN ?1 AND ?2 AND y BETWEEN ?1 AND ?2) IS NOT 1",
                                 DB_INT(first), DB_INT(last));
    if (db_row(scan->db, row))
        sink_warn(scan->sink,
                  "%s: the row at %.40s,%.40s and any like it are skipped: x and y must be "
                  "whole numbers from %d to %d",
                  scan->part->path, db_text(row, 0), db_text(row, 1), first, last);
    return db_end(scan->db, err) || fail_at(err, "cannot read %s", scan->part->path);
}

static bool read_table(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err)
{
    (void)source;
    struct area chunks = area_cells(sink->area, CHUNK_SHIFT);
    struct scan scan = {
        foreign_db_open(part->path, err), part, sink, chunks, chunks.west, chunks.south};
    bool is_whole_table = area_contains(sink->area, AREA_EVERYWHERE);
    bool ok = scan.db && (!is_whole_table || report_stray_row(&scan, err));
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
    if (foreign_db_has_column(db, "worlds", "content_key"))
        (void)db_fail(db, FAULT_INVALID, "it is a chunkmap store, not a source; name it with --db");
    else if (!is_table_source(db))
        (void)db_fail(db, FAULT_INVALID, "it has no table chunks(x, y, colors)");
    else if (has_text_coordinates(db))
        (void)db_fail(db, FAULT_INVALID, "its x or y is a column of text; declare both INTEGER");
    bool ok = db_end(db, err) || fail_at(err, "cannot read %s", path);
    db_close(db);
    return ok;
}

/* The stamp comes second, so that it includes a commit that the check had to wait for. */
static bool survey_table(const struct source *source, struct survey *survey, struct fault *err)
{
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
