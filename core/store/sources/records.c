#include "core/store/sources/records.h"

#include "core/base/clock.h"
#include "core/store/columns.h"

#define SELECT_RECORD                                                                              \
    "SELECT id, kind, pause, paused_stamp, standing, clock, identity, former_identity, options,"   \
    " loss_moment, last_change"

static struct identity identity_of_row(sqlite3_stmt *row, int column)
{
    struct identity identity = {.clock = sqlite3_column_int64(row, column)};
    db_utf8_into(row, column + 1, identity.id, sizeof identity.id);
    return identity;
}

static struct source_record record_of_row(sqlite3_stmt *row)
{
    struct source_record record = {.id = sqlite3_column_int64(row, 0),
                                   .kind = name_of(db_text(row, 1)),
                                   .pause = (unsigned)sqlite3_column_int(row, 2) % PAUSES,
                                   .paused_stamp = sqlite3_column_int64(row, 3),
                                   .standing = sqlite3_column_int(row, 4),
                                   .identity = identity_of_row(row, 5),
                                   .options = sqlite3_column_int64(row, 8),
                                   .loss_moment = sqlite3_column_int64(row, 9),
                                   .last_change = sqlite3_column_int64(row, 10)};
    db_utf8_into(row, 7, record.former_id, sizeof record.former_id);
    return record;
}

struct source_record source_record_find(struct db *db, int64_t season, const char *path,
                                        const char *layer)
{
    sqlite3_stmt *row =
        db_query(db,
                 SELECT_RECORD ", world = ? AND layer = ? AS is_same"
                               " FROM sources WHERE path = ? ORDER BY is_same DESC, id DESC",
                 DB_INT(season), DB_TEXT(layer), DB_TEXT(path));
    if (!db_row(db, row))
        return (struct source_record){0};
    struct source_record record = record_of_row(row);
    return sqlite3_column_int(row, 11) ? record : (struct source_record){.kind = record.kind};
}

struct source_record source_record_find_moved(struct db *db, int64_t season, const char *kind,
                                              const char *layer)
{
    sqlite3_stmt *row =
        db_query(db,
                 SELECT_RECORD " FROM sources"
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
                                  "SELECT DISTINCT layer FROM parts WHERE NOT is_gone AND source IN"
                                  " (SELECT id FROM sources WHERE kind = ? AND id IN"
                                  " (SELECT max(id) FROM sources WHERE world = ? GROUP BY layer))",
                                  DB_TEXT(kind), DB_INT(season));
    while (db_row(db, rows))
        *list_add(layers) = text_copy((const char *)sqlite3_column_text(rows, 0));
}

int64_t source_record_save(struct db *db, int64_t season, const char *path, const char *layer,
                           const struct source_record *record)
{
#define SAVED "path, kind, pause, paused_stamp, standing, clock, identity, former_identity, options"
#define SAVED_VALUES "?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12"
    return db_run(db,
                  "INSERT INTO sources (id, world, layer, " SAVED ")"
                  " VALUES (nullif(?1, 0), ?2, ?3, " SAVED_VALUES ")"
                  " ON CONFLICT DO UPDATE SET (" SAVED ") = (" SAVED_VALUES ") RETURNING id",
                  DB_INT(record->id), DB_INT(season), DB_TEXT(layer), DB_TEXT(path),
                  DB_TEXT(record->kind.text), DB_INT(record->pause), DB_INT(record->paused_stamp),
                  DB_INT(record->standing), DB_INT(record->identity.clock),
                  DB_TEXT(record->identity.id), DB_TEXT(record->former_id),
                  DB_INT(record->options));
}

enum source_standing source_standing_load(struct db *db, int64_t source)
{
    return db_run(db, "SELECT standing FROM sources WHERE id = ?", DB_INT(source));
}

void source_note_change(struct db *db, int64_t source)
{
    db_run(db, "UPDATE sources SET last_change = ?1 WHERE id = ?2 AND last_change != ?1",
           DB_INT(clock_calendar() / SECOND), DB_INT(source));
}

int64_t source_loss_moment(struct db *db, int64_t source)
{
    return db_run(db,
                  "SELECT loss_moment FROM sources JOIN moments ON moments.id = loss_moment"
                  " WHERE sources.id = ? AND is_permanent AND NOT is_deleted",
                  DB_INT(source));
}

void source_set_loss_moment(struct db *db, int64_t source, int64_t moment)
{
    db_run(db, "UPDATE sources SET loss_moment = ? WHERE id = ?", DB_INT(moment), DB_INT(source));
    if (!moment)
        db_run(db, "UPDATE parts SET kept_in = 0 WHERE source = ? AND kept_in", DB_INT(source));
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

static char *text_or_null(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NULL : db_utf8(row, column);
}

char *source_warning_load(struct db *db, int64_t source)
{
    sqlite3_stmt *row = db_query(db, "SELECT warning FROM sources WHERE id = ?", DB_INT(source));
    return db_row(db, row) ? text_or_null(row, 0) : NULL;
}

void source_warning_save(struct db *db, int64_t source, const char *warning)
{
    db_run(db, "UPDATE sources SET warning = ? WHERE id = ?", DB_TEXT(warning), DB_INT(source));
}

char *source_options_load(struct db *db, int64_t source)
{
    sqlite3_stmt *row =
        db_query(db, "SELECT given_options FROM sources WHERE id = ?", DB_INT(source));
    return db_row(db, row) ? text_or_null(row, 0) : NULL;
}

void source_options_save(struct db *db, int64_t source, const char *options)
{
    db_run(db, "UPDATE sources SET given_options = ? WHERE id = ?", DB_TEXT(options),
           DB_INT(source));
}

struct source_labels source_labels_load(struct db *db, int64_t source)
{
    sqlite3_stmt *row = db_query(
        db, "SELECT title, floor_low IS NOT NULL, floor_low, floor_high FROM sources WHERE id = ?",
        DB_INT(source));
    if (!db_row(db, row))
        return (struct source_labels){0};
    return (struct source_labels){
        text_or_null(row, 0),
        {sqlite3_column_int(row, 1), sqlite3_column_double(row, 2), sqlite3_column_double(row, 3)}};
}

void source_labels_save(struct db *db, int64_t source, struct source_labels labels)
{
    struct floor floor = labels.floor;
    db_run(db, "UPDATE sources SET (title, floor_low, floor_high) = (?, ?, ?) WHERE id = ?",
           DB_TEXT(labels.title), floor.is_set ? DB_REAL(floor.low) : DB_NULL,
           floor.is_set ? DB_REAL(floor.high) : DB_NULL, DB_INT(source));
}

void sources_carry_on(struct db *db, int64_t season)
{
    db_run(db,
           "UPDATE parts SET stamp = 0"
           " WHERE source IN (SELECT id FROM sources WHERE world = ? AND pause)",
           DB_INT(season));
    db_run(db, "UPDATE sources SET standing = ? WHERE world = ? AND pause",
           DB_INT(STANDING_CARRIES_ON), DB_INT(season));
}

void sources_adopt(struct db *db, int64_t season)
{
    db_run(db, "UPDATE sources SET standing = ? WHERE world = ?", DB_INT(STANDING_ADOPTS),
           DB_INT(season));
}

void sources_list_worlds(struct db *db, const char *id, known_worlds *worlds)
{
    sqlite3_stmt *rows = db_query(db,
                                  "SELECT world, clock, identity FROM sources"
                                  " WHERE identity = ? AND identity != '' ORDER BY world DESC",
                                  DB_TEXT(id));
    while (db_row(db, rows))
        *list_add(worlds) =
            (struct known_world){sqlite3_column_int64(rows, 0), identity_of_row(rows, 1)};
}

void sources_read_again(struct db *db, int64_t season)
{
    db_run(db,
           "UPDATE parts SET stamp = 0 WHERE source IN (SELECT id FROM sources WHERE world = ?)",
           DB_INT(season));
}

void parts_list(struct db *db, int64_t source, part_records *parts)
{
    sqlite3_stmt *row = db_query(db,
                                 "SELECT id, name, stamp, layer, west, south, east, north, "
                                 "saved_at, held, is_gone, kept_in, roster"
                                 " FROM parts WHERE source = ? ORDER BY name",
                                 DB_INT(source));
    while (db_row(db, row))
        *list_add(parts) = (struct part_record){.id = sqlite3_column_int64(row, 0),
                                                .name = text_copy(db_text(row, 1)),
                                                .stamp = sqlite3_column_int64(row, 2),
                                                .layer = name_of(db_text(row, 3)),
                                                .area = db_area(row, 4),
                                                .saved_at = sqlite3_column_int64(row, 8),
                                                .held = sqlite3_column_int64(row, 9),
                                                .is_gone = sqlite3_column_int(row, 10),
                                                .kept_in = sqlite3_column_int64(row, 11),
                                                .roster = sqlite3_column_int64(row, 12)};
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
    return db_run(
        db,
        "INSERT INTO parts (source, name, stamp, layer, west, south, east, north, saved_at, held, "
        "roster)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE"
        " SET (stamp, layer, west, south, east, north, saved_at, held, is_gone, kept_in, roster)"
        " = (?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, 0, 0, ?11) RETURNING id",
        DB_INT(source), DB_TEXT(part->name), DB_INT(part->stamp), DB_TEXT(part->layer.text),
        DB_AREA(part->area), DB_INT(part->saved_at), DB_INT(part->held), DB_INT(part->roster));
}

void part_save_fingerprints(struct db *db, int64_t part, const struct buffer *fingerprints)
{
    db_run(db, "UPDATE parts SET fingerprints = ?1 WHERE id = ?2 AND fingerprints IS NOT ?1",
           DB_BLOB(fingerprints->bytes, fingerprints->size), DB_INT(part));
}

void part_load_fingerprints(struct db *db, int64_t part, struct buffer *fingerprints)
{
    sqlite3_stmt *row =
        db_query(db, "SELECT fingerprints FROM parts WHERE id = ? AND stamp != 0", DB_INT(part));
    if (!db_row(db, row))
        return;
    const void *bytes = sqlite3_column_blob(row, 0);
    buffer_append(fingerprints, bytes, sqlite3_column_bytes(row, 0));
}

/* Its land begins to go, so a file that comes back as it was must be read all the same. */
void part_note_kept(struct db *db, int64_t part, int64_t moment)
{
    db_run(db, "UPDATE parts SET kept_in = ?, stamp = 0 WHERE id = ? AND kept_in = 0",
           DB_INT(moment), DB_INT(part));
}

void part_mark_gone(struct db *db, int64_t part)
{
    db_run(db, "UPDATE parts SET is_gone = 1, stamp = 0, fingerprints = NULL WHERE id = ?",
           DB_INT(part));
}

void part_mark_refilled(struct db *db, int64_t part)
{
    db_run(db, "UPDATE parts SET is_gone = 0, kept_in = 0 WHERE id = ?", DB_INT(part));
}

bool sources_are_paused(struct db *db, int64_t season)
{
    return db_run(db, "SELECT 1 FROM sources WHERE world = ? AND pause", DB_INT(season));
}
