#include "core/export/export.h"
#include "core/base/log.h"
#include "core/store/property.h"
#include "core/tiles/clusters.h"
#include "server/commands/commands.h"
#include "server/commands/export_site.h"
#include "server/commands/export_store.h"
#include "server/commands/own_supply.h"
#include "server/config/generators.h"
#include "server/maps/describe.h"
#include "server/maps/floors.h"

#include <ctype.h>

/* An ending of letters asks for a format, and must not quietly give a folder of that name. */
static bool has_file_ending(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && isalpha((unsigned char)dot[1]) && !strchr(dot, '/');
}

static exporter *exporter_for(const struct options *options, struct fault *err)
{
    const char *path = options->output;
    if (options->timelapse)
        return export_timelapse;
    if (text_has_ending(path, ".png"))
        return export_picture;
    if (text_has_ending(path, ".mbtiles"))
        return export_mbtiles;
    if (!has_file_ending(path))
        return export_folder;
    fault_set(err, FAULT_INVALID,
              "cannot export to %s: name a .png, an .mbtiles, or a folder (end it with /)", path);
    return NULL;
}

/* The map is the one that the daemon would serve at its root, unless --map names another. */
static const struct map_settings *choose_map(struct db *db, const struct options *options,
                                             const struct settings *settings, struct fault *err)
{
    char *chosen = property_get(db, DEFAULT_MAP_PROPERTY);
    const struct map_settings *map = options->map
                                         ? settings_find_map(settings, options->map)
                                         : settings_default_map(settings, chosen ? chosen : "");
    free(chosen);
    struct season season;
    if (map && season_current(db, map->id.text, &season))
        return map;
    fault_set(err, FAULT_NOT_FOUND, "%s has no map \"%s\"", settings->db,
              map            ? map->id.text
              : options->map ? options->map
                             : MAIN_MAP);
    return NULL;
}

static bool is_public(const void *map, const char *layer)
{
    return name_matches_any(layer, &((const struct map_settings *)map)->public_layers);
}

/* As in the viewer, one floor stands for all: `world`, or else that at height 0. */
static text_list list_hidden_floors(struct db *db, const struct map_settings *map,
                                    const struct season *season)
{
    layer_rows floors = floors_list(db, map, season, is_public, map);
    const struct layer *shown = floor_named(&floors, WORLD_LAYER);
    shown = shown ? shown : floor_at(&floors, 0);
    text_list hidden = {0};
    list_each (floor, &floors)
        if (floor != shown)
            *list_add(&hidden) = text_copy(floor->name.text);
    if (hidden.count)
        log_info("of %zu floors, only %s is exported; --layers names another", floors.count,
                 shown->name.text);
    free(floors.items);
    return hidden;
}

/* `world` goes on top, as in the viewer. */
static bool list_public_layers(struct db *db, const struct map_settings *map,
                               struct export_job *job, struct fault *err)
{
    layer_rows layers = {0};
    text_list hidden = list_hidden_floors(db, map, &job->season);
    list_each (season, &job->times)
        layers_list(db, season, &layers);
    bool ok = !is_public(map, WORLD_LAYER) || layer_list_add(&job->scene.layers, WORLD_LAYER, err);
    list_each (layer, &layers)
        if (ok && layer->chunks && is_public(map, layer->name.text) &&
            !text_list_has(&hidden, layer->name.text))
            ok = layer_list_add(&job->scene.layers, layer->name.text, err) ||
                 fail(err, FAULT_PAST_LIMIT,
                      "map %s has more than %d public layers; name some with --layers",
                      map->id.text, LAYERS_MAX);
    free(layers.items);
    list_each (generator, &map->generators)
        if (is_public(map, generator->layer.text) && !text_list_has(&hidden, generator->layer.text))
            ok = ok && layer_list_add(&job->scene.layers, generator->layer.text, err);
    text_list_clear(&hidden);
    return ok &&
           (job->scene.layers.count || fail(err, FAULT_INVALID,
                                            "map %s has no public layers; to publish its land all "
                                            "the same, add --public, or name some with --layers",
                                            map->id.text));
}

static bool has_layer(const struct export_job *job, const char *name)
{
    list_each (season, &job->times)
        if (layer_find(job->reader->db, season, name).id)
            return true;
    return false;
}

static bool choose_layers(struct db *db, const struct options *options,
                          const struct map_settings *map, struct export_job *job, struct fault *err)
{
    if (!options->layers)
        return list_public_layers(db, map, job, err);
    const struct layer_list *named = &options->values.layers;
    for (int i = 0; i < named->count; i++)
        if (!has_layer(job, named->names[i].text) && !map_generator(map, named->names[i].text))
            return fail(err, FAULT_NOT_FOUND, "map %s has no layer \"%s\"", map->id.text,
                        named->names[i].text);
    job->scene.layers = *named;
    return true;
}

static void warn_of_remote_land(const struct export_job *job)
{
    int64_t chunks = 0;
    for (int i = 0; i < job->scene.layers.count; i++)
        chunks += layer_find(job->reader->db, &job->season, job->scene.layers.names[i].text).chunks;
    struct scene scene = {.layers = job->scene.layers};
    struct clusters clusters = clusters_find(job->painter, &job->season, &scene, job->area, chunks);
    if (!clusters.count)
        return;
    struct extent largest = area_to_extent(clusters.areas[0], job->season.scale);
    log_warning("the land lies in places far apart, so nearly all of the export is empty; for the "
                "largest alone, pass --area %.12g,%.12g,%.12g,%.12g",
                largest.west, largest.south, largest.east, largest.north);
}

/* A timelapse ends with the moment of --at, or else with the last one. */
static bool list_moments(struct db *db, struct export_job *job, struct fault *err)
{
    if (!job->season.last_moment)
        return fail(err, FAULT_NOT_FOUND,
                    "map %s has no moments to make a timelapse of; `serve` takes them as the map "
                    "changes, and `import BACKUP --moment TIME` makes them from old backups",
                    job->season.map.text);
    if (!job->season.moment && job->season.has_changed)
        log_info("the map has changed since its last moment; POST /moments to add that as a frame");
    moment_list moments = {0};
    moments_list(db, job->season.id, &moments);
    int64_t last = job->season.moment ? job->season.moment : job->season.last_moment;
    list_each (moment, &moments)
        if (moment->id <= last) {
            season_go_to(db, &job->season, moment->id);
            *list_add(&job->times) = job->season;
        }
    free(moments.items);
    if (job->times.count == 1)
        log_warning("there is only one moment, so the picture will not move");
    *err = db->fault;
    return db_ok(db);
}

static bool plan(struct export_job *job, const struct options *options,
                 const struct map_settings *map, struct own_supply *own, struct fault *err)
{
    struct db *db = job->reader->db;
    if (!season_choose(db, map->id.text, options->season, options->at, &job->scene.choice) ||
        !season_load(db, map->id.text, job->scene.choice, &job->season))
        return db_end(db, err);
    job->scene.map = map->id;
    job->name = map_name(map);
    if (!options->timelapse)
        *list_add(&job->times) = job->season;
    if ((options->timelapse && !list_moments(db, job, err)) ||
        !choose_layers(db, options, map, job, err) || !own_supply_lend(own, map, job, err))
        return false;
    struct area bounds = {0};
    list_each (season, &job->times)
        bounds = area_unite(bounds, paint_bounds(job->painter, season, &job->scene.layers));
    job->area = options->area ? extent_to_area(options->values.area, job->season.scale) : bounds;
    if (area_is_empty(area_intersect(job->area, bounds)))
        return fail(err, FAULT_NOT_FOUND, "there is nothing to export: the layers have no chunks%s",
                    options->area ? " in that area" : "");
    if (!own_supply_confine(own, job, text_has_ending(job->path, ".png"), err))
        return false;
    for (int i = 0; i < job->scene.layers.count; i++)
        log_info("exporting layer %s of map %s", job->scene.layers.names[i].text, map->id.text);
    if (!options->area && !job->supply)
        warn_of_remote_land(job);
    return true;
}

static bool export_one_map(struct painter *painter, const struct options *options,
                           const struct settings *settings, const struct map_settings *map,
                           exporter *write_out, struct fault *err)
{
    struct export_job job = {.reader = painter->reader,
                             .painter = painter,
                             .scene.soft_fog = options->soft_fog,
                             .level = options->level ? (int)options->values.level : -1,
                             .path = options->output};
    struct own_supply own = {.limits = settings->daemon.limits.generator};
    bool ok = plan(&job, options, map, &own, err) && write_out(&job, err);
    own_supply_close(&own);
    free(job.times.items);
    return ok;
}

/* A site or a folder of tiles is made to be published. One file is the operator's own. */
static void limit_layers(struct settings *settings, const struct options *options, struct db *db)
{
    if (options->site || !has_file_ending(options->output))
        maps_keep_to_recorded(settings, db);
    else
        list_each (map, &settings->maps)
            map_add_land(map, &map->public_layers);
}

bool export_map(const struct options *options, struct settings *given, struct fault *err)
{
    exporter *write_out = NULL;
    if (!options->site && !(write_out = exporter_for(options, err)))
        return false;
    struct reader *reader =
        export_prepare_store(options, given, err) ? reader_open(given->db, err) : NULL;
    if (!reader)
        return false;
    struct painter *painter = painter_new(reader);
    db_begin_read(reader->db);
    struct settings *settings = maps_describe(given, reader->db);
    limit_layers(settings, options, reader->db);
    const struct map_settings *map = db_ok(reader->db) || db_end(reader->db, err)
                                         ? choose_map(reader->db, options, settings, err)
                                         : NULL;
    bool ok = map && (write_out ? export_one_map(painter, options, settings, map, write_out, err)
                                : export_site(painter, options, settings, map, err));
    settings_release(settings);
    painter_free(painter);
    reader_close(reader);
    if (ok)
        log_info("wrote %s", options->output);
    return ok;
}
