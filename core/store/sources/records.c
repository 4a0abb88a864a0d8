#include "core/store/sources/records.h"

#include "core/store/columns.h"
#include "core/store/markers/markers.h"
#include "core/store/property.h"

#include <inttypes.h>

#define WARNING_PROPERTY "warning_of_source_"
#define LABELS_PROPERTY "labels_of_source_"

static struct source_record record_of_row(sqlite3_stmt *row)
{
    return (struct source_record){.id = sqlite3_column_int64(row, 0),
                                  .kind = name_of(db_text(row, 1)),
                                  .is_paused = sqlite3_column_int(row, 2),
                                  .peak = sqlite3_column_int64(row, 3),
                                  .settings = sqlite3_column_int64(row, 4)};
}

struct source_record source_record_find(struct db *db, int64_t season, const char *path,
                                        const char *layer)
{
    sqlite3_stmt *row =
        db_query(db,
                 "SELECT id, kind, is_paused, peak, settings, world = ? AND layer = ? AS is_same"
                 " FROM sources WHERE path = ? ORDER BY is_same DESC, id DESC",
                 DB_INT(season), DB_TEXT(layer), DB_TEXT(path));
    if (!db_row(db, row))
        return (struct source_record){0};
    struct source_record record = record_of_row(row);
    return sqlite3_column_int(row, 5) ? record : (struct source_record){.kind = record.kind};
}

struct source_record source_record_find_moved(struct db *db, int64_t season, const char *kind,
                                              const char *layer)
{
    sqlite3_stmt *row = db_query(db,
                                 "SELECT id, kind, is_paused, peak, settings FROM sources"
                                 " WHERE world = ? AND kind = ? AND layer = ? ORDER BY id DESC",
                                 DB_INT(season), DB_TEXT(kind), DB_TEXT(layer));
    if (!db_row(db, row))
        return (struct source_record){0};
    struct source_record record = record_of_row(row);
    record.has_moved = true;
    return record;
}

bool sources_include_kind(struct db *db, int64_t season, const char *kind)
{
    return db_run(db, "SELECT 1 FROM sources WHERE world = ? AND kind = ?", DB_INT(season),
                  DB_TEXT(kind));
}

void sources_list_layers(struct db *db, int64_t season, const char *kind, text_list *layers)
{
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT DISTINCT layer FROM parts WHERE source IN"
                                  " (SELECT id FROM sources WHERE kind = ? AND id IN"
                                  " (SELECT max(id) FROM sources WHERE world = ? GROUP BY layer))",
                                  DB_TEXT(kind), DB_INT(season));
    while (db_row(db, rows))
        *list_add(layers) = text_copy((const char *)sqlite3_column_text(rows, 0));
}

int64_t source_record_save(struct db *db, int64_t season, const char *path, const char *layer,
                           const struct source_record *record)
{
    return db_run(
        db,
        "INSERT INTO sources (id, world, path, layer, kind, is_paused, peak, settings)"
        " VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO "
        "UPDATE"
        " SET (path, kind, is_paused, peak, settings) = (?3, ?5, ?6, ?7, ?8) RETURNING id",
        DB_INT(record->id), DB_INT(season), DB_TEXT(path), DB_TEXT(layer),
        DB_TEXT(record->kind.text), DB_INT(record->is_paused), DB_INT(record->peak),
        DB_INT(record->settings));
}

static char *load_property(struct db *db, const char *prefix, int64_t source)
{
    char *name = text_format("%s%" PRId64, prefix, source), *value = property_get(db, name);
    free(name);
    return value;
}

static void save_property(struct db *db, const char *prefix, int64_t source, const char *value)
{
    char *name = text_format("%s%" PRId64, prefix, source);
    property_set(db, name, value);
    free(name);
}

struct name source_style_load(struct db *db, int64_t season, const char *layer)
{
    sqlite3_stmt *row = db_query(
        db, "SELECT style FROM sources WHERE world = ? AND layer = ? AND style IS NOT NULL",
        DB_INT(season), DB_TEXT(layer));
    return name_of(db_row(db, row) ? db_text(row, 0) : "");
}

void source_style_save(struct db *db, int64_t season, const char *layer, const char *style)
{
    db_run(db, "UPDATE sources SET style = ? WHERE world = ? AND layer = ?", DB_TEXT(style),
           DB_INT(season), DB_TEXT(layer));
}

char *source_warning_load(struct db *db, int64_t source)
{
    return load_property(db, WARNING_PROPERTY, source);
}

void source_warning_save(struct db *db, int64_t source, const char *warning)
{
    save_property(db, WARNING_PROPERTY, source, warning);
}

char *source_labels_load(struct db *db, int64_t source)
{
    return load_property(db, LABELS_PROPERTY, source);
}

void source_labels_save(struct db *db, int64_t source, const char *labels)
{
    save_property(db, LABELS_PROPERTY, source, labels);
}

void source_properties_delete(struct db *db, int64_t season)
{
    static const char *const prefixes[] = {WARNING_PROPERTY, LABELS_PROPERTY};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        db_run(db,
               "DELETE FROM properties WHERE name IN (SELECT ? || id FROM sources WHERE world = ?)",
               DB_TEXT(prefixes[i]), DB_INT(season));
}

void sources_carry_on(struct db *db, int64_t season)
{
    db_run(db,
           "UPDATE parts SET stamp = 0, given = 0, held = 0, positions = NULL"
           " WHERE source IN (SELECT id FROM sources WHERE world = ? AND is_paused)",
           DB_INT(season));
    db_run(db, "UPDATE sources SET is_paused = 0, peak = 0 WHERE world = ? AND is_paused",
           DB_INT(season));
}

void sources_read_again(struct db *db, int64_t season)
{
    db_run(db,
           "UPDATE parts SET stamp = 0 WHERE source IN (SELECT id FROM sources WHERE world = ?)",
           DB_INT(season));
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
                                                .totals = {sqlite3_column_int64(row, 8),
                                                           sqlite3_column_int64(row, 9),
                                                           sqlite3_column_int64(row, 10)}};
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

int64_t part_save(struct db *db, int64_t source, const struct part_record *part)
{
    return db_run(db,
                  "INSERT INTO parts (source, name, stamp, layer, west, south, east, north)"
                  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE"
                  " SET (stamp, layer, west, south, east, north) = (?3, ?4, ?5, ?6, ?7, ?8)"
                  " RETURNING id",
                  DB_INT(source), DB_TEXT(part->name), DB_INT(part->stamp),
                  DB_TEXT(part->layer.text), DB_AREA(part->area));
}

void part_save_fingerprints(struct db *db, int64_t part, const struct buffer *fingerprints)
{
    db_run(db, "UPDATE parts SET fingerprints = ?1 WHERE id = ?2 AND fingerprints IS NOT ?1",
           DB_BLOB(fingerprints->bytes, fingerprints->size), DB_INT(part));
}

static void load_blob(struct db *db, sqlite3_stmt *row, struct buffer *blob)
{
    if (!db_row(db, row))
        return;
    const void *bytes = sqlite3_column_blob(row, 0);
    buffer_append(blob, bytes, sqlite3_column_bytes(row, 0));
}

void part_load_fingerprints(struct db *db, int64_t part, struct buffer *fingerprints)
{
    load_blob(
        db,
        db_query(db, "SELECT fingerprints FROM parts WHERE id = ? AND stamp != 0", DB_INT(part)),
        fingerprints);
}

void part_save_inventory(struct db *db, int64_t part, struct part_totals totals,
                         const struct buffer *packed)
{
    db_run(db, "UPDATE parts SET given = ?, held = ?, digest = ?, positions = ? WHERE id = ?",
           DB_INT(totals.given), DB_INT(totals.held), DB_INT(totals.digest),
           DB_BLOB(packed->bytes, packed->size), DB_INT(part));
}

void part_load_inventory(struct db *db, int64_t part, struct buffer *packed)
{
    load_blob(db,
              db_query(db, "SELECT positions FROM parts WHERE id = ? AND given > 0", DB_INT(part)),
              packed);
}

void part_retire(struct txn *txn, const struct season *season, int64_t part, bool is_remembered)
{
    db_run(txn->db, "UPDATE parts SET stamp = 0, held = 0 WHERE id = ?", DB_INT(part));
    if (is_remembered)
        return;
    markers_replace_part(txn, season, part, &(marker_list){0});
    db_run(txn->db, "DELETE FROM parts WHERE id = ?", DB_INT(part));
}

bool sources_are_paused(struct db *db, int64_t season)
{
    return db_run(db, "SELECT 1 FROM sources WHERE world = ? AND is_paused", DB_INT(season));
}
