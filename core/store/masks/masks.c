#include "core/store/masks/masks.h"

#include "core/marker/masked_marker.h"
#include "core/store/columns.h"
#include "core/store/pages/pyramid.h"

static struct extent extent_of_row(sqlite3_stmt *row, int first)
{
    return (struct extent){sqlite3_column_double(row, first), sqlite3_column_double(row, first + 1),
                           sqlite3_column_double(row, first + 2),
                           sqlite3_column_double(row, first + 3)};
}

void masks_list(struct db *db, int64_t season, mask_list *masks)
{
    sqlite3_stmt *rows = db_query(
        db, "SELECT id, is_crop, west, south, east, north FROM masks WHERE world = ? ORDER BY id",
        DB_INT(season));
    while (db_row(db, rows))
        *list_add(masks) =
            (struct mask){db_name(rows, 0), sqlite3_column_int(rows, 1), extent_of_row(rows, 2)};
}

struct masking masks_load_near(struct db *db, const struct season *season, struct area area)
{
    struct masking masking = {.scale = season->scale};
    struct extent near = area_to_extent(area_grow(area, 1), season->scale);
    sqlite3_stmt *rows =
        db_query(db,
                 "SELECT is_crop, west, south, east, north FROM masks WHERE world = ?"
                 " AND (is_crop OR east > ? AND north > ? AND west < ? AND south < ?)",
                 DB_INT(season->id), DB_REAL(near.west), DB_REAL(near.south), DB_REAL(near.east),
                 DB_REAL(near.north));
    while (db_row(db, rows)) {
        struct area sides = extent_to_area(extent_of_row(rows, 1), season->scale);
        (sqlite3_column_int(rows, 0) ? masking_hide_outside : masking_hide)(&masking, sides);
    }
    return masking;
}

struct masking masks_load(struct db *db, const struct season *season)
{
    return masks_load_near(db, season, AREA_EVERYWHERE);
}

bool masks_hide_marker(struct db *db, const struct season *season, const struct marker *marker)
{
    struct masking masking = masks_load(db, season);
    bool is_hidden = masking_hides_marker(&masking, marker);
    masking_clear(&masking);
    return is_hidden;
}

/* Any picture or marker may differ, and no older picture may stand in for a new one. */
static void announce(struct txn *txn, const struct season *season)
{
    pyramid_close(txn);
    txn_record(txn, (struct change){CHANGE_SEASON, .season = *season});
}

static bool delete_row(struct db *db, int64_t season, const char *id)
{
    return db_run(db, "DELETE FROM masks WHERE world = ? AND id = ? RETURNING 1", DB_INT(season),
                  DB_TEXT(id));
}

bool mask_put(struct txn *txn, const struct season *season, const struct mask *mask)
{
    struct db *db = txn->db;
    bool was_there = delete_row(db, season->id, mask->id.text);
    if (db_run(db, "SELECT count(*) FROM masks WHERE world = ?", DB_INT(season->id)) >= MASKS_MAX)
        return db_fail(db, FAULT_PAST_LIMIT,
                       "the limit is %d masks in a season; replace several with a larger one",
                       MASKS_MAX);
    db_run(db, "INSERT INTO masks VALUES (?, ?, ?, ?, ?, ?, ?)", DB_INT(season->id),
           DB_TEXT(mask->id.text), DB_INT(mask->is_crop), DB_REAL(mask->extent.west),
           DB_REAL(mask->extent.south), DB_REAL(mask->extent.east), DB_REAL(mask->extent.north));
    announce(txn, season);
    return was_there;
}

bool mask_delete(struct txn *txn, const struct season *season, const char *id)
{
    bool was_there = delete_row(txn->db, season->id, id);
    if (was_there)
        announce(txn, season);
    return was_there;
}

void masks_carry_crops(struct db *db, int64_t from, int64_t into)
{
    db_run(db,
           "INSERT INTO masks SELECT ?, id, is_crop, west, south, east, north FROM masks"
           " WHERE world = ? AND is_crop",
           DB_INT(into), DB_INT(from));
}

/* A mask whose id is taken gets the number of its season too. */
static void copy_missing(struct txn *txn, int64_t from, int64_t into)
{
    struct season season;
    if (db_run(
            txn->db,
            "INSERT OR IGNORE INTO masks SELECT ?2, iif(id IN (SELECT id FROM masks"
            " WHERE world = ?2), substr(id, 1, 56) || '-' || ?1, id), is_crop, west, south, east,"
            " north FROM masks m WHERE world = ?1 AND NOT EXISTS (SELECT 1 FROM masks"
            " WHERE world = ?2 AND is_crop = m.is_crop AND (is_crop OR (west, south, east, north)"
            " = (m.west, m.south, m.east, m.north))) RETURNING 1",
            DB_INT(from), DB_INT(into)) &&
        season_with_id(txn->db, into, &season))
        announce(txn, &season);
}

void masks_unite(struct txn *txn, int64_t first, int64_t second)
{
    copy_missing(txn, first, second);
    copy_missing(txn, second, first);
}

void masks_follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                         const struct marker *new)
{
    if (old && !old->is_hidden && masks_hide_marker(txn->db, season, new))
        txn_record(txn, (struct change){CHANGE_MARKER_REMOVED, *season, name_of(old->facts.layer),
                                        .marker = marker_retain(old)});
}

/* Takes the change. */
static void record_what_shows(struct txn *txn, const struct masking *masking, struct change change)
{
    if (change.marker && masking_hides_marker(masking, change.marker)) {
        marker_release(change.marker);
    } else if (change.kind == CHANGE_PIXELS && masking_hides_any(masking, change.area)) {
        area_list parts = masking_split(masking, change.area);
        list_each (part, &parts) {
            change.area = *part;
            txn_record(txn, change);
        }
        free(parts.items);
    } else
        txn_record(txn, change);
}

void masks_cut_changes(struct txn *txn)
{
    if (!txn->changes.count || !db_run_plain(txn->db, "SELECT 1 FROM masks LIMIT 1"))
        return;
    change_list all = txn->changes;
    txn->changes = (change_list){0};
    struct masking masking = {0};
    list_each (change, &all) {
        if (change == all.items || change->season.id != change[-1].season.id) {
            masking_clear(&masking);
            masking = masks_load(txn->db, &change->season);
        }
        record_what_shows(txn, &masking, *change);
    }
    masking_clear(&masking);
    free(all.items);
}
