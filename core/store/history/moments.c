#include "core/store/history/moments.h"

#include "core/base/calendar.h"
#include "core/store/columns.h"
#include "core/store/layers.h"
#include "core/store/markers/past_markers.h"
#include "core/store/pages/coarse.h"
#include "core/store/pages/pyramid.h"
#include "core/store/pages/versions.h"

#define OF_WORLD " FROM moments WHERE world = ? AND is_deleted = 0"
#define SELECT_MOMENTS "SELECT id, time, name, is_permanent" OF_WORLD

static bool next_moment(struct db *db, sqlite3_stmt *rows, struct moment *moment)
{
    if (!db_row(db, rows))
        return false;
    *moment = (struct moment){sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1),
                              .is_permanent = sqlite3_column_int(rows, 3)};
    db_utf8_into(rows, 2, moment->name, sizeof moment->name);
    return true;
}

void moments_list(struct db *db, int64_t world, moment_list *moments)
{
    sqlite3_stmt *rows = db_query(db, SELECT_MOMENTS " ORDER BY id", DB_INT(world));
    for (struct moment moment; next_moment(db, rows, &moment);)
        *list_add(moments) = moment;
}

bool moment_with_id(struct db *db, int64_t world, int64_t id, struct moment *moment)
{
    return next_moment(db, db_query(db, SELECT_MOMENTS " AND id = ?", DB_INT(world), DB_INT(id)),
                       moment);
}

bool moment_find(struct db *db, const struct world *world, const char *id_or_time,
                 struct moment *moment)
{
    int64_t number;
    struct fault err;
    if (text_to_integer(id_or_time, &number))
        return moment_with_id(db, world->id, number, moment) ||
               db_fail(db, FAULT_NOT_FOUND, "content key \"%s\" has no moment %.20s",
                       world->content_key, id_or_time);
    if (!calendar_parse(id_or_time, DAY_SECONDS - 1, &number, &err))
        return db_fail(db, FAULT_INVALID, "%.400s, nor a moment's id", err.message);
    sqlite3_stmt *row = db_query(db, SELECT_MOMENTS " AND time <= ? ORDER BY id DESC LIMIT 1",
                                 DB_INT(world->id), DB_INT(number));
    return next_moment(db, row, moment) ||
           db_fail(db, FAULT_NOT_FOUND, "content key \"%s\" has no moment as early as %s",
                   world->content_key, id_or_time);
}

bool world_choose(struct db *db, const char *map, const char *season, const char *at,
                  struct world_choice *choice)
{
    struct world world;
    struct moment moment = {0};
    if (season && !world_find(db, map, season, &world))
        return db_fail(db, FAULT_NOT_FOUND, "there is no content key \"%.128s\"", season);
    if ((!season && !world_current(db, map, &world)) ||
        (at && !moment_find(db, &world, at, &moment)))
        return false;
    *choice = (struct world_choice){world.id, moment.id};
    return true;
}

bool world_load(struct db *db, const char *map, struct world_choice choice, struct world *world)
{
    if (!choice.world)
        return world_current(db, map, world);
    struct moment moment;
    if (!world_with_id(db, choice.world, world) ||
        (choice.moment && !moment_with_id(db, choice.world, choice.moment, &moment)))
        return db_fail(db, FAULT_NOT_FOUND, "that moment or content key has just been deleted");
    if (choice.moment)
        world_go_to(db, world, choice.moment);
    return true;
}

int64_t moment_after(struct db *db, int64_t world, int64_t id)
{
    return db_run(db, "SELECT min(id)" OF_WORLD " AND id > ?", DB_INT(world), DB_INT(id));
}

int64_t moments_count(struct db *db)
{
    return db_run_plain(db, "SELECT count(*) FROM moments WHERE is_deleted = 0");
}

void world_go_to(struct db *db, struct world *world, int64_t moment)
{
    world->moment = moment;
    world->previous_moment =
        db_run(db, "SELECT max(id)" OF_WORLD " AND id < ?", DB_INT(world->id), DB_INT(moment));
    world->next_moment = moment_after(db, world->id, moment);
}

/* A moment never changes, so it must not keep coarse levels that are half rebuilt. */
static void finish_rebuilds(struct txn *txn, int64_t world_id)
{
    struct world world;
    struct name layer;
    while (layer_find_rebuilding(txn->db, world_id, &world, &layer))
        coarse_levels_rebuild(txn, &world, layer.text);
}

void moment_take(struct txn *txn, struct world *world, struct moment *moment)
{
    struct db *db = txn->db;
    pyramid_close(txn);
    finish_rebuilds(txn, world->id);
    struct moment last;
    if (moment_with_id(db, world->id, world->last_moment, &last) && last.time > moment->time)
        moment->time = last.time;
    moment->id = db_run(db,
                        "INSERT INTO moments (world, time, name, is_permanent) VALUES (?, ?, "
                        "nullif(?, ''), ?) RETURNING id",
                        DB_INT(world->id), DB_INT(moment->time), DB_TEXT(moment->name),
                        DB_INT(moment->is_permanent));
    layers_keep(db, world->id, moment->id);
    /* A world that is made of backups is as old as the first of them. */
    db_run(db,
           "UPDATE worlds SET last_moment = ?, has_changed = 0, created = min(created, ?)"
           " WHERE id = ?",
           DB_INT(moment->id), DB_INT(moment->time), DB_INT(world->id));
    world->last_moment = moment->id;
    world->has_changed = false;
}

void moment_delete(struct txn *txn, const struct world *world, int64_t id)
{
    struct db *db = txn->db;
    pyramid_close(txn);
    db_run(db, "UPDATE moments SET is_deleted = 1 WHERE id = ?", DB_INT(id));
    int64_t last = db_run(db, "SELECT max(id)" OF_WORLD, DB_INT(world->id));
    db_run(db,
           "UPDATE worlds SET last_moment = ?, has_changed = 1 WHERE id = ? AND last_moment = ?",
           DB_INT(last), DB_INT(world->id), DB_INT(id));
}

void moments_delete_all(struct db *db, int64_t world)
{
    db_run(db, "UPDATE moments SET is_deleted = 1 WHERE world = ?", DB_INT(world));
    db_run(db, "UPDATE worlds SET last_moment = 0 WHERE id = ?", DB_INT(world));
}

/* The oldest goes first, so the moment before it is never a deleted one. */
bool moments_purge(struct txn *txn, int limit)
{
    struct db *db = txn->db;
    sqlite3_stmt *row =
        db_prepare(db, "SELECT id, world FROM moments WHERE is_deleted ORDER BY id LIMIT 1", NULL);
    if (!db_row(db, row))
        return false;
    int64_t id = sqlite3_column_int64(row, 0);
    struct world world = {.id = sqlite3_column_int64(row, 1)};
    world_go_to(db, &world, id);
    pyramid_close(txn);
    if (pages_purge_moment(db, id, world.previous_moment, limit) ||
        markers_purge_moment(db, id, world.previous_moment, limit))
        return true;
    db_run(db, "DELETE FROM moments WHERE id = ?", DB_INT(id));
    layers_purge(db, world.id);
    return true;
}
