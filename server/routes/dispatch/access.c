#include "server/routes/dispatch/access.h"

#define SCHEME "Bearer "
#define DASHBOARD_HEADER "X-SDTD-API-SECRET"

static const char *dashboard_secret(const struct call *call)
{
    return call->route && call->route->is_dashboard
               ? request_header(&call->request, DASHBOARD_HEADER)
               : NULL;
}

static enum fault_kind unidentified(const struct call *call)
{
    return call->route->is_dashboard ? FAULT_FORBIDDEN : FAULT_UNIDENTIFIED;
}

bool access_has_token(const struct call *call)
{
    return request_header(&call->request, MHD_HTTP_HEADER_AUTHORIZATION) ||
           dashboard_secret(call) || target_parameter(&call->request.target, "token");
}

/* Other schemes are for a proxy in front of us. */
const char *access_bearer(const struct call *call)
{
    const char *header = request_header(&call->request, MHD_HTTP_HEADER_AUTHORIZATION);
    return header && strncasecmp(header, SCHEME, strlen(SCHEME)) == 0 ? header + strlen(SCHEME)
                                                                      : NULL;
}

bool access_identify(struct call *call, struct fault *err)
{
    const char *header = request_header(&call->request, MHD_HTTP_HEADER_AUTHORIZATION);
    const char *bearer = access_bearer(call), *in_header = bearer ? bearer : dashboard_secret(call);
    const char *shown = in_header ? in_header : target_parameter(&call->request.target, "token");
    token_release(call->token);
    call->token = NULL;
    if (!shown)
        return !header || !keyring_find(call->service->keyring, header) ||
               fail(err, unidentified(call), "write the header as `Authorization: Bearer TOKEN`");
    char *secret = text_trim(shown);
    struct token *token = keyring_find(call->service->keyring, secret);
    free(secret);
    if (!token)
        return fail(err, unidentified(call), "the token is unknown, expired or revoked");
    if (!in_header && token->role != ROLE_READ &&
        (token->role != ROLE_PLAYER || route_is_write(call->route)))
        return fail(err, unidentified(call),
                    "only read tokens, and players' for reading, work as `token=`; send this one "
                    "as `Authorization: Bearer`");
    call->token = token_retain(token);
    return true;
}

/* On another map than its own, or than those of its game, a token is worth as much as none. */
static enum role role_on(const struct token *token, const struct map_settings *map)
{
    bool is_for_game = token && (token->role == ROLE_PLAYER || token->role == ROLE_GAME);
    bool applies = token && (!token->map.text[0] ||
                             name_is(&token->map, (is_for_game ? map->game : map->id).text));
    return applies ? token->role : ROLE_NONE;
}

enum role access_role(const struct call *call)
{
    return role_on(call->token, call->map);
}

static enum fault_kind refusal(const struct call *call)
{
    return call->token ? FAULT_FORBIDDEN : unidentified(call);
}

bool access_is_admin(const struct call *call)
{
    return access_role(call) == ROLE_ADMIN;
}

/* A player's floors go with their two layers. */
static bool patterns_cover(const text_list *patterns, const char *layer)
{
    return name_matches_any(layer, patterns) ||
           (is_players_layer(layer) && layer[strlen(PRIVATE_PREFIX) - 1] != '.' &&
            name_matches_any(layer_without_floor(layer).text, patterns));
}

static bool token_covers(const struct call *call, const char *layer)
{
    return access_role(call) && patterns_cover(&call->token->layers, layer);
}

static bool find_alliance(const struct call *call, const char *player, struct alliance_start *start)
{
    return access_role(call) == ROLE_PLAYER &&
           allies_are(call->service->allies, call->map->game.text, call->token->player.text, player,
                      start);
}

bool access_is_ally(const struct call *call, const char *player)
{
    return find_alliance(call, player, NULL);
}

/* Until a query has loaded the chosen season, call->season is the current one. */
static bool alliance_opens(const struct call *call, const char *layer)
{
    const struct season_choice *choice = &call->choice;
    struct alliance_start start;
    return layer_is_shared(layer) && find_alliance(call, layer_owner(layer), &start) &&
           (!choice->season || (call->season.is_current && call->season.id == choice->season &&
                                (!choice->moment || choice->moment > start.moment)));
}

struct alliance_start access_start(const struct call *call, const char *layer)
{
    struct alliance_start start = {0};
    if (layer_is_shared(layer) && !patterns_cover(&call->map->public_layers, layer))
        find_alliance(call, layer_owner(layer), &start);
    return start;
}

bool access_is_trusted_on(const struct call *call, const struct map_settings *map,
                          const char *layer)
{
    enum role role = role_on(call->token, map);
    return role && (patterns_cover(&call->token->layers, layer) ||
                    (role == ROLE_PLAYER &&
                     (text_equal(layer, ALL_PLAYERS_LAYER) || alliance_opens(call, layer))));
}

static bool may_read_on(const struct call *call, const struct map_settings *map, const char *layer)
{
    return patterns_cover(&map->public_layers, layer) || access_is_trusted_on(call, map, layer);
}

bool access_may_read(const struct call *call, const char *layer)
{
    return may_read_on(call, call->map, layer);
}

bool access_may_read_markers_on(const struct call *call, const struct map_settings *map,
                                const char *layer)
{
    return (map->shows_players && player_of_layer(layer, SHARED_PREFIX)) ||
           may_read_on(call, map, layer);
}

bool access_may_read_markers(const struct call *call, const char *layer)
{
    return access_may_read_markers_on(call, call->map, layer);
}

static bool is_named(const struct call *call, const char *layer)
{
    return !call->layers.count || layer_list_has(&call->layers, layer);
}

bool access_shows(const struct call *call, const char *layer)
{
    return is_named(call, layer) && access_may_read(call, layer);
}

bool access_shows_markers(const struct call *call, const char *layer)
{
    return is_named(call, layer) && access_may_read_markers(call, layer);
}

text_list access_list_patterns(const struct call *call)
{
    text_list patterns = text_list_copy(&call->map->public_layers), allies = {0};
    if (access_role(call))
        list_each (pattern, &call->token->layers)
            *list_add(&patterns) = text_copy(*pattern);
    if (access_role(call) == ROLE_PLAYER) {
        *list_add(&patterns) = text_copy(ALL_PLAYERS_LAYER);
        allies_list(call->service->allies, call->map->game.text, call->token->player.text, &allies);
    }
    list_each (ally, &allies)
        *list_add(&patterns) = text_copy(player_shared_layer(*ally).text);
    text_list_clear(&allies);
    bool has_floors = false;
    list_each (pattern, &patterns)
        has_floors |= is_players_layer(*pattern);
    if (has_floors) {
        *list_add(&patterns) = text_copy("player-*");
        *list_add(&patterns) = text_copy("shared-*");
    }
    return patterns;
}

bool access_check_past(const struct call *call, struct fault *err)
{
    return (access_role(call) && call->token->layers.count) || call->map->has_public_history ||
           fail(err, refusal(call),
                "the past of this map needs a token for it, or \"public_history\" in the config");
}

static bool sees_everything(const struct call *call)
{
    return token_covers(call, "*") &&
           (!call->token->map.text[0] || call->settings->maps.count == 1);
}

bool access_check_role(const struct call *call, struct fault *err)
{
    switch (call->route->access) {
    case ACCESS_OPEN:
        return true;
    case ACCESS_READ:
        return access_role(call) || call->map->public_layers.count || call->map->shows_players ||
               fail(err, refusal(call), "this map is private: reading it needs a token for it");
    case ACCESS_WRITE:
        return access_role(call) == ROLE_WRITE || access_is_admin(call) ||
               (access_role(call) == ROLE_GAME && call->token->layers.count) ||
               (access_role(call) == ROLE_PLAYER && call->route->takes_waypoints) ||
               fail(err, refusal(call),
                    "this needs a write token for this map, or the admin token");
    case ACCESS_GAME:
        return access_role(call) == ROLE_GAME || access_is_admin(call) ||
               (access_role(call) == ROLE_PLAYER && call->route->is_for_self &&
                name_is(&call->token->player, call->captures[0])) ||
               (call->route->is_open_in_demo &&
                name_is(&call->settings->demo_map, call->map->id.text)) ||
               fail(err, refusal(call), "this needs a game token for this map, or the admin token");
    case ACCESS_PLAYER:
        return access_role(call) == ROLE_PLAYER ||
               fail(err, refusal(call), "this needs the token of a signed-in player");
    case ACCESS_MONITOR:
        return call->settings->has_open_metrics || sees_everything(call) ||
               fail(err, refusal(call),
                    "this needs a token for every layer of every map, or \"open_metrics\" in the "
                    "config");
    default:
        return access_is_admin(call) || fail(err, refusal(call), "this needs the admin token");
    }
}

/* The answer is the same whatever the layer is, and whether or not it exists. */
static bool refuse_layer(const struct call *call, const char *action, struct fault *err)
{
    return fail(err, refusal(call),
                "%s a layer that this request names needs a token for that layer", action);
}

bool access_check_reading(const struct call *call, const char *layer, struct fault *err)
{
    return access_may_read(call, layer) || refuse_layer(call, "reading", err);
}

bool access_check_markers(const struct call *call, const char *layer, struct fault *err)
{
    return access_may_read_markers(call, layer) || refuse_layer(call, "reading", err);
}

bool access_check_since(const struct call *call, int64_t moment, struct fault *err)
{
    for (int i = 0; i < call->layers.count; i++)
        if (moment <= access_start(call, call->layers.names[i].text).moment)
            return refuse_layer(call, "reading", err);
    return true;
}

/* A player may ask a listing for the claims, and gets their own. */
static bool lists_own_claims(const struct call *call, const char *layer)
{
    return call->route->handle == get_markers && access_role(call) == ROLE_PLAYER &&
           text_equal(layer, CLAIMS_LAYER);
}

bool access_check_layers(const struct call *call, struct fault *err)
{
    bool writes = call->route->access == ACCESS_WRITE;
    for (int i = 0; i < call->layers.count; i++) {
        const char *layer = call->layers.names[i].text;
        if (lists_own_claims(call, layer))
            continue;
        if (!(writes ? token_covers(call, layer)
              : call->route->name_layers == name_layers_if_given
                  ? access_may_read_markers(call, layer)
                  : access_may_read(call, layer)))
            return refuse_layer(call, writes ? "writing" : "reading", err);
    }
    const char *copied = call->write.copied_layer.text;
    return !*copied || access_check_reading(call, copied, err);
}
