#include "core/store/worlds.h"

#include "core/store/markers/markers.h"
#include "core/store/pages/pyramid.h"

enum {
    PURGE_ROWS = 4096
};

void map_create(struct txn *txn, const char *map)
{
    if (db_run(txn->db, "INSERT OR IGNORE INTO maps (id) VALUES (?) RETURNING 1", DB_TEXT(map)))
        world_switch(txn, map, INITIAL_CONTENT_KEY, 1);
}

bool world_switch(struct txn *txn, const char *map, const char *content_key, double scale)
{
    struct db *db = txn->db;
    struct world world;
    bool is_new = !world_find(db, map, content_key, &world);
    if (world.is_current)
        return false;
    pyramid_flush(txn); /* earlier writes are announced before the switch */
    if (is_new) {
        world.id =
            db_run(db, "INSERT INTO worlds (map, content_key, scale) VALUES (?, ?, ?) RETURNING id",
                   DB_TEXT(map), DB_TEXT(content_key), DB_REAL(scale));
        db_run(db, "INSERT INTO layers (world, name) VALUES (?, '" WORLD_LAYER "')",
               DB_INT(world.id));
    }
    db_run(db, "UPDATE maps SET current_world = ? WHERE id = ?", DB_INT(world.id), DB_TEXT(map));
    if (world_current(db, map, &world))
        txn_record(txn, (struct change){CHANGE_WORLD, .world = world});
    return is_new;
}

void world_set_scale(struct txn *txn, struct world *world, double scale)
{
    if (scales_agree(scale, world->scale))
        return;
    pyramid_flush(txn);
    if (db_run(txn->db, "SELECT sum(chunks) FROM layers WHERE world = ?", DB_INT(world->id))) {
        (void)db_fail(txn->db, FAULT_CONFLICT,
                      "world \"%s\" of map \"%s\" holds chunks at %.9g units per pixel; a scale of "
                      "%.9g needs a new content key (PUT /content-key)",
                      world->content_key, world->map.text, world->scale, scale);
        return;
    }
    db_run(txn->db, "UPDATE worlds SET scale = ? WHERE id = ?", DB_REAL(scale), DB_INT(world->id));
    world->scale = scale;
    txn_record(txn, (struct change){CHANGE_WORLD, .world = *world});
}

void world_discard(struct txn *txn, const char *map, const char *content_key)
{
    struct db *db = txn->db;
    struct world world;
    if (!world_find(db, map, content_key, &world))
        (void)db_fail(db, FAULT_NOT_FOUND, "there is no content key \"%s\"", content_key);
    else if (world.is_current)
        (void)db_fail(db, FAULT_CONFLICT, "content key \"%s\" is current; switch to another first",
                      content_key);
    db_run(db, "UPDATE worlds SET map = NULL WHERE id = ?", DB_INT(world.id));
    markers_drop_live(txn, world.id);
}

static bool deleted_any(struct db *db)
{
    return db_ok(db) && sqlite3_changes(db->sqlite) > 0;
}

bool worlds_purge(struct txn *txn)
{
    struct db *db = txn->db;
    int64_t world = db_run_plain(db, "SELECT id FROM worlds WHERE map IS NULL LIMIT 1");
    if (!world)
        return false;
    /* A layer's id can be given out again, so its row goes only after its last page. */
    pyramid_flush(txn);
    int64_t layer = db_run(db, "SELECT id FROM layers WHERE world = ? LIMIT 1", DB_INT(world));
    if (layer) {
        db_run(db,
               "DELETE FROM pages WHERE key IN"
               " (SELECT key FROM pages WHERE key >= ? AND key < ? LIMIT ?)",
               DB_INT(page_key_first(layer, LEVEL_MAX)), DB_INT(page_key_first(layer, -1)),
               DB_INT(PURGE_ROWS));
        if (!deleted_any(db))
            db_run(db, "DELETE FROM layers WHERE id = ?", DB_INT(layer));
        return true;
    }
    db_run(
        db,
        "DELETE FROM markers WHERE number IN (SELECT number FROM markers WHERE world = ? LIMIT ?)",
        DB_INT(world), DB_INT(PURGE_ROWS));
    if (!deleted_any(db))
        db_run(db, "DELETE FROM worlds WHERE id = ?", DB_INT(world));
    return true;
}
