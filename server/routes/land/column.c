/* GET /column tells the top block at a place, with its height and biome. The store keeps only
 * colours, so the answer comes from the game's files, and is about the present alone. */
#include "core/base/log.h"
#include "core/players/presence.h"
#include "core/store/masks/masks.h"
#include "core/store/pages/pages.h"
#include "core/store/sources/records.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

#include <math.h>

struct probe {
    double x, y;
    struct area place; /* It is one pixel, or empty beyond the coordinate limits. */
    struct top_block column;
};

/* Gives the first of the named layers that has land at the place, or NULL. */
static const char *find_land(const struct call *call, struct db *db, struct area place)
{
    struct masking masking = masks_load(db, &call->season);
    bool is_absent = area_is_empty(place) || masking_hides_any(&masking, place);
    masking_clear(&masking);
    for (int i = 0; i < call->layers.count && !is_absent; i++) {
        struct layer layer = layer_find(db, &call->season, call->layers.names[i].text);
        if (pages_count_chunks(db, &layer, place))
            return call->layers.names[i].text;
    }
    return NULL;
}

static const struct source *source_of_layer(const struct map_settings *map, const char *layer)
{
    list_each (source, &map->sources)
        if (name_is(&source->layer, layer))
            return source;
    return NULL;
}

/* Gives the layer of which a player's is the copy, or the layer itself. */
static const char *original_of(const struct map_settings *map, const char *layer)
{
    list_each (source, &map->sources)
        if (is_players_layer(layer) && layer_is_copy_of(layer, source->layer.text))
            return source->layer.text;
    return layer;
}

/* A player's layer is current only where they are. Elsewhere the files would tell them what others
 * have built since, and so would a refusal that depended on whether anything has changed. */
static bool is_in_sight(const struct call *call, struct db *db, const char *layer,
                        struct area place)
{
    struct live_markers *live = call->service->store->live_markers;
    const char *player = layer_owner(layer);
    struct sight sight = presence_sight(live, &call->season, player);
    struct marker *marker = presence_find(live, &call->season, player);
    json_t *fields = marker ? json_loads(marker->json, 0, NULL) : NULL;
    const json_t *height = json_object_get(fields, "height");
    bool is_seen =
        marker && access_may_read(call, marker->facts.layer) && sight_covers_chunk(&sight, place) &&
        layer_is_copy_of(
            layer,
            layer_seen_from(db, &call->season, height ? json_number_value(height) : NAN).text);
    json_decref(fields);
    marker_release(marker);
    return is_seen;
}

/* These two give why the answer is not whole, or NULL. */
static const char *read_files(const struct call *call, struct db *db, const struct source *given,
                              struct probe *probe)
{
    struct source source = source_copy(given);
    struct fault err = {0};
    source_locate(&source, &err);
    struct source_record record =
        source_record_find(db, call->season.id, source.path, source.layer.text);
    const struct source_kind *kind = source_kind_named(record.kind.text);
    const char *reason = NULL;
    if (!kind || !kind->read_column)
        reason = "this layer's source does not tell its blocks";
    else if (record.pause || !record.id)
        reason = "the game's files may hold another world than the map shows";
    else if (!kind->read_column(&source, probe->place.west, probe->place.south, &probe->column,
                                &err)) {
        log_line(LOG_LEVEL_DEBUG, "GET /column: %s", err.message);
        reason = "the game's file cannot be read just now";
    } else if (!probe->column.has_block)
        reason = "there is no open ground here";
    source_clear(&source);
    return reason;
}

static const char *look(const struct call *call, struct db *db, struct probe *probe)
{
    if (call->season.moment || call->season.is_archived)
        return "only the game's present files tell blocks; the past has colours alone";
    const char *layer = find_land(call, db, probe->place);
    if (!layer)
        return "nothing has been explored here";
    const char *original = original_of(call->map, layer);
    const struct source *source = source_of_layer(call->map, original);
    if (!source)
        return "no game's files fill this layer";
    if (!access_may_read(call, original) && !is_in_sight(call, db, layer, probe->place))
        return "a player learns blocks, heights and biomes only within their sight";
    return read_files(call, db, source, probe);
}

static void read_column(struct call *call, struct reader *reader)
{
    struct probe *probe = call->state;
    const struct top_block *column = &probe->column;
    probe->place = pixel_at_point(probe->x, probe->y, call->season.scale);
    const char *reason = look(call, reader->db, probe);
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:o, s:s?, s:s?, s:s?}", "height",
                              column->has_block ? json_integer(column->height) : json_null(),
                              "block", column->has_block ? column->block : NULL, "biome",
                              column->biome[0] ? column->biome : NULL, "reason", reason));
}

bool get_column(struct call *call, struct fault *err)
{
    struct probe *probe = CALL_STATE(call, struct probe, NULL);
    return parameter_require(call, "x", err) && parameter_require(call, "y", err) &&
           parameter_number(call, "x", &probe->x, err) &&
           parameter_number(call, "y", &probe->y, err) &&
           call_read_as(READ_COLUMNS, call, read_column, NULL, err);
}
