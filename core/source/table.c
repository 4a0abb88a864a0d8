#include "core/source/table.h"

#include "core/source/foreign_db.h"

#include <inttypes.h>

/* Rows are read by x and then y, which an index on (x, y) gives without sorting. Each patch stands
 * for all the ground since the last, so that what the table lacks there goes. */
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

static bool recognise(const char *path)
{
    return foreign_db_recognise(path) && !text_equal(path_base(path), "map.sqlite");
}

static void add_row(const struct scan *scan, sqlite3_stmt *row, struct patch *patch)
{
    int64_t x = sqlite3_column_int64(row, 0), y = sqlite3_column_int64(row, 1);
    bool is_blob = sqlite3_column_type(row, 2) == SQLITE_BLOB;
    const void *colours = sqlite3_column_blob(row, 2);
    int size = sqlite3_column_bytes(row, 2);
    if (sqlite3_column_double(row, 0) != (double)x || sqlite3_column_double(row, 1) != (double)y)
        (void)db_fail(scan->db, FAULT_DAMAGED,
                      "a row near %" PRId64 ",%" PRId64 " has an x or y that is not whole", x, y);
    else if (is_blob && (size == CHUNK_RGB555 || size == CHUNK_RGBA))
        chunk_unpack(patch_add(patch, (int32_t)x, (int32_t)y), size, colours);
    else {
        sink_complain(scan->sink,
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
                                  "SELECT x, y, colors FROM chunks WHERE (x, y) >= (?, ?) AND x < "
                                  "? AND y >= ? AND y < ? ORDER BY x, y LIMIT ?",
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

static bool read_table(const struct source *source, const struct part *part, struct sink *sink,
                       struct fault *err)
{
    (void)source;
    struct area chunks = area_cells(sink->area, CHUNK_SHIFT);
    struct scan scan = {
        foreign_db_open(part->path, err), part, sink, chunks, chunks.west, chunks.south};
    bool ok = scan.db;
    while (ok && scan.x < chunks.east)
        ok = read_patch(&scan, err);
    db_close(scan.db);
    return ok;
}

static bool survey_table(const struct source *source, struct survey *survey, struct fault *err)
{
    struct part *part = foreign_db_survey(survey, "chunks", source->path, err);
    struct db *db = part ? foreign_db_open(source->path, err) : NULL;
    if (!db)
        return false;
    part->layer = source->layer;
    part->read = read_table;
    db_begin_read(db);
    if (!is_table_source(db))
        (void)db_fail(db, FAULT_INVALID, "it has no table chunks(x, y, colors)");
    bool ok = db_end(db, err) || fail_at(err, "cannot read %s", source->path);
    db_close(db);
    return ok;
}

const struct source_kind table_source = {
    .id = "sqlite-table",
    .title = "a SQLite table of chunks",
    .recognise = recognise,
    .survey = survey_table,
};
