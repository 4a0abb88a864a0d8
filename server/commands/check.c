#include "core/store/check/check.h"
#include "core/base/log.h"
#include "core/players/rules.h"
#include "core/source/dry_run.h"
#include "core/store/store.h"
#include "server/commands/commands.h"
#include "server/commands/own_supply.h"
#include "server/config/generators.h"
#include "server/games/link.h"

#include <inttypes.h>
#include <stdio.h>

#define SOURCE_READING_TIME (10 * SECOND)

static void clear_report(struct check_report *report)
{
    text_list_clear(&report->messages);
    *report = (struct check_report){0};
}

static void repair_in(void *report, struct txn *txn)
{
    clear_report(report);
    store_check(txn->db, true, report);
}

static bool repair(const char *path, struct check_report *report, struct fault *err)
{
    struct store *store = store_open(path, "chunkmap check --repair", &player_rules, err);
    if (!store)
        return false;
    bool ok = writer_run(store->writer, repair_in, report, err);
    store_close(store);
    return ok;
}

static bool verify(const char *path, struct check_report *report, struct fault *err)
{
    struct reader *reader = reader_open(path, err);
    if (!reader)
        return false;
    db_begin_read(reader->db);
    store_check(reader->db, false, report);
    bool ok = db_end(reader->db, err);
    reader_close(reader);
    return ok;
}

static bool conclude(const char *path, const struct check_report *report, struct fault *err)
{
    int64_t lost = report->lost_pages, derived = report->derived_errors;
    if (report->other_errors)
        return fail(err, FAULT_DAMAGED,
                    "%s is damaged beyond what --repair mends; restore a backup", path);
    if (lost && report->is_repaired)
        return fail(err, FAULT_DAMAGED,
                    "%s is sound again, but %" PRId64
                    " damaged pages of level 0 are fog now. Sources "
                    "will fill them again; chunks that were pushed must be sent again",
                    path, lost);
    if (lost)
        return fail(
            err, FAULT_DAMAGED,
            "%s has %" PRId64
            " damaged pages of level 0; restore a backup, or let --repair turn them into fog",
            path, lost);
    if (derived && !report->is_repaired)
        return fail(err, FAULT_DAMAGED,
                    "%s has %" PRId64 " faults that --repair mends from level 0", path, derived);
    if (derived)
        printf("store %s: repaired %" PRId64 " faults\n", path, derived);
    else
        printf("store %s: ok (%" PRId64 " layers, %" PRId64 " pages, %" PRId64 " markers)\n", path,
               report->layers, report->pages, report->markers);
    return true;
}

static bool check_store(const char *path, bool repairs, struct fault *err)
{
    struct check_report report = {0};
    bool ok = store_check_exists(path, err) && (repairs ? repair : verify)(path, &report, err);
    if (!ok && err->kind == FAULT_DAMAGED) { /* The damage kept SQLite from going on. */
        *list_add(&report.messages) = text_copy(err->message);
        report.other_errors++;
        ok = true;
    }
    list_each (message, &report.messages)
        log_warning("%s", *message);
    ok = ok && conclude(path, &report, err);
    clear_report(&report);
    return ok;
}

static bool check_source(const struct source *source, size_t *warnings)
{
    struct dry_run run;
    bool ok = source_dry_run(source, clock_now() + SOURCE_READING_TIME, &run);
    printf("  layer %s: %s\n", source->layer.text, source->path);
    printf("    %zu chunks and %zu markers in %zu of %zu parts%s\n", run.chunks, run.markers,
           run.parts_read, run.parts, run.is_cut_short ? "; only an import reads them all" : "");
    fflush(stdout);
    list_each (message, &run.messages)
        log_warning("%s", *message);
    *warnings += run.messages.count;
    text_list_clear(&run.messages);
    return ok;
}

/* Without a store, the world is the one that a new store would have. */
static struct season season_to_ask_for(const struct settings *settings,
                                       const struct map_settings *map)
{
    struct fault ignored;
    struct season season;
    struct reader *reader = file_exists(settings->db) ? reader_open(settings->db, &ignored) : NULL;
    if (!reader || !season_current(reader->db, map->id.text, &season))
        season = (struct season){
            .id = 1, .content_key = INITIAL_CONTENT_KEY, .scale = 1, .is_current = true};
    reader_close(reader);
    season.scale = map->scale ? map->scale : season.scale;
    return season;
}

/* Asks for the tile in the middle of the layer. The client logs why that fails. */
static bool check_generator(const struct settings *settings, const struct map_settings *map,
                            const struct source *source, struct fault *err)
{
    printf("  layer %s: the generator at %s\n", source->layer.text, source->path);
    fflush(stdout);
    struct own_supply own = {.limits = settings->daemon.limits.generator};
    struct season season = season_to_ask_for(settings, map);
    struct area area = extent_to_area(generator_options(map, source).bounds, season.scale);
    struct tile_id tile = {0, (area.west + area.east) >> (TILE_SHIFT + 1),
                           (area.south + area.north) >> (TILE_SHIFT + 1)};
    bool ok = own_supply_open(&own, map, &(struct layer_list){1, {source->layer}}, err) &&
              tile_set_gather(own.set, &season, tile_window(tile, 0), err);
    if (ok) {
        struct buffer pixels = {0};
        struct image image = image_blank(&pixels, tile_window(tile, 0).area);
        tile_set_draw(own.set, source->layer.text, image);
        printf("    tile 0/%d/%d is %s\n", tile.x, tile.y,
               image_is_blank(image) ? "empty; if there is land, check the URL's path" : "sound");
        buffer_clear(&pixels);
    }
    own_supply_close(&own);
    return ok;
}

/* A Luanti world is sound without the mod. */
static bool check_link(const struct settings *settings, const struct map_settings *map)
{
    struct link_status status = link_try(settings, map);
    char *place = link_place(&map->link);
    printf("  game %s\n", place);
    if (status.state == LINK_CONNECTED)
        printf("    connected; players online: %zu\n", status.players);
    else
        printf("    %s: %s\n", link_state_names[status.state], status.problem.message);
    fflush(stdout);
    bool ok = status.state == LINK_CONNECTED || status.problem.kind == FAULT_NOT_FOUND;
    if (!ok)
        log_warning("game %s: %s", place, status.problem.message);
    free(place);
    return ok;
}

/* Loading the settings has checked the config, and found the kind of each source. */
bool check(const struct options *options, struct settings *settings, struct fault *err)
{
    size_t warnings = 0, failed = 0, unlinked = 0;
    list_each (map, &settings->maps) {
        printf("map %s\n", map->id.text);
        list_each (source, &map->sources)
            failed += !check_source(source, &warnings);
        list_each (generator, &map->generators)
            failed += !check_generator(settings, map, generator, err);
        unlinked += map->link.protocol && !check_link(settings, map);
    }
    bool is_to_come =
        (options->config || options->source_count || options->game) && !file_exists(settings->db);
    bool checks_store = options->repair || (options->db && !is_to_come);
    if (checks_store && !check_store(settings->db, options->repair, err))
        return false;
    if (failed)
        return fail(err, FAULT_DAMAGED, "%zu of the sources cannot be read as they are", failed);
    if (unlinked)
        return fail(err, FAULT_BUSY, "%zu of the games cannot be followed just now", unlinked);
    if (warnings)
        printf("it can be served, but see the warnings (%zu)\n", warnings);
    else
        puts("no mistakes found");
    return true;
}
