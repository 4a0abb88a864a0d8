#include "server/routes/players/caller.h"

#include "core/players/alliances.h"
#include "core/store/markers/live_markers.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/markers/waypoints.h"

/* Describes the players, and clears the list. `flag` is "known", "shares_land" or NULL. */
static json_t *describe_take(struct db *db, const char *game, text_list *ids, const char *flag)
{
    json_t *described = json_array();
    list_each (id, ids) {
        struct player player = player_find(db, game, *id);
        json_t *entry = json_pack("{s:s, s:s}", "id", player.id.text, "name", player.name);
        if (flag)
            json_set_take(
                &entry, flag,
                json_boolean(text_equal(flag, "known") ? player.is_known : player.shares_land));
        json_append_take(&described, entry);
    }
    text_list_clear(ids);
    return described;
}

static json_t *describe_team_layers(struct db *db, const char *game, const char *id,
                                    const text_list *allies)
{
    json_t *layers = json_pack("[s]", player_private_layer(id).text);
    list_each (ally, allies)
        if (json_array_size(layers) < LAYERS_MAX && player_find(db, game, *ally).shares_land)
            json_append_take(&layers, json_string(player_shared_layer(*ally).text));
    return layers;
}

static json_t *describe_team(struct db *db, const struct game *game, const char *id)
{
    const char *game_id = game->id.text;
    text_list allies = {0}, named = {0}, inviting = {0};
    struct season season;
    if (game_season(db, game, &season)) {
        allies_list_mutual(db, season.id, id, &allies);
        allies_list_named(db, season.id, id, OWNED_BY_PLAYER, &named);
        allies_list_inviting(db, season.id, id, &inviting);
    }
    json_t *layers = describe_team_layers(db, game_id, id, &allies);
    return json_pack("{s:o, s:o, s:o, s:o}", "allies",
                     describe_take(db, game_id, &allies, "shares_land"), "named",
                     describe_take(db, game_id, &named, "known"), "named_by",
                     describe_take(db, game_id, &inviting, NULL), "layers", layers);
}

static void add_whereabouts(json_t **self, const struct call *call, struct db *db,
                            const struct game *game, const char *id)
{
    struct live_markers *live = call->service->store->live_markers;
    const char *place = NULL;
    bool is_online = false;
    struct season season;
    list_each (map, &game->maps) {
        if (!game_map_season(db, map, &season))
            continue;
        struct marker *marker = presence_find(live, &season, id);
        place = marker ? map->id.text : place;
        is_online |= live_markers_has(live, season.id, player_shared_layer(id).text, LIVE_MARKER);
        marker_release(marker);
    }
    json_set_take(self, "online", json_boolean(is_online));
    json_set_take(self, "map", place ? json_string(place) : json_null());
}

json_t *json_player_self(const struct call *call, struct db *db, const char *id)
{
    struct game game = settings_game(call->settings, call->map);
    struct player player = player_find(db, game.id.text, id);
    json_t *self = json_pack("{s:s, s:s, s:s, s:[s, s], s:i, s:i, s:b, s:b, s:o}", "role",
                             role_name(ROLE_PLAYER), "player", id, "name", player.name, "writes",
                             player_private_layer(id).text, player_shared_layer(id).text,
                             "waypoint_limit", call->service->limits.waypoints, "ping_limit",
                             PINGS_MAX, "hidden", player.is_hidden, "share_land",
                             player.shares_land, "team", describe_team(db, &game, id));
    add_whereabouts(&self, call, db, &game, id);
    free(game.maps.items);
    return self;
}

json_t *json_caller(const struct call *call, struct db *db)
{
    enum role role = access_role(call);
    if (!role)
        return json_null();
    if (role == ROLE_PLAYER)
        return json_player_self(call, db, call->token->player.text);
    json_t *writes = json_array();
    if (role != ROLE_READ)
        list_each (pattern, &call->token->layers)
            json_append_take(&writes, json_string(*pattern));
    return json_pack("{s:s, s:n, s:s?, s:o, s:n}", "role", role_name(role), "player", "name",
                     call->token->name, "writes", writes, "waypoint_limit");
}
