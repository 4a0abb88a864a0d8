#include "core/base/atomic_file.h"
#include "core/export/export.h"

static const char schema[] =
    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA application_id = 0x4d504258;"
    "CREATE TABLE metadata (name TEXT PRIMARY KEY, value TEXT);"
    "CREATE TABLE tiles (zoom_level INTEGER, tile_column INTEGER, tile_row INTEGER, tile_data "
    "BLOB);"
    "CREATE UNIQUE INDEX tile_index ON tiles (zoom_level, tile_column, tile_row)";

/* MBTiles counts rows from the south. */
static bool insert_tile(void *context, struct xyz tile, const struct buffer *png, struct fault *err)
{
    struct db *db = context;
    db_run(db, "INSERT INTO tiles VALUES (?, ?, ?, ?)", DB_INT(tile.z), DB_INT(tile.x),
           DB_INT((1 << tile.z) - 1 - tile.y), DB_BLOB(png->bytes, png->size));
    *err = db->fault;
    return db_ok(db);
}

static void describe_take(struct db *db, const char *name, char *value)
{
    text_mend_utf8(value);
    db_run(db, "INSERT INTO metadata VALUES (?, ?)", DB_TEXT(name), DB_TEXT(value));
    free(value);
}

static void describe(struct db *db, const struct export_job *job)
{
    struct extent degrees = xyz_degrees(job->area);
    describe_take(db, "name", text_copy(job->name));
    describe_take(db, "format", text_copy("png"));
    describe_take(db, "type", text_copy("baselayer"));
    describe_take(db, "minzoom", text_format("%d", XYZ_ZOOM_MIN));
    describe_take(db, "maxzoom", text_format("%d", XYZ_ZOOM_MAX));
    describe_take(db, "bounds",
                  text_format("%.15f,%.15f,%.15f,%.15f", degrees.west, degrees.south, degrees.east,
                              degrees.north));
    describe_take(db, "center",
                  text_format("%.15f,%.15f,%d", (degrees.west + degrees.east) / 2,
                              (degrees.south + degrees.north) / 2, xyz_zoom_for(job->area)));
}

static bool fill(struct db *db, struct export_job *job, struct fault *err)
{
    db_run_script(db, schema);
    db_begin_write(db);
    describe(db, job);
    return export_each_tile(job, insert_tile, db, err) && db_end(db, err);
}

bool export_mbtiles(struct export_job *job, struct fault *err)
{
    struct atomic_file output;
    if (!atomic_file_begin(&output, job->path, 0666, err))
        return false;
    struct db *db = db_open(output.temporary_path, SQLITE_OPEN_READWRITE, err);
    bool ok = (db && fill(db, job, err)) || fail_at(err, "cannot export to %s", job->path);
    db_close(db);
    return atomic_file_end(&output, ok, err);
}
