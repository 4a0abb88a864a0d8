#include "core/store/players/presence.h"

#include "core/store/markers/markers.h"
#include "core/store/pages/pyramid.h"
#include "core/store/players/exploration.h"

#include <math.h>
#include <xxhash.h>

enum {
    TTL_DEFAULT = 30
};

/* An archived world stays as it was left. */
static bool find_world(struct db *db, const struct game_map *map, struct world *world)
{
    return map->has_sources ? world_followed(db, map->id.text, world)
                            : world_current(db, map->id.text, world);
}

static bool leave_map(struct txn *txn, const struct game_map *map, const char *id)
{
    struct world world;
    if (!find_world(txn->db, map, &world))
        return false;
    exploration_end(txn, &world, player_private_layer(id).text);
    return marker_remove(txn, &world, player_shared_layer(id).text, LIVE_MARKER);
}

/* A player keeps their colour, and most neighbours differ in it. */
static const char *colour_of(const char *id)
{
    static const char *const colours[] = {"#e5484d", "#3e63dd", "#ab4aba", "#f76b15", "#00a2c7",
                                          "#e93d82", "#ffc53d", "#12a594", "#6e56cf"};
    return colours[XXH3_64bits(id, strlen(id)) % COUNT(colours)];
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
        "icon", "player", "color", colour_of(report->id.text), "edge", true, "ttl",
        json_plain_number(report->ttl ? report->ttl : TTL_DEFAULT));
    struct marker *marker = marker_new(fields, err);
    json_decref(fields);
    return marker;
}

static void enter_map(struct txn *txn, const struct game_map *map,
                      const struct player_report *report, const char *name)
{
    struct world world;
    if (!find_world(txn->db, map, &world))
        return;
    struct marker *marker = make_marker(report, name, &txn->db->fault);
    if (!marker)
        return;
    struct name own = player_private_layer(report->id.text);
    marker_put(txn, &world, marker);
    layer_set_title(txn, layer_open(txn, &world, marker->facts.layer), name);
    layer_set_title(txn, layer_open(txn, &world, own.text), name);
    struct sight sight = {report->x / world.scale, report->y / world.scale,
                          sight_radius(map->explore_radius, world.scale)};
    if (sight.radius)
        exploration_move(txn, &world, own.text, sight,
                         clock_now() + (micros)(marker->ttl * SECOND));
    marker_release(marker);
}

void presence_report(struct txn *txn, const struct game *game, const char *map,
                     const struct player_report *report)
{
    player_save(txn, game->id.text,
                &(struct player_update){report->id, report->name, .allies = report->allies});
    if (!report->has_position)
        return;
    struct player player = player_find(txn->db, game->id.text, report->id.text);
    list_each (own, &game->maps)
        if (name_is(&own->id, map))
            enter_map(txn, own, report, player.name);
        else
            leave_map(txn, own, report->id.text);
}

bool presence_end(struct txn *txn, const struct game *game, const char *id)
{
    bool was_there = false;
    list_each (map, &game->maps)
        was_there |= leave_map(txn, map, id);
    return was_there;
}
