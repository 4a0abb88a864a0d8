/* GET /players lists those whose shared layer the caller may read. */
#include "core/store/markers/markers.h"
#include "core/store/masks/masks.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

/* An old server's files know thousands of players, and open pages ask for the list often. */
enum {
    OFFLINE_DEFAULT = 200,
    OFFLINE_MAX = 10000
};

/* One of the game's maps, with its current world. */
struct place {
    const struct map_settings *map;
    struct season season;
};

typedef LIST(struct place) place_list;

struct whereabouts {
    const struct place *place; /* NULL if they are unknown */
    struct marker *marker;
    bool is_masked; /* They are online, but where is not told. */
};

/* A live marker is looked for in memory alone, as that is done for every player. */
static struct whereabouts find_player(const struct call *call, struct db *db,
                                      const place_list *places, const char *id, bool is_online)
{
    struct live_markers *live = call->service->store->live_markers;
    struct name shared = player_shared_layer(id);
    list_each (place, places) {
        if (!access_may_read_on(call, place->map, shared.text))
            continue;
        struct marker *marker =
            is_online ? live_markers_find(live, place->season.id, shared.text, LIVE_MARKER)
                      : marker_find(db, live, &place->season, player_private_layer(id).text,
                                    LAST_SEEN_MARKER);
        if (marker && is_online && masks_hide_marker(db, &place->season, marker)) {
            marker_release(marker);
            return (struct whereabouts){.is_masked = true};
        }
        if (marker)
            return (struct whereabouts){place, .marker = marker};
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
    const struct player *first = *(const struct player *const *)a,
                        *second = *(const struct player *const *)b;
    int order = strcasecmp(first->name, second->name);
    return order ? order : strcmp(first->id.text, second->id.text);
}

typedef LIST(const struct player *) player_choice;

static json_t *describe_all(const struct call *call, struct db *db, const place_list *places,
                            const player_choice *players)
{
    size_t limit = *(const int *)call->state;
    json_t *described = json_array(), *offline = json_array();
    list_each (item, players) {
        const struct player *player = *item;
        struct whereabouts where = find_player(call, db, places, player->id.text, true);
        if (where.marker || where.is_masked)
            json_append_take(&described, describe(call, player, where, true));
        else if (json_array_size(offline) < limit)
            json_append_take(
                &offline, describe(call, player,
                                   find_player(call, db, places, player->id.text, false), false));
    }
    json_array_extend(described, offline);
    json_decref(offline);
    size_t more = players->count - json_array_size(described);
    return json_pack("{s:o, s:o*}", "players", described, "more",
                     more ? json_integer((json_int_t)more) : NULL);
}

static void read_players(struct call *call, struct reader *reader)
{
    struct db *db = reader->db;
    place_list places = {0};
    list_each (map, &call->settings->maps)
        if (name_is(&map->game, call->map->game.text)) {
            struct place *place = list_add(&places);
            place->map = map;
            season_current(db, map->id.text, &place->season);
        }
    player_list players = {0};
    players_list(db, call->map->game.text, &players);
    player_choice shown = {0};
    list_each (player, &players)
        if (access_may_read(call, player_shared_layer(player->id.text).text))
            *list_add(&shown) = player;
    list_sort(&shown, compare_names);
    reply_json_take(&call->request, MHD_HTTP_OK, describe_all(call, db, &places, &shown));
    free(shown.items);
    player_list_clear(&players);
    free(places.items);
}

bool get_players(struct call *call, struct fault *err)
{
    int *limit = CALL_STATE(call, int, NULL);
    *limit = OFFLINE_DEFAULT;
    return parameter_integer(call, "limit", 0, OFFLINE_MAX, limit, err) &&
           call_read_as(*limit > OFFLINE_DEFAULT ? READ_SEARCHES : READ_LISTS, call, read_players,
                        NULL, err);
}
