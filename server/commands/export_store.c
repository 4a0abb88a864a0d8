#include "server/commands/export_store.h"

#include "core/base/log.h"
#include "core/store/property.h"
#include "core/store/sources/records.h"
#include "server/commands/commands.h"
#include "server/daemon/setup.h"
#include "server/maps/source_plan.h"

#define MADE_BY_EXPORT_PROPERTY "made_by_export"

static bool is_made_by_export(const char *path)
{
    struct fault ignored; /* The export itself will tell. */
    struct reader *reader = reader_open(path, &ignored);
    char *mark = reader ? property_get(reader->db, MADE_BY_EXPORT_PROPERTY) : NULL;
    bool is_marked = mark;
    free(mark);
    reader_close(reader);
    return is_marked;
}

static void mark_store(void *context, struct txn *txn)
{
    (void)context;
    property_set(txn->db, MADE_BY_EXPORT_PROPERTY, "yes");
}

static bool plan_sources(struct settings *settings, struct fault *err)
{
    struct diagnostics diagnostics = {0};
    list_each (map, &settings->maps)
        sources_plan(map, settings->db, &diagnostics);
    return diagnostics_log(&diagnostics, true) || fail(err, FAULT_INVALID, "nothing was exported");
}

/* Other options would redraw the store, and might publish land that they had kept hidden. So a
 * source that has none gets those with which it was last read, in whichever season. */
static void recall_options(struct db *db, const char *map, struct source *source)
{
    season_list seasons = {0};
    seasons_list(db, map, &seasons);
    struct source_record record = {0};
    list_each (season, &seasons) {
        struct source_record found =
            source_record_find(db, season->id, source->path, source->layer.text);
        record = found.id && (!record.id || !season->is_archived) ? found : record;
    }
    free(seasons.items);
    char *text = source_options_load(db, record.id);
    if (text)
        source->options = json_parse(text, strlen(text), &db->fault);
    else if (record.id)
        (void)db_fail(db, FAULT_CONFLICT,
                      "the store does not say how %s was drawn; `serve` or `import` it once, with "
                      "its usual flags, or export the store alone with --db",
                      source->path);
    free(text);
}

static void recall_all_options(void *settings, struct txn *txn)
{
    list_each (map, &((struct settings *)settings)->maps)
        list_each (source, &map->sources)
            if (!source->options)
                recall_options(txn->db, map->id.text, source);
}

/* A daemon that has the store open keeps it current itself. */
static bool import_unless_served(const struct options *options, struct settings *settings,
                                 bool is_own, struct fault *err)
{
    struct store *store = setup_open_store(settings, "chunkmap export", err);
    if (!store && err->kind == FAULT_CONFLICT) {
        log_info("exporting without an import: %s", err->message);
        return true;
    }
    if (!store)
        return false;
    bool ok = (is_own ? writer_run(store->writer, mark_store, NULL, err)
                      : options->config ||
                            writer_run(store->writer, recall_all_options, settings, err)) &&
              import_into(store, options, settings, err);
    store_close(store);
    return ok;
}

bool export_prepare_store(const struct options *options, struct settings *settings,
                          struct fault *err)
{
    bool exists = store_check_exists(settings->db, err);
    /* A map that only generators draw needs a store for its content key. */
    bool needs_import =
        settings_have_sources(settings) || (!exists && settings_have_generators(settings));
    if (!needs_import || (!exists && err->kind != FAULT_NOT_FOUND))
        return exists;
    bool is_own = !exists || is_made_by_export(settings->db);
    if (!is_own && (options->layer || options->source_options.count))
        return fail(err, FAULT_INVALID,
                    "--%s is for reading a source, but export draws %s as `serve` or `import` "
                    "last did; give it to those",
                    options->layer ? "layer" : options->source_options.items[0].option->flag,
                    settings->db);
    return plan_sources(settings, err) && import_unless_served(options, settings, is_own, err);
}
