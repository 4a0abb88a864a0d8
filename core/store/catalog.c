#include "core/store/catalog.h"

#include "core/base/log.h"
#include "core/store/columns.h"

#define SELECT_ANY_WORLDS                                                                          \
    "SELECT worlds.id, map, content_key, scale, created, worlds.id = current_world, is_archived, " \
    "has_changed, last_moment"                                                                     \
    " FROM maps JOIN worlds ON map = maps.id"
#define SELECT_WORLDS SELECT_ANY_WORLDS " WHERE maps.id = ?"
#define SELECT_LAYER_ROWS                                                                          \
    "SELECT id, name, coalesce(own_title, title), chunks, west, south, east, north, reduce,"       \
    " floor_low, floor_high, rebuild_after FROM layers WHERE world = ?1"
#define SELECT_LAYERS SELECT_LAYER_ROWS " AND NOT is_deleted"
#define SELECT_PAST_LAYERS                                                                         \
    "SELECT id, name, p.title, p.chunks, p.west, p.south, p.east, p.north, p.reduce, p.floor_low," \
    " p.floor_high, 0 FROM layers CROSS JOIN past_layers p USING (id) WHERE world = ?1 AND "       \
    "moment = ?2"

bool content_key_check(const char *key, struct fault *err)
{
    /* The last four could not be told in a header or a path. */
    if (text_is_label(key, CONTENT_KEY_MAX) && key[0] != ' ' && !text_has_ending(key, " ") &&
        !text_equal(key, ".") && !text_equal(key, ".."))
        return true;
    return fail(err, FAULT_INVALID,
                "a content key is 1 to %d bytes of text, other than \".\" and \"..\", with no "
                "control characters and no space at either end",
                CONTENT_KEY_MAX);
}

void maps_list(struct db *db, name_list *maps)
{
    sqlite3_stmt *rows = db_prepare(db, "SELECT id FROM maps ORDER BY position", NULL);
    while (db_row(db, rows)) {
        struct name id;
        struct fault err;
        if (name_parse(&id, db_text(rows, 0), "map", &err))
            *list_add(maps) = id;
        else
            log_warning("a map of the store is left out until its id is corrected there: %s",
                        err.message);
    }
}

static bool next_season(struct db *db, sqlite3_stmt *rows, struct season *season)
{
    *season = (struct season){.scale = 1};
    if (!db_row(db, rows))
        return false;
    season->id = sqlite3_column_int64(rows, 0);
    season->map = db_name(rows, 1);
    db_utf8_into(rows, 2, season->content_key, sizeof season->content_key);
    season->scale = sqlite3_column_double(rows, 3);
    season->created = sqlite3_column_int64(rows, 4);
    season->is_current = sqlite3_column_int(rows, 5);
    season->is_archived = sqlite3_column_int(rows, 6);
    season->has_changed = sqlite3_column_int(rows, 7);
    season->last_moment = sqlite3_column_int64(rows, 8);
    return true;
}

void seasons_list(struct db *db, const char *map, season_list *seasons)
{
    sqlite3_stmt *rows = db_query(db, SELECT_WORLDS " ORDER BY worlds.id", DB_TEXT(map));
    for (struct season season; next_season(db, rows, &season);)
        *list_add(seasons) = season;
}

bool season_current(struct db *db, const char *map, struct season *season)
{
    return next_season(db,
                       db_query(db, SELECT_WORLDS " AND worlds.id = current_world", DB_TEXT(map)),
                       season) ||
           db_fail(db, FAULT_NOT_FOUND, "there is no map \"%s\"", map);
}

bool season_followed(struct db *db, const char *map, struct season *season)
{
    return next_season(db, db_query(db, SELECT_WORLDS " AND NOT is_archived", DB_TEXT(map)),
                       season);
}

bool season_expect(struct db *db, const char *map, const char *content_key, struct season *season)
{
    return season_current(db, map, season) &&
           (!content_key || text_equal(content_key, season->content_key) ||
            db_fail(db, FAULT_CONFLICT, "this is meant for season \"%s\", but the map is at \"%s\"",
                    content_key, season->content_key));
}

/* Keys are compared as they are shown, so that one with damaged bytes can still be named. */
bool season_find(struct db *db, const char *map, const char *content_key, struct season *season)
{
    sqlite3_stmt *rows = db_query(db, SELECT_WORLDS " ORDER BY worlds.id", DB_TEXT(map));
    while (next_season(db, rows, season))
        if (text_equal(season->content_key, content_key)) {
            sqlite3_reset(rows);
            return true;
        }
    return false;
}

bool season_with_id(struct db *db, int64_t id, struct season *season)
{
    return next_season(db, db_query(db, SELECT_ANY_WORLDS " WHERE worlds.id = ?", DB_INT(id)),
                       season);
}

static struct layer layer_of_row(sqlite3_stmt *row, int64_t moment)
{
    struct layer layer = {.id = sqlite3_column_int64(row, 0),
                          .moment = moment,
                          .name = db_name(row, 1),
                          .chunks = sqlite3_column_int64(row, 3),
                          .bounds = db_area(row, 4),
                          .floor = {sqlite3_column_type(row, 9) != SQLITE_NULL,
                                    sqlite3_column_double(row, 9), sqlite3_column_double(row, 10)},
                          .rebuild_after = sqlite3_column_int64(row, 11)};
    layer.has_chosen_reduce = reduce_rule_parse(&layer.reduce, db_text(row, 8));
    db_utf8_into(row, 2, layer.title, sizeof layer.title);
    return layer;
}

struct layer layer_find(struct db *db, const struct season *season, const char *name)
{
    const char *sql =
        season->moment ? SELECT_PAST_LAYERS " AND name = ?3" : SELECT_LAYERS " AND name = ?3";
    sqlite3_stmt *row =
        db_query(db, sql, DB_INT(season->id), DB_INT(season->moment), DB_TEXT(name));
    return db_row(db, row) ? layer_of_row(row, season->moment)
                           : (struct layer){.moment = season->moment, .name = name_of(name)};
}

static void list_layers(struct db *db, const char *sql, const struct season *season,
                        layer_rows *layers)
{
    sqlite3_stmt *rows = db_query(db, sql, DB_INT(season->id), DB_INT(season->moment));
    while (db_row(db, rows))
        *list_add(layers) = layer_of_row(rows, season->moment);
}

void layers_list(struct db *db, const struct season *season, layer_rows *layers)
{
    list_layers(
        db, season->moment ? SELECT_PAST_LAYERS " ORDER BY name" : SELECT_LAYERS " ORDER BY name",
        season, layers);
}

static int compare_layers(const void *a, const void *b)
{
    return strcmp(((const struct layer *)a)->name.text, ((const struct layer *)b)->name.text);
}

void layers_list_like(struct db *db, const struct season *season, const text_list *patterns,
                      layer_rows *layers)
{
#define NAMED " AND name BETWEEN ?3 AND ?3 || ?4"
    list_each (pattern, patterns) {
        struct name start = name_of(*pattern);
        start.text[strcspn(start.text, "*")] = '\0';
        sqlite3_stmt *rows = db_query(
            db, season->moment ? SELECT_PAST_LAYERS NAMED : SELECT_LAYERS NAMED, DB_INT(season->id),
            DB_INT(season->moment), DB_TEXT(start.text), DB_TEXT(strchr(*pattern, '*') ? "~" : ""));
        while (db_row(db, rows))
            *list_add(layers) = layer_of_row(rows, season->moment);
    }
    list_sort(layers, compare_layers);
    size_t kept = 0;
    list_each (layer, layers)
        if (!kept || layer->id != layers->items[kept - 1].id)
            layers->items[kept++] = *layer;
    layers->count = kept;
}

void layers_list_with_deleted(struct db *db, const struct season *season, layer_rows *layers)
{
    list_layers(db, SELECT_LAYER_ROWS " ORDER BY name", season, layers);
}
