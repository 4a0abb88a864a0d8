/* GET /tiles/first-view gives the tiles that the viewer will most likely open on, so that its page
 * can ask before its script has come. The choices follow layers.js and world-map.js. Where the
 * viewer chooses otherwise, it only has to ask again. */
#include "core/store/masks/masked_land.h"
#include "server/maps/facts.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/pictures/tile_batch.h"
#include "server/routes/players/caller.h"

#include <math.h>

#define MARGIN_SHARE 0.04

enum {
    SCREEN_SIDE_MAX = 32768,
    LEVEL_TILES_MAX = 128,
    VISIT_MINIMAP_SPANS = 2,
};

struct ground {
    struct area bounds;
    bool has_hard_edges;
};

static void add_if_it_has_land(struct call *call, struct db *db, const struct masking *masking,
                               const char *name, struct ground *ground)
{
    if (!access_may_read(call, name))
        return;
    struct layer layer = layer_find(db, &call->season, name);
    masked_measure(db, masking, &layer);
    if (layer.chunks && layer_list_add(&call->layers, name, &db->fault))
        ground->bounds = area_unite(ground->bounds, layer.bounds);
}

/* A player's ground is their team's, if that has land. */
static struct ground choose_layers(struct call *call, struct db *db)
{
    struct ground ground = {0};
    struct masking masking = masks_load(db, &call->season);
    json_t *you = json_caller(call, db), *name;
    size_t i;
    json_array_foreach (json_object_get(json_object_get(you, "team"), "layers"), i, name)
        add_if_it_has_land(call, db, &masking, json_string_value(name), &ground);
    json_decref(you);
    if (!call->layers.count)
        add_if_it_has_land(call, db, &masking, WORLD_LAYER, &ground);
    masking_clear(&masking);
    text_list without_fog = layers_without_fog(db, &call->season);
    for (int i = 0; i < call->layers.count; i++)
        ground.has_hard_edges |= name_matches_any(call->layers.names[i].text, &without_fog);
    text_list_clear(&without_fog);
    return ground;
}

static struct view place_view(const struct call *call, struct view view, struct area land)
{
    double scale = call->season.scale;
    struct extent bounds = area_to_extent(land, scale);
    double margin = MARGIN_SHARE * fmax(bounds.east - bounds.west, bounds.north - bounds.south);
    bounds = (struct extent){bounds.west - margin, bounds.south - margin, bounds.east + margin,
                             bounds.north + margin};
    if (!parameter(call, "x")) {
        view.centre =
            (struct point){(bounds.west + bounds.east) / 2, (bounds.south + bounds.north) / 2};
        view.span = INFINITY;
        view.span = view_clamp_span(view, 0, 0, &bounds);
    } else if (!view.span) {
        view.span = VISIT_MINIMAP_SPANS * map_minimap_span(call->map, scale);
    }
    bounds = (struct extent){fmin(bounds.west, view.centre.x), fmin(bounds.south, view.centre.y),
                             fmax(bounds.east, view.centre.x), fmax(bounds.north, view.centre.y)};
    view.span = view_clamp_span(view, map_nearest_zoom(call->map, scale), call->map->farthest_zoom,
                                &bounds);
    return view;
}

static void name_batch(struct tile_batch *batch)
{
    const struct scene *scene = &batch->spec.scene;
    struct buffer *location = &batch->location;
    buffer_printf(location, "%d?layers=", batch->tiles[0].level);
    for (int i = 0; i < scene->layers.count; i++)
        buffer_printf(location, "%s%s", i ? "," : "", scene->layers.names[i].text);
    buffer_printf(location, "&fog=%s&places=", scene->soft_fog ? "soft" : "hard");
    for (size_t i = 0; i < batch->count; i++)
        buffer_printf(location, "%s%d,%d", i ? "," : "", batch->tiles[i].x, batch->tiles[i].y);
    buffer_append(location, "", 1);
}

static void choose_tiles(struct call *call, struct reader *reader)
{
    struct tile_batch *batch = call->state;
    struct ground ground = choose_layers(call, reader->db);
    if (!call->layers.count || !scene_of_call(call, &batch->spec.scene, &reader->db->fault))
        return;
    batch->spec.scene.soft_fog = !ground.has_hard_edges;
    struct view view = place_view(call, batch->view, ground.bounds);
    struct cover_rules rules = {call->season.scale, LEVEL_TILES_MAX, false};
    int level = view_level(view, rules);
    tile_list tiles = {0};
    view_cover(view, rules, &tiles);
    list_each (tile, &tiles)
        if (tile->level == level && batch->count < BATCH_TILES_MAX)
            batch->tiles[batch->count++] = *tile;
    free(tiles.items);
    name_batch(batch);
}

static bool answer(struct call *call, struct fault *err)
{
    if (((struct tile_batch *)call->state)->count)
        return tile_batch_answer(call, err);
    reply_buffer_take(&call->request, MHD_HTTP_OK, "application/octet-stream", &(struct buffer){0});
    return true;
}

bool get_first_view(struct call *call, struct fault *err)
{
    return parse_view(call, SCREEN_SIDE_MAX, &tile_batch_begin(call)->view, err) &&
           call_read_as(READ_LISTS, call, choose_tiles, answer, err);
}
