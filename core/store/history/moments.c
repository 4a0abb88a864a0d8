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

void moments_list(struct db *db, int64_t season, moment_list *moments)
{
    sqlite3_stmt *rows = db_query(db, SELECT_MOMENTS " ORDER BY id", DB_INT(season));
    for (struct moment moment; next_moment(db, rows, &moment);)
        *list_add(moments) = moment;
}

bool moment_with_id(struct db *db, int64_t season, int64_t id, struct moment *moment)
{
    return next_moment(db, db_query(db, SELECT_MOMENTS " AND id = ?", DB_INT(season), DB_INT(id)),
                       moment);
}

bool moment_find(struct db *db, const struct season *season, const char *id_or_time,
                 struct moment *moment)
{
    int64_t number;
    struct fault err;
    if (text_to_integer(id_or_time, &number))
        return moment_with_id(db, season->id, number, moment) ||
               db_fail(db, FAULT_NOT_FOUND, "season \"%s\" has no moment %.20s",
                       season->content_key, id_or_time);
    if (!calendar_parse(id_or_time, DAY_SECONDS - 1, &number, &err))
        return db_fail(db, FAULT_INVALID, "%.400s, nor a moment's id", err.message);
    sqlite3_stmt *row = db_query(db, SELECT_MOMENTS " AND time <= ? ORDER BY id DESC LIMIT 1",
                                 DB_INT(season->id), DB_INT(number));
    return next_moment(db, row, moment) ||
           db_fail(db, FAULT_NOT_FOUND, "season \"%s\" has no moment as early as %s",
                   season->content_key, id_or_time);
}

bool season_choose(struct db *db, const char *map, const char *season_key, const char *at,
                   struct season_choice *choice)
{
    struct season season;
    struct moment moment = {0};
    if (season_key && !season_find(db, map, season_key, &season))
        return db_fail(db, FAULT_NOT_FOUND, "there is no season \"%.128s\"", season_key);
    if ((!season_key && !season_current(db, map, &season)) ||
        (at && !moment_find(db, &season, at, &moment)))
        return false;
    *choice = (struct season_choice){season.id, moment.id};
    return true;
}

bool season_load(struct db *db, const char *map, struct season_choice choice, struct season *season)
{
    if (!choice.season)
        return season_current(db, map, season);
    struct moment moment;
    if (!season_with_id(db, choice.season, season) ||
        (choice.moment && !moment_with_id(db, choice.season, choice.moment, &moment)))
        return db_fail(db, FAULT_NOT_FOUND, "that moment or season has just been deleted");
    if (choice.moment)
        season_go_to(db, season, choice.moment);
    return true;
}

int64_t moment_after(struct db *db, int64_t season, int64_t id)
{
    return db_run(db, "SELECT min(id)" OF_WORLD " AND id > ?", DB_INT(season), DB_INT(id));
}

int64_t moments_count(struct db *db)
{
    return db_run_plain(db, "SELECT count(*) FROM moments WHERE is_deleted = 0");
}

void season_go_to(struct db *db, struct season *season, int64_t moment)
{
    season->moment = moment;
    season->previous_moment =
        db_run(db, "SELECT max(id)" OF_WORLD " AND id < ?", DB_INT(season->id), DB_INT(moment));
    season->next_moment = moment_after(db, season->id, moment);
}

/* A moment never changes, so it must not keep coarse levels that are half rebuilt. */
static void finish_rebuilds(struct txn *txn, int64_t season_id)
{
    struct season season;
    struct name layer;
    while (layer_find_rebuilding(txn->db, season_id, &season, &layer))
        coarse_levels_rebuild(txn, &season, layer.text);
}

void moment_take(struct txn *txn, struct season *season, struct moment *moment)
{
    struct db *db = txn->db;
    pyramid_close(txn);
    finish_rebuilds(txn, season->id);
    struct moment last;
    if (moment_with_id(db, season->id, season->last_moment, &last) && last.time > moment->time)
        moment->time = last.time;
    moment->id = db_run(db,
                        "INSERT INTO moments (world, time, name, is_permanent) VALUES (?, ?, "
                        "nullif(?, ''), ?) RETURNING id",
                        DB_INT(season->id), DB_INT(moment->time), DB_TEXT(moment->name),
                        DB_INT(moment->is_permanent));
    layers_keep(db, season->id, moment->id);
    /* A season that is made of backups is as old as the first of them. */
    db_run(db,
           "UPDATE worlds SET last_moment = ?, has_changed = 0, created = min(created, ?)"
           " WHERE id = ?",
           DB_INT(moment->id), DB_INT(moment->time), DB_INT(season->id));
    season->last_moment = moment->id;
    season->has_changed = false;
    txn_record_history(txn, season);
}

void moment_rename(struct db *db, int64_t id, const char *name)
{
    db_run(db, "UPDATE moments SET name = nullif(?1, ''), is_permanent = ?1 != '' WHERE id = ?2",
           DB_TEXT(name), DB_INT(id));
}

void moment_delete(struct txn *txn, const struct season *season, int64_t id)
{
    struct db *db = txn->db;
    pyramid_close(txn);
    db_run(db, "UPDATE moments SET is_deleted = 1 WHERE id = ?", DB_INT(id));
    int64_t last = db_run(db, "SELECT max(id)" OF_WORLD, DB_INT(season->id));
    db_run(db,
           "UPDATE worlds SET last_moment = ?, has_changed = 1 WHERE id = ? AND last_moment = ?",
           DB_INT(last), DB_INT(season->id), DB_INT(id));
    struct season whole;
    if (season_with_id(db, season->id, &whole))
        txn_record_history(txn, &whole);
}

void moments_delete_all(struct db *db, int64_t season)
{
    db_run(db, "UPDATE moments SET is_deleted = 1 WHERE world = ?", DB_INT(season));
    db_run(db, "UPDATE worlds SET last_moment = 0 WHERE id = ?", DB_INT(season));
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
    struct season season = {.id = sqlite3_column_int64(row, 1)};
    season_go_to(db, &season, id);
    pyramid_close(txn);
    if (pages_purge_moment(db, id, season.previous_moment, limit) ||
        markers_purge_moment(db, id, season.previous_moment, limit))
        return true;
    db_run(db, "DELETE FROM moments WHERE id = ?", DB_INT(id));
    layers_purge(db, season.id);
    return true;
}
