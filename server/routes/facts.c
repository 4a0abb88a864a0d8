/* What a client or a monitor wants to know before anything else. */
#include "core/geo/extent_json.h"
#include "server/routes/access.h"

static json_t *describe_layer(const struct layer *layer, double scale)
{
    json_t *bounds =
        layer->chunks ? json_extent(area_to_extent(layer->bounds, scale)) : json_null();
    return json_pack("{s:s, s:s*, s:I, s:o}", "name", layer->name.text, "title",
                     layer->title[0] ? layer->title : NULL, "chunks", (json_int_t)layer->chunks,
                     "bounds", bounds);
}

static json_t *describe_layers(const struct call *call, struct db *db)
{
    layer_rows layers = {0};
    layers_list(db, call->world.id, &layers);
    json_t *described = json_array();
    list_each (layer, &layers)
        if (access_may_read(call, layer->name.text))
            json_append_take(&described, describe_layer(layer, call->world.scale));
    free(layers.items);
    return described;
}

static json_t *describe_axis(const struct axis *axis, const char *ours)
{
    return json_pack("{s:s, s:i}", "name", axis->name[0] ? axis->name : ours, "sign",
                     axis->sign ? axis->sign : 1);
}

struct info {
    json_t *sources;
};

static void clear_info(void *state)
{
    json_decref(((struct info *)state)->sources);
}

static void read_info(struct call *call, struct reader *reader)
{
    const struct map_settings *map = call->map;
    const struct info *info = call->state;
    reply_json_take(
        &call->request, MHD_HTTP_OK,
        json_pack("{s:s, s:o, s:s, s:o, s:{s:i, s:i, s:i}, s:o, s:s, s:{s:o, s:o}, s:o,"
                  " s:{s:o, s:o}, s:O*}",
                  "id", map->id.text, "name", json_mended_string(map_name(map)), "content_key",
                  call->world.content_key, "scale", json_plain_number(call->world.scale), "tile",
                  "pixels", TILE_SIDE, "border", TILE_BORDER, "max_level", LEVEL_MAX, "layers",
                  describe_layers(call, reader->db), "background", map->background, "zoom",
                  "nearest", json_plain_number(map_nearest_zoom(map, call->world.scale)),
                  "farthest", json_plain_number(map->farthest_zoom), "minimap_span",
                  json_plain_number(map_minimap_span(map, call->world.scale)), "axes", "x",
                  describe_axis(&map->axes[0], "x"), "y", describe_axis(&map->axes[1], "y"),
                  "sources", info->sources));
}

bool get_info(struct call *call, struct fault *err)
{
    struct info *info = CALL_STATE(call, struct info, clear_info);
    struct syncer *syncer = site_syncer(call->site, call->map->id.text);
    if (access_is_admin(call))
        info->sources = syncer ? syncer_describe(syncer) : json_array();
    return call_read(call, read_info, err);
}

static void read_health(struct call *call, struct reader *reader)
{
    (void)reader;
    reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"));
}

bool get_health(struct call *call, struct fault *err)
{
    return call_read_urgently(call, read_health, err);
}

bool get_ready(struct call *call, struct fault *err)
{
    list_each (map, &call->settings->maps) {
        struct syncer *syncer = site_syncer(call->site, map->id.text);
        if (syncer && (!call->names_map || map == call->map) && !syncer_is_ready(syncer))
            return fail(err, FAULT_BUSY, "a source of map \"%s\" has not been read yet",
                        map->id.text);
    }
    reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:s}", "status", "ready"));
    return true;
}
