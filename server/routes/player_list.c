/* GET /players lists those whose shared layer the caller may read. */
#include "core/store/markers/markers.h"
#include "server/routes/access.h"

/* One of the game's maps, with its current world. */
struct place {
    const struct map_settings *map;
    struct world world;
};

typedef LIST(struct place) place_list;

struct whereabouts {
    const struct place *place; /* NULL if they are unknown */
    struct marker *marker;
};

static struct whereabouts find_marker(const struct call *call, struct db *db,
                                      const place_list *places, const char *id, const char *layer,
                                      const char *marker_id)
{
    list_each (place, places) {
        if (!access_may_read_on(call, place->map, player_shared_layer(id).text))
            continue;
        struct marker *marker =
            marker_find(db, call->site->store->live_markers, &place->world, layer, marker_id);
        if (marker)
            return (struct whereabouts){place, marker};
    }
    return (struct whereabouts){0};
}

/* Of the marker, only its position is told: a last seen one lies in the private layer. */
static json_t *describe(const struct call *call, const struct player *player,
                        struct whereabouts where, bool is_online)
{
    json_t *fields = where.marker ? json_loads(where.marker->json, 0, NULL) : NULL;
    json_t *described = json_pack(
        "{s:s, s:s, s:b, s:s?, s:O?, s:O?, s:O?, s:O?, s:b}", "id", player->id.text, "name",
        player->name, "online", is_online, "map", where.place ? where.place->map->id.text : NULL,
        "x", json_object_get(fields, "x"), "y", json_object_get(fields, "y"), "height",
        json_object_get(fields, "height"), "heading", json_object_get(fields, "heading"), "ally",
        access_is_ally(call, player->id.text));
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

static void read_players(struct call *call, struct reader *reader)
{
    struct db *db = reader->db;
    place_list places = {0};
    list_each (map, &call->settings->maps)
        if (name_is(&map->game, call->map->game.text)) {
            struct place *place = list_add(&places);
            place->map = map;
            world_current(db, map->id.text, &place->world);
        }
    player_list players = {0};
    players_list(db, call->map->game.text, &players);
    list_sort(&players, compare_names);
    json_t *online = json_array(), *offline = json_array();
    list_each (player, &players) {
        const char *id = player->id.text;
        if (!access_may_read(call, player_shared_layer(id).text))
            continue;
        struct whereabouts where =
            find_marker(call, db, &places, id, player_shared_layer(id).text, LIVE_MARKER);
        bool is_online = where.marker;
        if (!is_online)
            where =
                find_marker(call, db, &places, id, player_private_layer(id).text, LAST_SEEN_MARKER);
        json_append_take(is_online ? &online : &offline, describe(call, player, where, is_online));
    }
    json_t *all = json_array_extend(online, offline) == 0 ? online : NULL;
    reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:O}", "players", all));
    json_decref(online);
    json_decref(offline);
    player_list_clear(&players);
    free(places.items);
}

bool get_players(struct call *call, struct fault *err)
{
    return call_read_as(READ_LISTS, call, read_players, NULL, err);
}
