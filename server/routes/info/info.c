/* What a client or a monitor wants to know before anything else. */
#include "core/store/branding.h"
#include "core/store/masks/masked_land.h"
#include "server/maps/facts.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/info/source_facts.h"
#include "server/routes/pictures/generated.h"
#include "server/routes/pictures/known_floors.h"
#include "server/routes/players/caller.h"
#include "server/routes/players/sign_in.h"

static json_t *describe_floors(const layer_rows *floors)
{
    json_t *described = json_array();
    list_each (layer, floors)
        json_append_take(&described, json_pack("{s:s, s:s*, s:[o, o]}", "layer", layer->name.text,
                                               "title", layer->title[0] ? layer->title : NULL,
                                               "floor", json_plain_number(layer->floor.low),
                                               json_plain_number(layer->floor.high)));
    return described;
}

static void add_owner(json_t **described, const layer_rows *floors, const char *layer)
{
    const struct layer *floor = floor_shown_by(floors, layer);
    json_set_take(described, "player", json_string(layer_owner(layer)));
    json_set_take(described, "copy_of", json_string(floor ? floor->name.text : WORLD_LAYER));
}

static json_t *describe_layers(const struct call *call, struct db *db, const layer_rows *floors)
{
    layer_rows layers = {0};
    text_list patterns = access_list_patterns(call);
    layers_list_like(db, &call->season, &patterns, &layers);
    text_list_clear(&patterns);
    layers_add_generated(db, call->map, &call->season, &layers);
    text_list without_fog = layers_without_fog(db, &call->season);
    struct masking masking = masks_load(db, &call->season);
    json_t *described = json_array();
    list_each (layer, &layers) {
        if (!access_may_read(call, layer->name.text))
            continue;
        masked_measure(db, &masking, layer);
        json_t *generated = json_layer_if_generated(call, layer);
        bool has_fog = !name_matches_any(layer->name.text, &without_fog);
        json_t *entry =
            generated ? generated : json_layer_facts(call->painter, &call->season, layer, has_fog);
        if (is_players_layer(layer->name.text))
            add_owner(&entry, floors, layer->name.text);
        json_append_take(&described, entry);
    }
    masking_clear(&masking);
    text_list_clear(&without_fog);
    free(layers.items);
    return described;
}

/* The loop finds these out for the query. */
struct info {
    status_list statuses;
    generator_reports generators;
    bool offers_sign_in;
    bool tells_of_stalls; /* The caller reads all layers, as the operator does. */
    json_t *game;         /* Only the admin is told of a game link. */
};

static void clear_info(void *info)
{
    status_list_clear(&((struct info *)info)->statuses);
    generator_reports_clear(&((struct info *)info)->generators);
    json_decref(((struct info *)info)->game);
}

static json_t *describe_link(struct link *link)
{
    struct link_status status = link_status(link);
    char *place = link_place(link_settings_of(link));
    json_t *described =
        json_pack("{s:o, s:s, s:I, s:o?}", "link", json_mended_string(place), "state",
                  link_state_names[status.state], "players", (json_int_t)status.players, "error",
                  status.problem.kind ? json_mended_string(status.problem.message) : NULL);
    free(place);
    return described;
}

static void read_info(struct call *call, struct reader *reader)
{
    const struct info *info = call->state;
    layer_rows floors = floors_list_known(call, reader->db, call->map, &call->season);
    json_t *facts =
        json_map_facts_take(call->map, &call->season, describe_layers(call, reader->db, &floors));
    json_set_take(&facts, "floors", describe_floors(&floors));
    free(floors.items);
    json_set_take(&facts, "players_layer", json_string(ALL_PLAYERS_LAYER));
    const struct source_kind *kind = facts_add_grid(&facts, reader->db, &call->season);
    json_set_take(&facts, "columns",
                  json_boolean(kind && kind->read_column && call->map->sources.count));
    json_set_take(&facts, "branding", branding_load(reader->db, call->map->game.text));
    json_set_take(&facts, "sign_in", json_boolean(info->offers_sign_in));
    json_set_take(&facts, "you", json_caller(call, reader->db));
    if (access_is_admin(call))
        json_set_take(
            &facts, "sources",
            json_source_facts(reader->db, call->map->id.text, &info->statuses, &info->generators));
    if (info->tells_of_stalls)
        json_set_take(&facts, "stalled", json_stalled_source(&info->statuses));
    if (info->game)
        json_set_take(&facts, "game", json_incref(info->game));
    if (call->season.moment)
        json_set_take(&facts, "at", json_integer(call->season.moment));
    reply_json_take(&call->request, MHD_HTTP_OK, facts);
}

bool get_info(struct call *call, struct fault *err)
{
    struct info *info = CALL_STATE(call, struct info, clear_info);
    info->offers_sign_in = sign_in_is_possible(call);
    if (access_is_admin(call))
        info->generators = generators_report(call->service->generators, call->map->id.text);
    struct syncer *syncer = service_syncer(call->service, call->map->id.text);
    info->tells_of_stalls = syncer && call->token && access_may_read(call, "*");
    if (info->tells_of_stalls)
        info->statuses = syncer_statuses(syncer);
    struct link *link = links_find(&call->service->links, call->map->game.text);
    if (link && access_is_admin(call))
        info->game = describe_link(link);
    return call_read(call, read_info, err);
}

static void read_health(struct call *call, struct reader *reader)
{
    if (store_file_check_in_place(call->service->store->file, &reader->db->fault))
        reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"));
}

bool get_health(struct call *call, struct fault *err)
{
    return call_read_urgently(call, read_health, NULL, err);
}

bool get_ready(struct call *call, struct fault *err)
{
    list_each (map, &call->settings->maps) {
        struct syncer *syncer = service_syncer(call->service, map->id.text);
        if (syncer && (!call->names_map || map == call->map) && !syncer_is_ready(syncer))
            return fail(err, FAULT_BUSY, "a source of map \"%s\" has not been read yet",
                        map->id.text);
    }
    reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:s}", "status", "ready"));
    return true;
}
