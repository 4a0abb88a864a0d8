#include "server/maps/facts.h"

#include "core/geo/extent_json.h"
#include "core/source/bedrock/world.h"
#include "core/store/geometry/reading.h"
#include "core/store/sources/records.h"
#include "core/tiles/clusters.h"

#include <stdio.h>

json_t *json_layer(const struct layer *layer, double scale)
{
    json_t *bounds =
        layer->chunks ? json_extent(area_to_extent(layer->bounds, scale)) : json_null();
    json_t *floor = layer->floor.is_set ? json_pack("[oo]", json_plain_number(layer->floor.low),
                                                    json_plain_number(layer->floor.high))
                                        : json_null();
    return json_pack("{s:s, s:s*, s:I, s:o, s:s, s:o}", "name", layer->name.text, "title",
                     layer->title[0] ? layer->title : NULL, "chunks", (json_int_t)layer->chunks,
                     "bounds", bounds, "reduce", reduce_rule_name(layer->reduce), "floor", floor);
}

/* Gives NULL for a layer whose bounds tell where its land is. */
static json_t *describe_clusters(struct painter *painter, const struct season *season,
                                 const struct layer *layer)
{
    struct scene scene = {.layers = {.count = 1, .names = {layer->name}}};
    struct clusters clusters = clusters_find(painter, season, &scene, layer->bounds, layer->chunks);
    json_t *described = clusters.count ? json_array() : NULL;
    for (int i = 0; i < clusters.count; i++)
        json_append_take(&described, json_extent(area_to_extent(clusters.areas[i], season->scale)));
    return described;
}

json_t *json_layer_facts(struct painter *painter, const struct season *season,
                         const struct layer *layer, bool has_fog)
{
    json_t *described = json_layer(layer, season->scale);
    json_set_take(&described, "fog", json_string(has_fog ? "soft" : "hard"));
    struct layer_geometry geometry = layer_find_geometry(painter->reader->db, layer);
    json_set_take(&described, "heights", json_boolean(geometry.has_heights));
    json_set_take(&described, "blocks", json_boolean(geometry.has_blocks));
    json_t *clusters = describe_clusters(painter, season, layer);
    if (clusters)
        json_set_take(&described, "clusters", clusters);
    return described;
}

json_t *json_generated_layer(const struct source *generator, const struct layer *layer,
                             struct area area, double scale)
{
    struct layer shown = *layer;
    shown.chunks = 0;
    shown.floor = layer->floor.is_set ? layer->floor : generator->floor;
    if (!layer->title[0] && generator->title)
        snprintf(shown.title, sizeof shown.title, "%s", generator->title);
    shown.reduce = layer->has_chosen_reduce ? layer->reduce : REDUCE_MEAN;
    json_t *described = json_layer(&shown, scale);
    if (!area_contains(area, AREA_EVERYWHERE))
        json_set_take(&described, "bounds", json_extent(area_to_extent(area, scale)));
    json_set_take(&described, "fog", json_string("hard"));
    json_set_take(&described, "heights", json_false());
    json_set_take(&described, "blocks", json_false());
    json_set_take(&described, "generated", json_true());
    return described;
}

text_list layers_without_fog(struct db *db, const struct season *season)
{
    text_list layers = {0};
    for (const struct source_kind *const *kind = source_kinds; *kind; kind++)
        if ((*kind)->has_no_fog)
            sources_list_layers(db, season->id, (*kind)->id, &layers);
    return layers;
}

static json_t *describe_axis(const struct axis *axis, const char *ours)
{
    return json_pack("{s:s, s:i}", "name", axis->name[0] ? axis->name : ours, "sign",
                     axis->sign ? axis->sign : 1);
}

static json_t *json_dimension(const struct map_settings *map)
{
    return map->dimension ? json_mended_string(map->dimension) : NULL;
}

json_t *json_map_entry(const struct map_settings *map)
{
    return json_pack("{s:s, s:o, s:s, s:o*}", "id", map->id.text, "name",
                     json_mended_string(map_name(map)), "game_map", map->game.text, "dimension",
                     json_dimension(map));
}

json_t *json_map_facts_take(const struct map_settings *map, const struct season *season,
                            json_t *layers)
{
    return json_pack("{s:s, s:o, s:s, s:o, s:{s:i, s:i, s:i}, s:o, s:s, s:{s:o, s:o}, s:o,"
                     " s:{s:o, s:o}, s:s, s:o*}",
                     "id", map->id.text, "name", json_mended_string(map_name(map)), "content_key",
                     season->content_key, "scale", json_plain_number(season->scale), "tile",
                     "pixels", TILE_SIDE, "border", TILE_BORDER, "max_level", LEVEL_MAX, "layers",
                     layers, "background", map->background, "zoom", "nearest",
                     json_plain_number(map_nearest_zoom(map, season->scale)), "farthest",
                     json_plain_number(map->farthest_zoom), "minimap_span",
                     json_plain_number(map_minimap_span(map, season->scale)), "axes", "x",
                     describe_axis(&map->axes[0], "x"), "y", describe_axis(&map->axes[1], "y"),
                     "unit", map->unit[0] ? map->unit : "m", "dimension", json_dimension(map));
}

const struct source_kind *facts_add_grid(json_t **facts, struct db *db, const struct season *season)
{
    for (const struct source_kind *const *kind = source_kinds; *kind; kind++) {
        if (!(*kind)->region_side || !sources_include_kind(db, season->id, (*kind)->id))
            continue;
        json_set_take(facts, "grid",
                      json_pack("{s:o, s:o}", "chunk",
                                json_plain_number(CHUNK_SIDE * season->scale), "region",
                                json_plain_number((*kind)->region_side * season->scale)));
        if (*kind == &bedrock_world)
            json_set_take(facts, "notice", json_string(BEDROCK_NOTICE));
        return *kind;
    }
    return NULL;
}
