#include "core/store/seasons.h"

#include "core/base/clock.h"
#include "core/store/history/moments.h"
#include "core/store/markers/markers.h"
#include "core/store/markers/past_markers.h"
#include "core/store/masks/masks.h"
#include "core/store/pages/pyramid.h"
#include "core/store/pages/versions.h"
#include "core/store/sources/records.h"

#include <stdio.h>

void map_create(struct txn *txn, const char *map)
{
    if (db_run(txn->db, "INSERT OR IGNORE INTO maps (id) VALUES (?) RETURNING 1", DB_TEXT(map)))
        season_start(txn, map, INITIAL_CONTENT_KEY, &(struct season_rules){0});
}

void season_show(struct txn *txn, struct season *season)
{
    if (season->is_current)
        return;
    pyramid_close(txn); /* Earlier writes are announced before the switch. */
    db_run(txn->db, "UPDATE maps SET current_world = ? WHERE id = ?", DB_INT(season->id),
           DB_TEXT(season->map.text));
    season->is_current = true;
    txn_record(txn, (struct change){CHANGE_SEASON, .season = *season});
}

/* Returns the id of the season that ends, or 0. */
static int64_t archive_followed(struct txn *txn, const char *map, bool keeps_history)
{
    struct season ended;
    pyramid_close(txn);
    if (!season_followed(txn->db, map, &ended))
        return 0;
    if (keeps_history && ended.has_changed)
        moment_take(txn, &ended,
                    &(struct moment){.time = clock_calendar() / SECOND, .is_permanent = true});
    db_run(txn->db, "UPDATE worlds SET is_archived = 1 WHERE id = ?", DB_INT(ended.id));
    return ended.id;
}

static int64_t resume(struct txn *txn, struct season *season, bool keeps_history)
{
    int64_t ended = archive_followed(txn, season->map.text, keeps_history);
    db_run(txn->db, "UPDATE worlds SET is_archived = 0 WHERE id = ?", DB_INT(season->id));
    sources_adopt(txn->db, season->id);
    season->is_archived = false;
    return ended;
}

static void note_previous(struct db *db, int64_t season, int64_t previous)
{
    db_run(db, "UPDATE worlds SET previous = ? WHERE id = ?", DB_INT(previous), DB_INT(season));
}

void season_follow(struct txn *txn, struct season *season, bool keeps_history)
{
    if (season->is_archived)
        note_previous(txn->db, season->id, resume(txn, season, keeps_history));
}

bool season_previous(struct db *db, const struct season *season, struct season *previous)
{
    return season_with_id(db,
                          db_run(db,
                                 "SELECT p.id FROM worlds w JOIN worlds p"
                                 " ON p.id = w.previous AND p.map = w.map WHERE w.id = ?",
                                 DB_INT(season->id)),
                          previous);
}

bool season_undo(struct txn *txn, const struct season *season, bool keeps_history,
                 struct season *previous)
{
    if (!season_previous(txn->db, season, previous))
        return false;
    resume(txn, previous, keeps_history);
    note_previous(txn->db, season->id, 0);
    season_show(txn, previous);
    masks_unite(txn, season->id, previous->id);
    return true;
}

int64_t season_start(struct txn *txn, const char *map, const char *content_key,
                     const struct season_rules *rules)
{
    struct db *db = txn->db;
    struct season season, shown;
    int64_t ended = archive_followed(txn, map, rules->keeps_history);
    bool has_shown = season_with_id(
        db, db_run(db, "SELECT current_world FROM maps WHERE id = ?", DB_TEXT(map)), &shown);
    int64_t id =
        db_run(db, "INSERT INTO worlds (map, content_key, scale) VALUES (?, ?, ?) RETURNING id",
               DB_TEXT(map), DB_TEXT(content_key), DB_REAL(rules->scale ? rules->scale : 1));
    note_previous(db, id, ended);
    db_run(db, "INSERT INTO layers (world, name) VALUES (?, '" WORLD_LAYER "')", DB_INT(id));
    if (!season_with_id(db, id, &season))
        return 0;
    if (has_shown)
        masks_carry_crops(db, shown.id, id);
    season_show(txn, &season);
    return has_shown ? markers_carry_over(txn, &shown, &season, &rules->keep_markers) : 0;
}

void season_free_key(struct db *db, const char *map, const char *wanted,
                     char key[CONTENT_KEY_MAX + 1])
{
    char *stem = text_shorten(wanted, CONTENT_KEY_MAX - strlen("-2147483647"));
    struct season taken;
    snprintf(key, CONTENT_KEY_MAX + 1, "%s", wanted);
    for (int number = 2; season_find(db, map, key, &taken); number++)
        snprintf(key, CONTENT_KEY_MAX + 1, "%s-%d", stem, number);
    free(stem);
}

void season_rename(struct txn *txn, const struct season *season, const char *content_key)
{
    pyramid_close(txn);
    db_run(txn->db, "UPDATE worlds SET content_key = ? WHERE id = ?", DB_TEXT(content_key),
           DB_INT(season->id));
    txn_record_history(txn, season);
}

void season_set_scale(struct txn *txn, struct season *season, double scale)
{
    if (scales_agree(scale, season->scale))
        return;
    pyramid_flush(txn);
    if (db_run(txn->db, "SELECT sum(chunks) FROM layers WHERE world = ?", DB_INT(season->id))) {
        (void)db_fail(
            txn->db, FAULT_CONFLICT,
            "season \"%s\" of map \"%s\" holds chunks at %.9g units per pixel; a scale of "
            "%.9g needs a new content key (PUT /content-key)",
            season->content_key, season->map.text, season->scale, scale);
        return;
    }
    db_run(txn->db, "UPDATE worlds SET scale = ? WHERE id = ?", DB_REAL(scale), DB_INT(season->id));
    season->scale = scale;
    txn_record(txn, (struct change){CHANGE_SEASON, .season = *season});
}

void season_discard(struct txn *txn, const char *map, const char *content_key)
{
    struct db *db = txn->db;
    struct season season;
    if (!season_find(db, map, content_key, &season))
        (void)db_fail(db, FAULT_NOT_FOUND, "there is no season \"%s\"", content_key);
    else if (season.is_current)
        (void)db_fail(db, FAULT_CONFLICT, "season \"%s\" is current; switch to another first",
                      content_key);
    pyramid_close(txn);
    db_run(db, "UPDATE worlds SET map = NULL WHERE id = ?", DB_INT(season.id));
    markers_drop_live(txn, season.id);
    moments_delete_all(db, season.id);
    txn_record_history(txn, &season);
}

bool seasons_purge(struct txn *txn, int limit)
{
    struct db *db = txn->db;
    int64_t season = db_run_plain(db, "SELECT id FROM worlds WHERE map IS NULL LIMIT 1");
    if (!season)
        return false;
    /* A layer's id can be given out again, so its row goes only after its last page. */
    pyramid_close(txn);
    int64_t layer = db_run(db, "SELECT id FROM layers WHERE world = ? LIMIT 1", DB_INT(season));
    if (layer && !pages_purge_layer(db, layer, limit))
        db_run(db, "DELETE FROM layers WHERE id = ?", DB_INT(layer));
    else if (!layer && !markers_purge_season(db, season, limit))
        db_run(db, "DELETE FROM worlds WHERE id = ?", DB_INT(season));
    return true;
}
