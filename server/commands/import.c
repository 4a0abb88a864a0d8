#include "core/base/json.h"
#include "core/store/deferred_syncs.h"
#include "core/sync/notices.h"
#include "server/commands/commands.h"
#include "server/daemon/setup.h"

#include <inttypes.h>

static bool import_source(const struct sync *sync, struct fault *err)
{
    struct sync_report report;
    bool ok;
    while ((ok = sync_run(sync, &report, err)) && report.awaits_upload) {
        sync_report_clear(&report);
        clock_sleep(SECOND);
    }
    const text_list *messages[] = {&report.errors, &report.warnings, &report.omissions};
    for (size_t i = 0; i < COUNT(messages); i++)
        list_each (message, messages[i])
            log_warning("%s", *message);
    if (ok && report.pause && sync->source->companion.text[0] && report.pause != PAUSE_NEW_WORLD)
        log_warning("map %s stays as it was", sync->map.text);
    else if (ok && report.pause)
        ok = fail(err, FAULT_CONFLICT, "nothing was read%s",
                  report.pause == PAUSE_NEW_WORLD
                      ? "; to start a season, take \"new_season_on_wipe\": false out of the config"
                      : "; serve the store to decide, or give another --db");
    else if (ok && report.errors.count && !report.parts_read && !report.parts_unchanged)
        ok = fail(err, FAULT_DAMAGED, "nothing of %s could be read", sync->source->path);
    else if (ok)
        sync_report_log(&report, LOG_LEVEL_INFO);
    sync_report_clear(&report);
    return ok;
}

struct map_import {
    const char *map;
    bool records_moment;
    int64_t time;
    /* The jobs fill the fields below. */
    char *archive_notice;
    bool has_unrecorded_land;
    struct moment moment;
};

static void check_time(struct map_import *import, struct db *db, const struct season *season)
{
    struct moment last;
    import->has_unrecorded_land = season->has_changed;
    if (!moment_with_id(db, season->id, season->last_moment, &last) || last.time < import->time)
        return;
    json_t *time = json_time(last.time);
    (void)db_fail(
        db, FAULT_CONFLICT,
        "--moment: times must rise, but map %s already has a moment at %s; import backups "
        "oldest first, into a store that has no later moment",
        import->map, json_string_value(time));
    json_decref(time);
}

static void check_map(void *context, struct txn *txn)
{
    struct map_import *import = context;
    struct season current, followed;
    free(import->archive_notice);
    import->archive_notice = season_current(txn->db, import->map, &current)
                                 ? season_explain_archive(txn->db, &current)
                                 : NULL;
    if (!season_followed(txn->db, import->map, &followed))
        (void)db_fail(txn->db, FAULT_CONFLICT, "nothing was read");
    else if (import->records_moment)
        check_time(import, txn->db, &followed);
}

static void record_moment(void *context, struct txn *txn)
{
    struct map_import *import = context;
    struct season season;
    import->moment = (struct moment){.time = import->time, .is_permanent = true};
    if (season_followed(txn->db, import->map, &season))
        moment_take(txn, &season, &import->moment);
}

static bool import_map(struct sync sync, const struct sync_plan *plan,
                       const struct options *options, struct fault *err)
{
    struct map_import import = {sync.map.text, options->moment != NULL,
                                .time = options->values.moment};
    bool ok = writer_run(sync.store->writer, check_map, &import, err);
    if (import.archive_notice)
        log_warning("%s", import.archive_notice);
    free(import.archive_notice);
    if (ok && import.has_unrecorded_land)
        log_warning("map %s has land or markers from after its last moment, which the new moment "
                    "will show too; import old backups into a new store",
                    import.map);
    sync.may_have_moved = import.records_moment; /* Each backup lies at a path of its own. */
    sync.backup_time = import.time;
    list_each (source, &plan->sources) {
        sync.source = source;
        ok = ok && import_source(&sync, err);
    }
    if (!ok || !import.records_moment)
        return ok;
    if (!writer_run(sync.store->writer, record_moment, &import, err))
        return false;
    log_info("recorded moment %" PRId64 " of map %s", import.moment.id, import.map);
    return true;
}

static void warn_of_odd_moment(const struct options *options)
{
    if (options->values.moment > clock_calendar() / SECOND)
        log_warning("--moment %s lies in the future, and no moment is taken unasked until then",
                    options->moment);
    if (!options->db && !options->config)
        log_warning("a source at another path gets another store; to gather backups into one "
                    "history, give each import and `serve` the same --db");
}

static void list_peers(const struct sync *sync, sync_plans *peers)
{
    const struct settings *settings = sync->owner;
    list_each (map, &settings->maps) {
        struct sync_plan plan = settings_sync_plan(settings, map);
        sync_plans_add_peer(peers, &plan, &sync->map, &sync->game);
    }
}

bool import_into(struct store *store, const struct options *options, struct settings *settings,
                 struct fault *err)
{
    struct reader *reader = setup_maps(store, settings, err) ? reader_open(store->path, err) : NULL;
    bool ok = reader;
    list_each (map, &settings->maps) {
        struct sync_plan plan = settings_sync_plan(settings, map);
        struct sync sync = sync_of_plan(store, reader, &plan);
        sync.list_peers = list_peers;
        sync.owner = settings;
        ok = ok && (!map->sources.count || import_map(sync, &plan, options, err));
    }
    reader_close(reader);
    return ok;
}

bool import(const struct options *options, struct settings *settings, struct fault *err)
{
    if (settings_have_generators(settings) && !settings_have_sources(settings))
        return fail(err, FAULT_INVALID,
                    "a generator is never stored, so there is nothing to import; serve it, or "
                    "export an --area");
    if (options->moment)
        warn_of_odd_moment(options);
    struct store *store = setup_open_store(settings, "chunkmap import", err);
    if (!store)
        return false;
    writer_defer_syncs(store->writer);
    bool ok = import_into(store, options, settings, err) && writer_resume_syncs(store->writer, err);
    store_close(store);
    return ok;
}
