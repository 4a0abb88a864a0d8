#include "core/players/presence.h"

#include "core/players/alliances.h"
#include "core/players/exploration.h"
#include "core/players/game_files.h"
#include "core/store/markers/markers.h"
#include "core/store/pages/pyramid.h"
#include "core/store/sources/records.h"

#include <math.h>
#include <xxhash.h>

enum {
    TTL_DEFAULT = 30
};

/* A player keeps their colour, and most neighbours differ in it. */
static const char *color_of(const char *id)
{
    static const char *const colors[] = {"#e5484d", "#3e63dd", "#ab4aba", "#f76b15", "#00a2c7",
                                         "#e93d82", "#ffc53d", "#12a594", "#6e56cf"};
    return colors[XXH3_64bits(id, strlen(id)) % COUNT(colors)];
}

static struct name layer_of_position(const struct player *player)
{
    return (player->is_hidden ? player_private_layer : player_shared_layer)(player->id.text);
}

static struct marker *make_marker(const struct player_report *report, const char *layer,
                                  const char *name, struct fault *err)
{
    json_t *fields =
        json_pack("{s:s, s:s, s:s, s:s, s:o, s:o, s:o*, s:o*, s:s, s:s, s:b, s:o}", "id",
                  LIVE_MARKER, "layer", layer, "group", PLAYERS_GROUP, "name", name, "x",
                  json_plain_number(report->x), "y", json_plain_number(report->y), "height",
                  report->has_height ? json_plain_number(report->height) : NULL, "heading",
                  report->has_heading
                      ? json_plain_number(report->heading - 360 * floor(report->heading / 360))
                      : NULL,
                  "icon", PLAYER_ICON, "color", color_of(report->id.text), "edge", true, "ttl",
                  json_plain_number(report->ttl ? report->ttl : TTL_DEFAULT));
    if (report->look)
        json_object_update(fields, (json_t *)report->look);
    struct marker *marker = marker_new(fields, err);
    json_decref(fields);
    return marker;
}

/* It keeps where they were last seen out of sight for as long as a shown marker would. */
static void put_stand_in(struct txn *txn, const struct season *season, struct name id, double ttl)
{
    struct marker *marker =
        make_marker(&(struct player_report){id, .ttl = ttl}, player_shared_layer(id.text).text,
                    id.text, &txn->db->fault);
    if (!marker)
        return;
    marker->is_hidden = true;
    marker_put(txn, season, marker);
    marker_release(marker);
}

static void remove_hidden_position(struct txn *txn, const struct season *season, const char *id)
{
    struct marker *marker = live_markers_find_staged(txn->live_markers, season->id,
                                                     player_private_layer(id).text, LIVE_MARKER);
    if (marker)
        marker_remove_found(txn, season, marker);
    marker_release(marker);
}

static void put_position(struct txn *txn, const struct season *season, const struct player *player,
                         struct marker *marker)
{
    marker_put(txn, season, marker);
    if (player->is_hidden)
        put_stand_in(txn, season, player->id, marker->ttl);
    else
        remove_hidden_position(txn, season, player->id.text);
}

static struct sight sight_of(struct db *db, const struct season *season, const struct game_map *map,
                             const struct player_report *report)
{
    /* The map of a paused source shows another world than the one that they walk in. */
    if (report->is_blind || sources_are_paused(db, season->id))
        return (struct sight){0};
    bool is_left_to_files = map->explore_radius <= 0 && files_record_sight(db, season);
    struct sight sight = {report->x / season->scale,
                          report->y / season->scale,
                          map->explore_radius < 0 || is_left_to_files
                              ? SIGHT_RADIUS_DEFAULT
                              : fmin(map->explore_radius / season->scale, SIGHT_RADIUS_MAX),
                          layer_seen_from(db, season, report->has_height ? report->height : NAN),
                          .copies_land = !is_left_to_files,
                          .has_default_radius = map->explore_radius < 0};
    if (sight.source.text[0])
        sight.layer = player_copy_of(report->id.text, sight.source.text);
    return sight.radius && sight.layer.text[0] ? sight : (struct sight){0};
}

static void enter_season(struct txn *txn, const struct season *season, const struct game_map *map,
                         const struct player_report *report, const struct player *player)
{
    const char *id = player->id.text;
    struct marker *marker =
        make_marker(report, layer_of_position(player).text, player->name, &txn->db->fault);
    if (!marker)
        return;
    struct sight sight = sight_of(txn->db, season, map, report);
    marker->sight_radius = sight.radius;
    put_position(txn, season, player, marker);
    marker_release(marker);
    layer_set_title(txn, layer_open(txn, season, player_shared_layer(id).text), player->name);
    layer_set_title(txn, layer_open(txn, season, player_private_layer(id).text), player->name);
    if (sight.radius && !name_is(&sight.source, WORLD_LAYER))
        layer_set_title(txn, layer_open(txn, season, sight.layer.text), player->name);
    exploration_move(txn, season, id, &sight);
}

static void leave_season(struct txn *txn, const struct season *season, const char *id)
{
    remove_hidden_position(txn, season, id);
    marker_remove(txn, season, player_shared_layer(id).text, LIVE_MARKER);
}

static bool has_last_seen(struct txn *txn, const struct season *season, const char *id)
{
    struct marker *marker =
        marker_find_for_writing(txn, season, player_private_layer(id).text, LAST_SEEN_MARKER);
    bool has = marker;
    marker_release(marker);
    return has;
}

static void be_elsewhere(struct txn *txn, const struct season *season,
                         const struct player_report *report)
{
    if (report->is_unmapped || has_last_seen(txn, season, report->id.text)) {
        remove_hidden_position(txn, season, report->id.text);
        put_stand_in(txn, season, report->id, report->ttl);
    } else
        leave_season(txn, season, report->id.text);
}

void presence_report(struct txn *txn, const struct game *game, const char *map,
                     const struct player_report *report)
{
    const char *id = report->id.text;
    struct season season;
    player_save(txn, game->id.text, id, report->name);
    if (report->allies && game_season(txn->db, game, &season))
        allies_name(txn, season.id, id, (struct ally_list){OWNED_BY_PUSH, .ids = report->allies});
    if (!report->has_position && !report->is_unmapped) {
        if (report->sets_hidden)
            presence_hide(txn, game, id, HIDDEN_BY_GAME, report->is_hidden);
        return;
    }
    if (report->sets_hidden)
        player_save_hidden(txn, game->id.text, id, HIDDEN_BY_GAME, report->is_hidden);
    struct player player = player_find(txn->db, game->id.text, id);
    list_each (own, &game->maps) {
        if (!game_map_season(txn->db, own, &season))
            continue;
        if (name_is(&own->id, map) && !report->is_unmapped)
            enter_season(txn, &season, own, report, &player);
        else
            be_elsewhere(txn, &season, report);
    }
}

void presence_end(struct txn *txn, const struct game *game, const char *id)
{
    struct season season;
    list_each (map, &game->maps)
        if (game_map_season(txn->db, map, &season))
            leave_season(txn, &season, id);
}

typedef struct marker *live_finder(struct live_markers *live, int64_t season, const char *layer,
                                   const char *id);

static struct marker *find_position(live_finder *find, struct live_markers *live,
                                    const struct season *season, const char *id)
{
    struct marker *marker = find(live, season->id, player_shared_layer(id).text, LIVE_MARKER);
    if (marker && !marker->is_hidden)
        return marker;
    marker_release(marker);
    return find(live, season->id, player_private_layer(id).text, LIVE_MARKER);
}

static void move_to_own_layer(struct txn *txn, const struct season *season,
                              const struct player *player)
{
    struct name layer = layer_of_position(player);
    struct marker *old =
        find_position(live_markers_find_staged, txn->live_markers, season, player->id.text);
    if (old && !name_is(&layer, old->facts.layer)) {
        json_t *patch = json_pack("{s:s}", "layer", layer.text);
        struct marker *moved = marker_new_patched(old, patch, &txn->db->fault);
        if (moved) {
            moved->sight_radius = old->sight_radius;
            put_position(txn, season, player, moved);
        }
        marker_release(moved);
        json_decref(patch);
    }
    marker_release(old);
}

/* Every season counts, since a position lasts for its ttl in one that the map has left. */
void presence_hide(struct txn *txn, const struct game *game, const char *id, unsigned hiders,
                   bool is_hidden)
{
    player_save_hidden(txn, game->id.text, id, hiders, is_hidden);
    struct player player = player_find(txn->db, game->id.text, id);
    season_list seasons = {0};
    list_each (map, &game->maps)
        seasons_list(txn->db, map->id.text, &seasons);
    list_each (season, &seasons)
        move_to_own_layer(txn, season, &player);
    free(seasons.items);
}

void presence_follow_marker(struct txn *txn, const struct season *season, const struct marker *old,
                            const struct marker *new)
{
    if (!old || !old->sight_radius || (new &&new->sight_radius))
        return;
    const char *id = layer_owner(old->facts.layer);
    struct marker *other = find_position(live_markers_find_staged, txn->live_markers, season, id);
    if (!other || !other->sight_radius)
        exploration_move(txn, season, id, &(struct sight){0});
    marker_release(other);
}

struct marker *presence_find(struct live_markers *live, const struct season *season, const char *id)
{
    return find_position(live_markers_find, live, season, id);
}

struct sight presence_sight(struct live_markers *live, const struct season *season, const char *id)
{
    struct marker *marker = presence_find(live, season, id);
    struct sight sight = {0};
    if (marker)
        sight = (struct sight){marker->facts.x / season->scale, marker->facts.y / season->scale,
                               .radius = marker->sight_radius};
    marker_release(marker);
    return sight;
}
