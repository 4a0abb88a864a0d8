#include "core/store/layers.h"

#include "core/store/columns.h"
#include "core/store/pages/pyramid.h"

int64_t layer_insert(struct db *db, const struct season *season, const char *name)
{
    int64_t id = db_run(db,
                        "INSERT INTO layers (world, name) VALUES (?, ?) ON CONFLICT DO UPDATE SET "
                        "is_deleted = 0 RETURNING id",
                        DB_INT(season->id), DB_TEXT(name));
    if (id > LAYER_ID_MAX)
        return db_fail(db, FAULT_PAST_LIMIT, "the limit is %d layers in a store", LAYER_ID_MAX);
    return id;
}

void layer_save_extent(struct db *db, const struct layer *layer)
{
#define SET_EXTENT " SET (chunks, west, south, east, north) = (?, ?, ?, ?, ?) WHERE id = ?"
    db_run(db,
           layer->moment ? "UPDATE past_layers" SET_EXTENT " AND moment = ?"
                         : "UPDATE layers" SET_EXTENT,
           DB_INT(layer->chunks), DB_AREA(layer->bounds), DB_INT(layer->id), DB_INT(layer->moment));
}

void layer_save_reduce(struct db *db, int64_t layer, enum reduce_rule rule, bool needs_rebuild)
{
    db_run(
        db, "UPDATE layers SET reduce = ?, rebuild_after = iif(?, ?, rebuild_after) WHERE id = ?",
        DB_TEXT(reduce_rule_name(rule)), DB_INT(needs_rebuild), DB_INT(REBUILD_ALL), DB_INT(layer));
}

void layer_forget_reduce(struct db *db, int64_t layer)
{
    db_run(db, "UPDATE layers SET reduce = nullif(reduce, ?) WHERE id = ?",
           DB_TEXT(reduce_rule_name(REDUCE_PICK)), DB_INT(layer));
}

void layer_save_rebuild(struct db *db, const struct layer *layer)
{
    db_run(db, "UPDATE layers SET rebuild_after = ? WHERE id = ?", DB_INT(layer->rebuild_after),
           DB_INT(layer->id));
}

void layer_save_source_title(struct db *db, int64_t layer, const char *title)
{
    db_run(db, "UPDATE layers SET title = ?1 WHERE id = ?2 AND title IS NOT ?1", DB_TEXT(title),
           DB_INT(layer));
}

void season_mark_changed(struct db *db, const struct season *season)
{
    if (!season->moment)
        db_run(db, "UPDATE worlds SET has_changed = 1 WHERE id = ? AND NOT has_changed",
               DB_INT(season->id));
}

bool layer_find_rebuilding(struct db *db, int64_t season_id, struct season *season,
                           struct name *layer)
{
    sqlite3_stmt *row = db_query(db,
                                 "SELECT world, name FROM layers JOIN worlds ON worlds.id = world"
                                 " WHERE rebuild_after AND map IS NOT NULL AND ? IN (0, world)",
                                 DB_INT(season_id));
    if (!db_row(db, row))
        return false;
    *layer = db_name(row, 1);
    return season_with_id(db, sqlite3_column_int64(row, 0), season);
}

void layers_keep(struct db *db, int64_t season, int64_t moment)
{
    db_run(db,
           "INSERT INTO past_layers SELECT ?, id, coalesce(own_title, title), chunks, west, south,"
           " east, north, reduce, floor_low, floor_high FROM layers WHERE world = ? AND NOT "
           "is_deleted",
           DB_INT(moment), DB_INT(season));
}

void layers_purge(struct db *db, int64_t season)
{
    db_run(
        db,
        "DELETE FROM layers WHERE world = ?1 AND is_deleted AND NOT EXISTS (SELECT 1 FROM moments"
        " CROSS JOIN past_layers p ON moment = moments.id WHERE world = ?1 AND p.id = layers.id)",
        DB_INT(season));
}

bool layer_update(struct txn *txn, const struct season *season, const char *name,
                  const struct layer_update *update)
{
    struct db *db = txn->db;
    pyramid_close(txn);
    struct layer before = layer_find(db, season, name);
    int64_t id = layer_insert(db, season, name);
    if (update->sets_title)
        db_run(db, "UPDATE layers SET own_title = nullif(?, '') WHERE id = ?",
               DB_TEXT(update->title), DB_INT(id));
    if (update->sets_floor)
        db_run(db,
               "UPDATE layers SET floor_low = iif(?1, ?2, NULL), floor_high = iif(?1, ?3, NULL) "
               "WHERE id = ?4",
               DB_INT(update->floor.is_set), DB_REAL(update->floor.low),
               DB_REAL(update->floor.high), DB_INT(id));
    if (update->sets_reduce)
        layer_save_reduce(db, id, update->reduce, before.chunks && before.reduce != update->reduce);
    struct layer after = layer_find(db, season, name);
    bool differs = !before.id || !text_equal(before.title, after.title) ||
                   before.reduce != after.reduce || !floors_equal(before.floor, after.floor);
    if (differs)
        season_mark_changed(db, season);
    return differs;
}

bool layer_delete(struct txn *txn, const struct season *season, const char *name)
{
    pyramid_close(txn);
    txn->rules->layer_deleted(txn, season, name);
    if (!db_run(txn->db,
                "UPDATE layers SET (title, own_title, reduce, floor_low, floor_high) = (NULL, "
                "NULL, NULL, NULL, NULL),"
                " rebuild_after = 0, is_deleted = name != '" WORLD_LAYER "'"
                " WHERE world = ? AND name = ? AND NOT is_deleted RETURNING 1",
                DB_INT(season->id), DB_TEXT(name)))
        return false;
    layers_purge(txn->db, season->id);
    season_mark_changed(txn->db, season);
    return true;
}
