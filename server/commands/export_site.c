#include "server/commands/export_site.h"

#include "core/base/asset.h"
#include "core/base/file.h"
#include "core/base/log.h"
#include "core/export/site_tiles.h"
#include "core/minimap/icon_folder.h"
#include "core/players/listing.h"
#include "core/store/markers/marker_query.h"
#include "core/store/masks/masked_land.h"
#include "server/commands/own_supply.h"
#include "server/commands/site_branding.h"
#include "server/maps/branding/preview.h"
#include "server/maps/facts.h"
#include "server/maps/generated_layers.h"

#include <inttypes.h>

enum {
    MARKERS_PER_PAGE = 10000
};

extern const struct asset viewer_assets[];

struct site_export {
    const struct options *options;
    struct painter *painter;
    struct db *db;
    struct site_files files;
    LIST(struct export_job *) jobs;
    struct generator_limits limits;
    LIST(struct own_supply *) supplies;
    json_t *maps;
    struct layer_list found; /* those of --layers that some map has */
    size_t layer_count, marker_count;
};

/* A map's files lie in a folder of their own. Its name has a prefix, as has a layer's, because ".."
 * is a valid name for either. */
struct map_export {
    struct site_export *site;
    const struct map_settings *map;
    struct season season;
    char *folder;
};

static bool includes_layer(const void *context, const char *layer)
{
    const struct map_export *export = context;
    const struct options *options = export->site->options;
    return options->layers ? layer_list_has(&options->values.layers, layer)
                           : name_matches_any(layer, &export->map->public_layers);
}

static void note_found(struct site_export *site, const char *layer)
{
    struct fault impossible;
    if (site->options->layers)
        layer_list_add(&site->found, layer, &impossible);
}

static bool supply_job(struct map_export *export, struct export_job *job)
{
    struct site_export *site = export->site;
    struct own_supply *own = *list_add(&site->supplies) = NEW(struct own_supply);
    own->limits = site->limits;
    own->margin = TILE_BORDER;
    bool ok = db_ok(site->db) && own_supply_lend(own, export->map, job, &site->db->fault) &&
              own_supply_confine(own, job, false, &site->db->fault);
    site->painter->supply = NULL;
    return ok;
}

static void add_tiles(struct map_export *export, const struct layer *layer, struct area area,
                      bool has_fog)
{
    struct site_export *site = export->site;
    struct export_job *job = *list_add(&site->jobs) = NEW(struct export_job);
    *job = (struct export_job){
        site->painter->reader, site->painter, export->season,
        .scene = {.soft_fog = has_fog, .layers = {.count = 1, .names = {layer->name}}},
        .area = area};
    if (world_generator(export->map, &export->season, layer->name.text) && !supply_job(export, job))
        return;
    char *folder = text_format("%s/layer-%s", export->folder, layer->name.text);
    site_files_add_layer(&site->files, folder, job);
    free(folder);
    site->layer_count++;
    log_info("exporting layer %s of map %s", layer->name.text, export->map->id.text);
}

static struct area exported_area(const struct map_export *export)
{
    const struct options *options = export->site->options;
    return options->area ? extent_to_area(options->values.area, export->season.scale)
                         : AREA_EVERYWHERE;
}

/* Gives their descriptions. */
static json_t *add_layers(struct map_export *export)
{
    const struct options *options = export->site->options;
    struct db *db = export->site->db;
    struct area area = exported_area(export);
    layer_rows layers = {0};
    layers_list_with_generated(db, export->map, &export->season, &layers);
    text_list without_fog = layers_without_fog(db, &export->season);
    json_t *described = json_array();
    list_each (layer, &layers) {
        if (!includes_layer(export, layer->name.text))
            continue;
        note_found(export->site, layer->name.text);
        const struct source *generator =
            world_generator(export->map, &export->season, layer->name.text);
        if (generator) {
            struct area drawn =
                area_intersect(generator_area(export->map, &export->season, generator), area);
            json_append_take(&described,
                             json_generated_layer(generator, layer, drawn, export->season.scale));
            add_tiles(export, layer, drawn, false);
            continue;
        }
        struct masking masking = masks_load(db, &export->season);
        if (options->area)
            masking_hide_outside(&masking, area);
        masked_measure(db, &masking, layer);
        masking_clear(&masking);
        layer->bounds = area_intersect(layer->bounds, area);
        bool has_fog = !name_matches_any(layer->name.text, &without_fog);
        json_append_take(&described,
                         json_layer_facts(export->site->painter, &export->season, layer, has_fog));
        if (layer->chunks)
            add_tiles(export, layer, area, has_fog);
    }
    text_list_clear(&without_fog);
    free(layers.items);
    return described;
}

/* Markers with a ttl live in the daemon's memory, and are left out. */
static void add_markers(struct map_export *export)
{
    struct site_export *site = export->site;
    struct marker_query query = {includes_layer,
                                 export,
                                 site->options->area != NULL,
                                 site->options->values.area,
                                 .skips_live = true,
                                 .limit = MARKERS_PER_PAGE};
    struct buffer json = {0};
    buffer_append_text(&json, "{\"markers\":[");
    const char *separator = "";
    for (bool has_more = true; has_more;) {
        struct marker_page page = {0};
        markers_list_known(site->db, NULL, &export->season, &query, &page);
        list_each (marker, &page.markers) {
            buffer_append_text(&json, separator);
            buffer_append_text(&json, marker->json);
            separator = ",";
            query.after = marker->rank;
            note_found(site, marker->rank.layer);
        }
        site->marker_count += page.markers.count;
        has_more = page.has_more && db_ok(site->db);
        marker_page_clear(&page);
    }
    buffer_append_text(&json, "],\"next\":null}\n");
    site_files_add_take(&site->files, path_join(export->folder, "markers.json"), json);
}

/* Gives the names of their files. */
static json_t *add_icons(struct map_export *export)
{
    const char *folder = export->map->icons;
    text_list names = {0};
    struct fault err;
    if (folder && !folder_list(folder, &names, &err))
        log_warning("the site has no icons: %s", err.message);
    json_t *added = json_array();
    list_each (name, &names) {
        if (!text_has_ending(*name, ".png"))
            continue;
        char *path = path_join(folder, *name);
        struct buffer png = {0};
        if (text_is_utf8(*name) && icon_read(path, &png)) {
            site_files_add_take(&export->site->files,
                                text_format("%s/icons/%s", export->folder, *name), png);
            json_append_take(&added, json_string(*name));
        } else {
            log_warning("left out %s: an icon is a PNG of at most 1 MiB, with a name in UTF-8",
                        path);
            buffer_clear(&png);
        }
        free(path);
    }
    text_list_clear(&names);
    return added;
}

static json_t *add_branding(struct map_export *export)
{
    const struct options *options = export->site->options;
    text_list layers =
        options->layers ? text_split(options->layers) : text_list_copy(&export->map->public_layers);
    struct buffer preview = preview_draw(export->site->painter, &export->season, export->map,
                                         &layers, exported_area(export));
    text_list_clear(&layers);
    site_files_add_take(&export->site->files, path_join(export->folder, PREVIEW_FILE), preview);
    return site_add_branding(&export->site->files, export->site->db, export->map, export->folder);
}

static void add_info(struct map_export *export, json_t *layers, json_t *icons)
{
    json_t *info = json_map_facts_take(export->map, &export->season, layers);
    facts_add_grid(&info, export->site->db, &export->season);
    json_set_take(&info, "icons", icons);
    json_set_take(&info, "branding", add_branding(export));
    site_files_add_summary_take(&export->site->files, path_join(export->folder, "info.json"), info);
}

static void add_map(struct site_export *site, const struct map_settings *map)
{
    const struct options *options = site->options;
    struct map_export export = {.site = site, .map = map};
    struct season_choice choice;
    if (!season_choose(site->db, map->id.text, options->season, options->at, &choice) ||
        !season_load(site->db, map->id.text, choice, &export.season))
        return;
    export.folder = text_format("map-%s", map->id.text);
    json_t *layers = add_layers(&export);
    add_markers(&export);
    add_info(&export, layers, add_icons(&export));
    json_append_take(&site->maps, json_map_entry(map));
    free(export.folder);
}

static bool is_stored(struct db *db, const struct map_settings *map)
{
    season_list seasons = {0};
    seasons_list(db, map->id.text, &seasons);
    free(seasons.items);
    return seasons.count;
}

/* --layers does not open a private map unless that is the chosen one. */
static void consider_map(struct site_export *site, const struct map_settings *map, bool is_chosen)
{
    if (!is_stored(site->db, map))
        log_warning("left out map %s, which has not been served or imported yet", map->id.text);
    else if (!map->public_layers.count && !(is_chosen && site->options->layers))
        log_info("left out map %s, which has no public layers", map->id.text);
    else
        add_map(site, map);
}

static bool add_maps(struct site_export *site, const struct settings *settings,
                     const struct map_settings *first, struct fault *err)
{
    const struct options *options = site->options;
    bool is_for_one_map = options->map || options->area || options->at || options->season;
    list_each (map, &settings->maps)
        if (map == first || !is_for_one_map)
            consider_map(site, map, map == first);
    if (!db_ok(site->db))
        return db_end(site->db, err);
    if (!json_array_size(site->maps))
        return fail(err, FAULT_INVALID,
                    "there is no map with public layers; to publish the land all the same, add "
                    "--public, or name some with --layers");
    for (int i = 0; i < options->values.layers.count; i++)
        if (!layer_list_has(&site->found, options->values.layers.names[i].text))
            return fail(err, FAULT_NOT_FOUND, "no map of the site has a layer \"%s\"",
                        options->values.layers.names[i].text);
    if (!site->layer_count && !site->marker_count)
        log_warning("the site is empty: its layers have no chunks or markers");
    return true;
}

static void append_replacing(struct buffer *out, const char *text, const char *old, const char *new)
{
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        buffer_printf(out, "%.*s%s", (int)(found - text), text, new);
    buffer_append_text(out, text);
}

static bool links_to(const char *page, const struct asset *asset)
{
    char *link = text_format("\"viewer/%s\"", asset->name);
    bool does = strstr(page, link);
    free(link);
    return does;
}

/* The viewer's folder is named after its content, so that neither a cache nor a killed run mixes
 * the files of two versions. The page's mark names the map that it opens on. */
static void add_viewer(struct site_files *files, struct db *db, const struct map_settings *first)
{
    const char *page = "";
    for (const struct asset *asset = viewer_assets; asset->name; asset++)
        if (text_equal(asset->name, "index.html"))
            page = asset->bytes;
    uint64_t hash = 0;
    for (const struct asset *asset = viewer_assets; asset->name; asset++)
        if (links_to(page, asset))
            hash = XXH3_64bits_withSeed(asset->bytes, asset->size, hash);
    char *folder = text_format("viewer-%08" PRIx32, (uint32_t)hash);
    for (const struct asset *asset = viewer_assets; asset->name; asset++)
        if (links_to(page, asset))
            site_files_add_take(
                files, path_join(folder, asset->name),
                (struct buffer){duplicate(asset->bytes, asset->size), asset->size, asset->size});
    char *link = text_format("\"%s/", folder),
         *mark = text_format("<html data-site=\"%s\" ", first->id.text);
    struct buffer linked = {0}, marked = {0};
    append_replacing(&linked, page, "\"viewer/", link);
    buffer_append(&linked, "", 1);
    append_replacing(&marked, (const char *)linked.bytes, "<html ", mark);
    buffer_append(&marked, "", 1);
    site_files_add_take(files, text_copy("index.html"),
                        site_brand_page((const char *)marked.bytes, db, first));
    buffer_clear(&marked);
    buffer_clear(&linked);
    free(mark);
    free(link);
    free(folder);
}

static const char *opening_map(const json_t *maps, const struct map_settings *wanted)
{
    const char *id = NULL;
    for (size_t i = json_array_size(maps); i-- && !(id && name_is(&wanted->id, id));)
        id = json_string_value(json_object_get(json_array_get(maps, i), "id"));
    return id;
}

bool export_site(struct painter *painter, const struct options *options,
                 const struct settings *settings, const struct map_settings *first,
                 struct fault *err)
{
    struct site_export site = {options, painter, painter->reader->db,
                               .limits = settings->daemon.limits.generator, .maps = json_array()};
    bool ok = add_maps(&site, settings, first, err);
    if (ok) {
        site_files_add_json_take(&site.files, text_copy("maps.json"),
                                 json_pack("{s:O}", "maps", site.maps));
        add_viewer(&site.files, site.db,
                   settings_find_map(settings, opening_map(site.maps, first)));
        ok = site_files_write(&site.files, options->output, err);
    }
    site_files_clear(&site.files);
    list_each (job, &site.jobs)
        free(*job);
    free(site.jobs.items);
    list_each (own, &site.supplies) {
        own_supply_close(*own);
        free(*own);
    }
    free(site.supplies.items);
    json_decref(site.maps);
    return ok;
}
