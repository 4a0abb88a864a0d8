#include "core/players/sightings.h"

#include "core/layer/player.h"
#include "core/players/announcement.h"
#include "core/store/markers/live_markers.h"

#include <math.h>

/* The table spares each step of a player a walk through all live markers. */
void sightings_prepare(struct db *db)
{
    db_run_script(db, "CREATE TEMP TABLE roaming_markers (world INTEGER, layer TEXT, id TEXT,"
                      " x REAL, y REAL, PRIMARY KEY (world, layer, id)) WITHOUT ROWID;"
                      "CREATE INDEX roaming_markers_by_x ON roaming_markers (world, x, y)");
}

bool sight_reaches(const struct sight *sight, const struct season *season, double x, double y)
{
    return sight->radius &&
           hypot(x / season->scale - sight->x, y / season->scale - sight->y) <= sight->radius;
}

static bool roams(const struct marker *marker)
{
    return marker && marker->ttl && marker->facts.is_discoverable;
}

static bool is_seen(const struct sight *sight, const struct season *season,
                    const struct marker *marker)
{
    return roams(marker) && sight_reaches(sight, season, marker->facts.x, marker->facts.y);
}

/* Tells those who see `marker`, unless they see `except`. */
static void tell_watchers(struct txn *txn, enum change_kind kind, const struct season *season,
                          struct marker *marker, const struct marker *except)
{
    sight_list sights = {0};
    sights_list(txn->db, season, pixel_at_point(marker->facts.x, marker->facts.y, season->scale),
                &sights);
    list_each (sight, &sights)
        if (is_seen(sight, season, marker) && !is_seen(sight, season, except))
            announce_discovery(txn, kind, season,
                               player_private_layer(layer_owner(sight->layer.text)), marker);
    free(sights.items);
}

void sightings_follow_marker(struct txn *txn, const struct season *season, struct marker *old,
                             struct marker *new)
{
    if (roams(old))
        tell_watchers(txn, CHANGE_MARKER_REMOVED, season, old, new);
    if (roams(new)) {
        db_run(txn->db, "REPLACE INTO roaming_markers VALUES (?, ?, ?, ?, ?)", DB_INT(season->id),
               DB_TEXT(new->facts.layer), DB_TEXT(new->facts.id), DB_REAL(new->facts.x),
               DB_REAL(new->facts.y));
        tell_watchers(txn, CHANGE_MARKER, season, new, NULL);
    } else if (roams(old))
        db_run(txn->db, "DELETE FROM roaming_markers WHERE world = ? AND layer = ? AND id = ?",
               DB_INT(season->id), DB_TEXT(old->facts.layer), DB_TEXT(old->facts.id));
}

/* Tells the player of the markers that are in one sight and not in the other. */
static void tell_difference(struct txn *txn, enum change_kind kind, const struct season *season,
                            const char *player, const struct sight *const sights[2])
{
    const struct sight *sight = sights[0];
    sqlite3_stmt *rows = db_query(
        txn->db,
        "SELECT layer, id, x, y FROM roaming_markers WHERE world = ? AND x BETWEEN ? AND ?",
        DB_INT(season->id), DB_REAL((sight->x - sight->radius) * season->scale),
        DB_REAL((sight->x + sight->radius) * season->scale));
    while (db_row(txn->db, rows)) {
        double x = sqlite3_column_double(rows, 2), y = sqlite3_column_double(rows, 3);
        if (!sight_reaches(sight, season, x, y) || sight_reaches(sights[1], season, x, y))
            continue;
        struct marker *marker = live_markers_find_staged(txn->live_markers, season->id,
                                                         db_text(rows, 0), db_text(rows, 1));
        if (marker)
            announce_discovery(txn, kind, season, player_private_layer(player), marker);
        marker_release(marker);
    }
}

void sightings_follow_sight(struct txn *txn, const struct season *season, const char *player,
                            const struct sight *before, const struct sight *now)
{
    tell_difference(txn, CHANGE_MARKER_REMOVED, season, player,
                    (const struct sight *[]){before, now});
    tell_difference(txn, CHANGE_MARKER, season, player, (const struct sight *[]){now, before});
}
