/* Many backups become one history: each is imported in its turn, and gets a moment. */
#include "core/base/json.h"
#include "core/source/backups/archive.h"
#include "core/source/backups/backups.h"
#include "server/commands/commands.h"
#include "server/daemon/setup.h"

struct last_moment {
    const char *map;
    int64_t time;
};

bool options_name_backups(const struct options *options)
{
    if (options->command != IMPORT || !options->source_count)
        return false;
    return options->moment
               ? text_equal(options->moment, MOMENT_AUTO)
               : options->source_count == 1 && is_folder_of_backups(options->sources[0]);
}

static void find_last_moment(void *context, struct txn *txn)
{
    struct last_moment *last = context;
    struct season season;
    struct moment moment;
    if (season_followed(txn->db, last->map, &season) &&
        moment_with_id(txn->db, season.id, season.last_moment, &moment))
        last->time = moment.time;
}

static bool import_backup(struct store *store, const struct options *given, struct backup backup,
                          struct fault *err)
{
    json_t *time = json_time(backup.time);
    struct options options = *given;
    options.sources = &backup.path;
    options.source_count = 1;
    options.db = store->path;
    options.moment = json_string_value(time);
    options.values.moment = backup.time;
    log_info("backup %s is of %s", backup.path, options.moment);
    struct diagnostics diagnostics = {0};
    struct settings *settings = settings_load(&options, store->path, NULL, &diagnostics);
    bool ok = diagnostics_log(&diagnostics, true) ? import_into(store, &options, settings, err)
                                                  : fail(err, FAULT_INVALID, "it cannot be read");
    settings_release(settings);
    archives_discard();
    json_decref(time);
    return ok || fail_at(err, "%s is passed over", backup.path);
}

/* A bad backup does not hold up the later ones, and running the command again adds the new. */
static bool import_all(struct store *store, const struct options *options, const char *map,
                       const backup_list *backups, size_t *failed, struct fault *err)
{
    struct last_moment last = {map, INT64_MIN};
    if (!writer_run(store->writer, find_last_moment, &last, err))
        return false;
    size_t old = 0, imported = 0;
    list_each (backup, backups)
        if (backup->time <= last.time)
            old++;
        else if (import_backup(store, options, *backup, err))
            imported++;
        else if (err->kind == FAULT_DISK_FULL)
            return false;
        else {
            log_warning("%s", err->message);
            ++*failed;
        }
    if (old)
        log_info("%zu backups are passed over, as they are not later than the store's last moment; "
                 "a new --db takes them all",
                 old);
    log_info("imported %zu backups; see them with: chunkmap serve --db %s", imported, store->path);
    return true;
}

/* A store is named after its source, which is here the folder. */
static struct settings *load_without_sources(const struct options *given)
{
    struct options options = *given;
    struct diagnostics diagnostics = {0};
    options.command = BACKUP;
    struct settings *settings = settings_load(&options, NULL, NULL, &diagnostics);
    if (diagnostics_log(&diagnostics, true))
        return settings;
    settings_release(settings);
    return NULL;
}

static bool import_listed(const struct options *options, const backup_list *backups, size_t *failed,
                          struct fault *err)
{
    struct settings *settings = load_without_sources(options);
    if (!settings)
        return fail(err, FAULT_INVALID, "nothing was read");
    const char *map = options->map                    ? options->map
                      : settings->default_map.text[0] ? settings->default_map.text
                                                      : settings->maps.items[0].id.text;
    struct store *store = setup_open_store(settings, "chunkmap import", err);
    bool ok = store && import_all(store, options, map, backups, failed, err);
    if (store)
        store_close(store);
    settings_release(settings);
    return ok;
}

bool import_backups(const struct options *options, struct fault *err)
{
    backup_list backups = {0};
    text_list errors = {0};
    for (int i = 0; i < options->source_count; i++)
        backups_find(options->sources[i], &backups, &errors);
    backups_sort(&backups);
    list_each (error, &errors)
        log_warning("%s", *error);
    size_t failed = errors.count;
    bool ok = (backups.count || fail(err, FAULT_NOT_FOUND, "%s holds no backup that can be read",
                                     options->sources[0])) &&
              import_listed(options, &backups, &failed, err) &&
              (!failed || fail(err, FAULT_DAMAGED, "%zu of %zu backups could not be read", failed,
                               backups.count + errors.count));
    text_list_clear(&errors);
    backups_clear(&backups);
    return ok;
}
