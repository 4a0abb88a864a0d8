#include "server/setup.h"

#include "core/base/log.h"
#include "core/store/parts.h"
#include "core/store/schema.h"
#include "core/store/worlds.h"

static bool is_empty_folder(const char *path)
{
    text_list names = {0};
    struct fault ignored;
    bool is_empty = folder_list(path, &names, &ignored) && !names.count;
    text_list_clear(&names);
    return is_empty;
}

static bool was_read_before(const char *store_path, const char *source_path)
{
    struct fault ignored;
    struct db *db = schema_recognise(store_path, &ignored)
                        ? db_open(store_path, SQLITE_OPEN_READONLY, &ignored)
                        : NULL;
    bool is_known = db && source_record_find(db, 0, source_path, "").kind.text[0];
    db_close(db);
    return is_known;
}

/* A typing mistake should stop us. A save that is not there yet, or not just now, should not. */
static bool check_source(const struct settings *settings, const struct source *source,
                         struct fault *err)
{
    return source_kind_of(source->path, "", err) || is_empty_folder(source->path) ||
           was_read_before(settings->db, source->path);
}

static bool check_sources(const struct settings *settings, const struct map_settings *map,
                          struct fault *err)
{
    list_each (source, &map->sources) {
        if (!check_source(settings, source, err))
            return false;
        for (const struct source *other = map->sources.items; other < source; other++)
            if (name_is(&other->layer, source->layer.text))
                return fail(err, FAULT_CONFLICT,
                            "two sources would fill layer \"%s\": %s and %s; give one a layer or "
                            "a map of its own",
                            source->layer.text, other->path, source->path);
    }
    return true;
}

struct map_setup {
    const struct settings *settings;
    name_list stored;
};

static void create_maps(void *context, struct txn *txn)
{
    struct map_setup *setup = context;
    list_each (map, &setup->settings->maps)
        map_create(txn, map->id.text);
    if (!db_run_plain(txn->db, "SELECT count(*) FROM maps"))
        map_create(txn, MAIN_MAP);
    setup->stored.count = 0;
    maps_list(txn->db, &setup->stored);
}

static bool set_up_maps(struct store *store, struct settings *settings, struct fault *err)
{
    struct map_setup setup = {.settings = settings};
    bool ok = writer_run(store->writer, create_maps, &setup, err);
    list_each (id, &setup.stored)
        settings_add_map(settings, id->text);
    free(setup.stored.items);
    return ok;
}

static bool make_state_folder(const struct settings *settings, struct fault *err)
{
    char *folder = path_parent(settings->db);
    bool ok = folder_make(folder, settings->db_is_default ? 0700 : 0777, err);
    free(folder);
    return ok;
}

struct store *setup_open_store(struct settings *settings, const char *holder, struct fault *err)
{
    list_each (map, &settings->maps)
        if (!check_sources(settings, map, err))
            return NULL;
    struct store *store =
        make_state_folder(settings, err) ? store_open(settings->db, holder, err) : NULL;
    if (!store)
        return NULL;
    log_info("store: %s", store->path);
    if (set_up_maps(store, settings, err))
        return store;
    store_close(store);
    return NULL;
}
