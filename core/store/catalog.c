#include "core/store/catalog.h"

#include "core/base/log.h"
#include "core/store/columns.h"

#define SELECT_ANY_WORLDS                                                                          \
    "SELECT worlds.id, map, content_key, scale, created, worlds.id = current_world"                \
    " FROM maps JOIN worlds ON map = maps.id"
#define SELECT_WORLDS SELECT_ANY_WORLDS " WHERE maps.id = ?"
#define SELECT_LAYERS                                                                              \
    "SELECT id, name, title, chunks, west, south, east, north FROM layers WHERE world = ?"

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

static bool next_world(struct db *db, sqlite3_stmt *rows, struct world *world)
{
    *world = (struct world){.scale = 1};
    if (!db_row(db, rows))
        return false;
    world->id = sqlite3_column_int64(rows, 0);
    world->map = db_name(rows, 1);
    db_utf8_into(rows, 2, world->content_key, sizeof world->content_key);
    world->scale = sqlite3_column_double(rows, 3);
    world->created = sqlite3_column_int64(rows, 4);
    world->is_current = sqlite3_column_int(rows, 5);
    return true;
}

void worlds_list(struct db *db, const char *map, world_list *worlds)
{
    sqlite3_stmt *rows = db_query(db, SELECT_WORLDS " ORDER BY worlds.id", DB_TEXT(map));
    for (struct world world; next_world(db, rows, &world);)
        *list_add(worlds) = world;
}

static bool world_of_map(struct db *db, const char *sql, const char *map, struct world *world)
{
    return next_world(db, db_query(db, sql, DB_TEXT(map)), world) ||
           db_fail(db, FAULT_NOT_FOUND, "there is no map \"%s\"", map);
}

bool world_current(struct db *db, const char *map, struct world *world)
{
    return world_of_map(db, SELECT_WORLDS " AND worlds.id = current_world", map, world);
}

bool world_newest(struct db *db, const char *map, struct world *world)
{
    return world_of_map(db, SELECT_WORLDS " ORDER BY worlds.id DESC LIMIT 1", map, world);
}

bool world_expect(struct db *db, const char *map, const char *content_key, struct world *world)
{
    return world_current(db, map, world) &&
           (!content_key || text_equal(content_key, world->content_key) ||
            db_fail(db, FAULT_CONFLICT,
                    "this is meant for content key \"%s\", but the map is at \"%s\"", content_key,
                    world->content_key));
}

/* Keys are compared as they are shown, so that one with damaged bytes can still be named. */
bool world_find(struct db *db, const char *map, const char *content_key, struct world *world)
{
    sqlite3_stmt *rows = db_query(db, SELECT_WORLDS " ORDER BY worlds.id", DB_TEXT(map));
    while (next_world(db, rows, world))
        if (text_equal(world->content_key, content_key)) {
            sqlite3_reset(rows);
            return true;
        }
    return false;
}

bool world_with_id(struct db *db, int64_t id, struct world *world)
{
    return next_world(db, db_query(db, SELECT_ANY_WORLDS " WHERE worlds.id = ?", DB_INT(id)),
                      world);
}

static struct layer layer_of_row(sqlite3_stmt *row)
{
    struct layer layer = {.id = sqlite3_column_int64(row, 0),
                          .name = db_name(row, 1),
                          .chunks = sqlite3_column_int64(row, 3),
                          .bounds = db_area(row, 4)};
    db_utf8_into(row, 2, layer.title, sizeof layer.title);
    return layer;
}

struct layer layer_find(struct db *db, int64_t world, const char *name)
{
    sqlite3_stmt *row = db_query(db, SELECT_LAYERS " AND name = ?", DB_INT(world), DB_TEXT(name));
    return db_row(db, row) ? layer_of_row(row) : (struct layer){.name = name_of(name)};
}

struct area layers_bounds(struct db *db, int64_t world, const struct layer_list *layers)
{
    struct area bounds = {0};
    for (int i = 0; i < layers->count; i++)
        bounds = area_unite(bounds, layer_find(db, world, layers->names[i].text).bounds);
    return bounds;
}

void layers_list(struct db *db, int64_t world, layer_rows *layers)
{
    sqlite3_stmt *rows = db_query(db, SELECT_LAYERS " ORDER BY name", DB_INT(world));
    while (db_row(db, rows))
        *list_add(layers) = layer_of_row(rows);
}

void layer_save_extent(struct db *db, int64_t layer, int64_t chunks, struct area bounds)
{
    db_run(db,
           "UPDATE layers SET chunks = ?, west = ?, south = ?, east = ?, north = ? WHERE id = ?",
           DB_INT(chunks), DB_AREA(bounds), DB_INT(layer));
}
