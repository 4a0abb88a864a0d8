#include "core/sync/sync.h"
#include "server/commands/commands.h"
#include "server/daemon/setup.h"

static bool import_source(const struct sync *sync, struct fault *err)
{
    struct sync_report report;
    bool ok = sync_run(sync, &report, err);
    list_each (error, &report.errors)
        log_warning("%s", *error);
    list_each (warning, &report.warnings)
        log_warning("%s", *warning);
    list_each (omission, &report.omissions)
        log_warning("%s", *omission);
    if (ok && report.is_paused)
        ok = fail(err, FAULT_CONFLICT, "nothing was read");
    else if (ok && report.errors.count && !report.parts_read && !report.parts_unchanged)
        ok = fail(err, FAULT_DAMAGED, "nothing of %s could be read", sync->source->path);
    else if (ok)
        sync_report_log(&report, sync->source, LOG_LEVEL_INFO);
    sync_report_clear(&report);
    return ok;
}

bool import(const struct options *options, struct settings *settings, struct fault *err)
{
    (void)options;
    struct store *store = setup_open_store(settings, "chunkmap import", err);
    if (!store)
        return false;
    struct reader *reader = setup_maps(store, settings, err) ? reader_open(store->path, err) : NULL;
    bool ok = reader;
    list_each (map, &settings->maps)
        list_each (source, &map->sources)
            ok = ok && import_source(&(struct sync){store, reader, map->id, .source = source}, err);
    reader_close(reader);
    store_close(store);
    return ok;
}
