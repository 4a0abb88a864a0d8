/* GET /players lists those whose shared markers the caller may read. A stranger learns only of
 * those who are online and not hidden. */
#include "core/store/markers/markers.h"
#include "core/store/masks/masks.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/pictures/known_floors.h"

/* An old server's files know thousands of players, and open pages ask for the list often. */
enum {
    OFFLINE_DEFAULT = 200,
    OFFLINE_MAX = 10000
};

struct list_call {
    int limit;
    char *text; /* folded, or NULL */
};

/* One of the game's maps, with its current season. */
struct place {
    const struct map_settings *map;
    struct season season;
    layer_rows floors;
};

struct listing {
    const struct call *call;
    struct db *db;
    LIST(struct place) places;
};

struct whereabouts {
    bool is_online;
    const struct place *place; /* NULL if it is unknown, or not told */
    struct marker *marker;
};

static bool is_privy(const struct call *call, const struct map_settings *map, const char *id)
{
    return access_is_trusted_on(call, map, player_private_layer(id).text);
}

/* A live marker is looked for in memory alone, as that is done for every player. */
static struct whereabouts find_online(const struct listing *listing, const struct player *player)
{
    struct live_markers *live = listing->call->service->store->live_markers;
    struct name shared = player_shared_layer(player->id.text);
    struct whereabouts where = {0};
    list_each (place, &listing->places) {
        if (!live_markers_has(live, place->season.id, shared.text, LIVE_MARKER) ||
            !access_may_read_markers_on(listing->call, place->map, shared.text) ||
            (player->is_hidden && !is_privy(listing->call, place->map, player->id.text)))
            continue;
        where.is_online = true;
        struct marker *marker = presence_find(live, &place->season, player->id.text);
        if (marker && access_may_read_markers_on(listing->call, place->map, marker->facts.layer) &&
            !masks_hide_marker(listing->db, &place->season, marker))
            return (struct whereabouts){true, place, marker};
        marker_release(marker);
    }
    return where;
}

static struct whereabouts find_last_seen(const struct listing *listing, const struct player *player)
{
    const char *id = player->id.text;
    list_each (place, &listing->places) {
        if (!access_is_trusted_on(listing->call, place->map, player_shared_layer(id).text) ||
            (player->is_hidden && !is_privy(listing->call, place->map, id)))
            continue;
        struct marker *marker =
            marker_find(listing->db, listing->call->service->store->live_markers, &place->season,
                        player_private_layer(id).text, LAST_SEEN_MARKER);
        if (marker)
            return (struct whereabouts){false, place, marker};
    }
    return (struct whereabouts){0};
}

static const char *floor_title(const struct place *place, const json_t *height)
{
    const struct layer *floor =
        place && height ? floor_at(&place->floors, json_number_value(height)) : NULL;
    return !floor ? NULL : floor->title[0] ? floor->title : floor->name.text;
}

static json_t *describe_allies(const struct call *call, const char *id)
{
    text_list ids = {0};
    allies_list(call->service->allies, call->map->game.text, id, &ids);
    json_t *allies = json_array();
    list_each (ally, &ids)
        json_append_take(&allies, json_string(*ally));
    text_list_clear(&ids);
    return allies;
}

/* Of the marker, only its position is told: a last seen one lies in the private layer. */
static json_t *describe(const struct call *call, const struct player *player,
                        struct whereabouts where)
{
    const char *id = player->id.text;
    json_t *fields = where.marker ? json_loads(where.marker->json, 0, NULL) : NULL;
    json_t *height = json_object_get(fields, "height");
    json_t *described =
        json_pack("{s:s, s:s, s:b, s:s?, s:O?, s:O?, s:O?, s:O?, s:s?, s:b, s:o*, s:o*}", "id", id,
                  "name", player->name, "online", where.is_online, "map",
                  where.place ? where.place->map->id.text : NULL, "x", json_object_get(fields, "x"),
                  "y", json_object_get(fields, "y"), "height", height, "heading",
                  json_object_get(fields, "heading"), "floor", floor_title(where.place, height),
                  "ally", access_is_ally(call, id), "hidden",
                  is_privy(call, call->map, id) ? json_boolean(player->is_hidden) : NULL, "allies",
                  access_is_admin(call) ? describe_allies(call, id) : NULL);
    json_decref(fields);
    marker_release(where.marker);
    return described;
}

static int compare_names(const void *a, const void *b)
{
    const struct player *first = a, *second = b;
    int order = strcasecmp(first->name, second->name);
    return order ? order : strcmp(first->id.text, second->id.text);
}

static json_t *describe_all(const struct listing *listing, const player_list *players, size_t limit)
{
    const struct call *call = listing->call;
    json_t *described = json_array(), *offline = json_array();
    json_int_t more = 0;
    list_each (player, players) {
        struct whereabouts where = find_online(listing, player);
        if (where.is_online)
            json_append_take(&described, describe(call, player, where));
        else if (!access_is_trusted_on(call, call->map, player_shared_layer(player->id.text).text))
            continue;
        else if (json_array_size(offline) < limit)
            json_append_take(&offline, describe(call, player, find_last_seen(listing, player)));
        else
            more++;
    }
    json_array_extend(described, offline);
    json_decref(offline);
    return json_pack("{s:o, s:o*}", "players", described, "more", more ? json_integer(more) : NULL);
}

static bool matches(const struct player *player, const char *text)
{
    char *both = text_format("%s\n%s", player->name, player->id.text), *folded = text_fold(both);
    bool is_match = strstr(folded, text);
    free(folded);
    free(both);
    return is_match;
}

static void read_players(struct call *call, struct reader *reader)
{
    const struct list_call *state = call->state;
    struct listing listing = {call, .db = reader->db};
    list_each (map, &call->settings->maps)
        if (name_is(&map->game, call->map->game.text)) {
            struct place *place = list_add(&listing.places);
            place->map = map;
            season_current(listing.db, map->id.text, &place->season);
            place->floors = floors_list_known(call, listing.db, map, &place->season);
        }
    player_list players = {0};
    players_list(listing.db, call->map->game.text, &players);
    size_t kept = 0;
    list_each (player, &players)
        if (access_may_read_markers(call, player_shared_layer(player->id.text).text) &&
            (!state->text || matches(player, state->text)))
            players.items[kept++] = *player;
    players.count = kept;
    list_sort(&players, compare_names);
    reply_json_take(&call->request, MHD_HTTP_OK, describe_all(&listing, &players, state->limit));
    free(players.items);
    list_each (place, &listing.places)
        free(place->floors.items);
    free(listing.places.items);
}

static void clear_list_call(void *state)
{
    free(((struct list_call *)state)->text);
}

bool get_players(struct call *call, struct fault *err)
{
    struct list_call *state = CALL_STATE(call, struct list_call, clear_list_call);
    const char *text = parameter(call, "q");
    if (text && !text_is_utf8(text))
        return fail(err, FAULT_INVALID, "`q` is not UTF-8");
    *state = (struct list_call){OFFLINE_DEFAULT, text ? text_fold(text) : NULL};
    return parameter_integer(call, "limit", 0, OFFLINE_MAX, &state->limit, err) &&
           call_read_as(text || state->limit > OFFLINE_DEFAULT ? READ_SEARCHES : READ_LISTS, call,
                        read_players, NULL, err);
}
