#include "core/players/presence.h"

#include "core/players/exploration.h"
#include "core/store/markers/markers.h"
#include "core/store/pages/pyramid.h"

#include <math.h>
#include <xxhash.h>

enum {
    TTL_DEFAULT = 30
};

/* An archived season stays as it was left. */
static bool find_season(struct db *db, const struct game_map *map, struct season *season)
{
    return map->has_sources ? season_followed(db, map->id.text, season)
                            : season_current(db, map->id.text, season);
}

static void leave_season(struct txn *txn, const struct season *season, const char *id)
{
    exploration_end(txn, season, player_private_layer(id).text);
    marker_remove(txn, season, player_shared_layer(id).text, LIVE_MARKER);
}

/* A player keeps their colour, and most neighbours differ in it. */
static const char *color_of(const char *id)
{
    static const char *const colors[] = {"#e5484d", "#3e63dd", "#ab4aba", "#f76b15", "#00a2c7",
                                         "#e93d82", "#ffc53d", "#12a594", "#6e56cf"};
    return colors[XXH3_64bits(id, strlen(id)) % COUNT(colors)];
}

static struct marker *make_marker(const struct player_report *report, const char *name,
                                  struct fault *err)
{
    json_t *fields = json_pack(
        "{s:s, s:s, s:s, s:s, s:o, s:o, s:o*, s:o*, s:s, s:s, s:b, s:o}", "id", LIVE_MARKER,
        "layer", player_shared_layer(report->id.text).text, "group", "players", "name", name, "x",
        json_plain_number(report->x), "y", json_plain_number(report->y), "height",
        report->has_height ? json_plain_number(report->height) : NULL, "heading",
        report->has_heading
            ? json_plain_number(report->heading - 360 * floor(report->heading / 360))
            : NULL,
        "icon", "player", "color", color_of(report->id.text), "edge", true, "ttl",
        json_plain_number(report->ttl ? report->ttl : TTL_DEFAULT));
    struct marker *marker = marker_new(fields, err);
    json_decref(fields);
    return marker;
}

static void enter_season(struct txn *txn, const struct season *season, const struct game_map *map,
                         const struct player_report *report, const char *name)
{
    struct marker *marker = make_marker(report, name, &txn->db->fault);
    if (!marker)
        return;
    struct name own = player_private_layer(report->id.text);
    marker_put(txn, season, marker);
    layer_set_title(txn, layer_open(txn, season, marker->facts.layer), name);
    layer_set_title(txn, layer_open(txn, season, own.text), name);
    struct sight sight = {report->x / season->scale, report->y / season->scale,
                          sight_radius(map->explore_radius, season->scale)};
    if (sight.radius)
        exploration_move(txn, season, own.text, sight,
                         clock_now() + (micros)(marker->ttl * SECOND));
    marker_release(marker);
}

static bool has_last_seen(struct txn *txn, const struct season *season, const char *id)
{
    struct marker *marker =
        marker_find_for_writing(txn, season, player_private_layer(id).text, LAST_SEEN_MARKER);
    bool has = marker;
    marker_release(marker);
    return has;
}

/* A hidden live marker keeps the last seen one out of sight for as long as a shown one would. */
static void hide_last_seen(struct txn *txn, const struct season *season,
                           const struct player_report *report)
{
    struct marker *marker = make_marker(&(struct player_report){report->id, .ttl = report->ttl},
                                        report->id.text, &txn->db->fault);
    if (!marker)
        return;
    marker->is_hidden = true;
    marker_put(txn, season, marker);
    marker_release(marker);
    exploration_end(txn, season, player_private_layer(report->id.text).text);
}

void presence_report(struct txn *txn, const struct game *game, const char *map,
                     const struct player_report *report)
{
    player_save(txn, game->id.text,
                &(struct player_update){report->id, report->name, .allies = report->allies});
    if (!report->has_position)
        return;
    struct player player = player_find(txn->db, game->id.text, report->id.text);
    list_each (own, &game->maps) {
        struct season season;
        if (!find_season(txn->db, own, &season))
            continue;
        if (name_is(&own->id, map))
            enter_season(txn, &season, own, report, player.name);
        else if (has_last_seen(txn, &season, report->id.text))
            hide_last_seen(txn, &season, report);
        else
            leave_season(txn, &season, report->id.text);
    }
}

void presence_end(struct txn *txn, const struct game *game, const char *id)
{
    struct season season;
    list_each (map, &game->maps)
        if (find_season(txn->db, map, &season))
            leave_season(txn, &season, id);
}
