#include "server/config/load.h"

#include "core/store/schema.h"
#include "server/config/config_file.h"
#include "server/config/source_plan.h"

#include <pwd.h>
#include <unistd.h>
#include <xxhash.h>

/* The nearest folder or file that is likely to be what its owner calls the world. */
static char *name_source(const char *path)
{
    char *parent = path_parent(path);
    char *name = text_shorten(
        strcasecmp(path_base(path), "Player") == 0 ? path_base(parent) : path_base(path), 48);
    free(parent);
    return name;
}

static char *state_folder(void)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return path_join(state, "chunkmap");
    const struct passwd *user = home && *home ? NULL : getpwuid(getuid());
    return path_join(user ? user->pw_dir : home ? home : ".", ".local/state/chunkmap");
}

/* The hash keeps two saves of one name apart. A config counts as one source, so that its store
 * stays the same when its maps are edited. */
static char *default_store(const struct options *options)
{
    const char *namesake = options->source_count ? options->sources[0] : options->config;
    char *name;
    if (namesake) {
        char *path = path_resolve(namesake), *stem = name_source(path);
        name = text_format("%s-%08x.db", stem, XXH32(path, strlen(path), 0));
        free(stem);
        free(path);
    } else
        name = text_copy(options->demo ? "demo.db" : "default.db");
    char *folder = state_folder(), *store = path_join(folder, name);
    free(folder);
    free(name);
    return store;
}

static void take_daemon_flags(struct settings *settings, const struct options *options)
{
    if (options->db)
        text_replace(&settings->db, options->db);
    settings->db_is_default = !settings->db;
    if (!settings->db)
        settings->db = default_store(options);
    if (options->listen)
        settings->daemon.address = options->values.address;
    if (options->workers)
        settings->daemon.workers = (int)options->values.workers;
    if (options->pool_mb)
        settings->daemon.limits.pool = (size_t)options->values.pool_mb * MIB;
    settings->logs_access |= options->access_log != NULL;
    settings->is_private = options->private;
    list_each (map, &settings->maps)
        if (settings->is_private)
            text_list_clear(&map->public_layers);
}

/* The one that --map names, else the config's default, else main. */
static struct map_settings *flagged_map(struct settings *settings, const struct options *options)
{
    const char *id = options->map ? options->map : settings->default_map.text;
    if (!*id && settings->maps.count)
        return &settings->maps.items[0];
    struct map_settings *map = settings_find_map(settings, id);
    return map ? map : settings_add_map(settings, *id ? id : MAIN_MAP);
}

/* Else the first, so that it is told that it has no use for them. */
static struct source *first_that_takes(const source_list *sources, unsigned options)
{
    struct fault ignored;
    list_each (source, sources) {
        const struct source_kind *kind = source_kind_of(source->path, "", &ignored);
        if (kind && kind->options & options)
            return source;
    }
    return sources->items;
}

static struct drawing drawing_of(const struct options *options)
{
    return (struct drawing){.colours = options->colors ? path_resolve(options->colors) : NULL,
                            .is_flat = options->no_shading,
                            .shows_unfinished = options->unfinished,
                            .has_heights = options->heights,
                            .lowest = (int)options->values.heights[0],
                            .highest = (int)options->values.heights[1]};
}

/* A config names its maps itself. */
static void add_companions(struct settings *settings, const struct options *options, struct name id)
{
    struct fault ignored;
    const char *path = settings_find_map(settings, id.text)->sources.items[0].path;
    const struct source_kind *kind = source_kind_of(path, "", &ignored);
    companion_list companions = {0};
    if (kind && kind->find_companions && !options->config)
        kind->find_companions(path, &companions);
    list_each (companion, &companions) {
        char *own_id = name_is(&id, MAIN_MAP) ? text_copy(companion->id)
                                              : text_format("%.50s-%s", id.text, companion->id);
        struct map_settings *map = settings_add_map(settings, own_id);
        map->name =
            text_format("%s: %s", settings_find_map(settings, id.text)->name, companion->title);
        struct source *source = list_add(&map->sources);
        *source = (struct source){.path = companion->path,
                                  .layer = name_of(options->layer ? options->layer : ""),
                                  .drawing = drawing_of(options)};
        source->drawing.has_heights = false; /* those of one place mean nothing in another */
        free(own_id);
    }
    free(companions.items);
}

static void take_source_flags(struct settings *settings, const struct options *options)
{
    if (!options->map && !options->demo && !options->source_count)
        return;
    struct map_settings *map = flagged_map(settings, options);
    if (options->demo) {
        settings->demo_map = map->id;
        map->name = map->name ? map->name : text_copy("Demo");
    }
    if (options->command == IMPORT)
        list_each (other, &settings->maps)
            if (other != map)
                source_list_clear(&other->sources);
    if (options->source_count || options->demo)
        source_list_clear(&map->sources);
    if (!options->source_count)
        return;
    for (int i = 0; i < options->source_count; i++)
        *list_add(&map->sources) = (struct source){.path = path_resolve(options->sources[i])};
    if (options->layer)
        map->sources.items[0].layer = name_of(options->layer);
    struct source *picture = first_that_takes(&map->sources, OPTION_BOUNDS);
    picture->has_bounds = options->bounds;
    picture->bounds = options->values.bounds;
    if (!map->name && !options->config)
        map->name = name_source(map->sources.items[0].path);
    first_that_takes(&map->sources, OPTION_COLOURS)->drawing = drawing_of(options);
    add_companions(settings, options, map->id);
}

/* With nothing to fill it, a map that the config lacks is a typing mistake. */
static void check_map_flag(const struct settings *settings, const struct options *options,
                           struct mistakes *mistakes)
{
    if (options->map && settings->is_from_file && !options->source_count && !options->demo &&
        !settings_find_map(settings, options->map))
        *list_add(&mistakes->fatal) =
            text_format("--map: %s has no map \"%s\"", options->config, options->map);
}

struct settings *settings_load(const struct options *options, const char *open_store,
                               struct mistakes *mistakes)
{
    struct settings *settings = settings_new();
    if (options->config)
        config_file_read(settings, options->config, mistakes);
    take_daemon_flags(settings, options);
    check_map_flag(settings, options, mistakes);
    take_source_flags(settings, options);
    /* Opening and closing the file beside SQLite would drop the locks of a store that is open. */
    struct fault ignored;
    const char *store = open_store                                 ? open_store
                        : schema_recognise(settings->db, &ignored) ? settings->db
                                                                   : NULL;
    list_each (map, &settings->maps) {
        map->watches &= !options->no_watch;
        if (options->command & (SERVE | IMPORT | CHECK))
            sources_plan(map, store, mistakes);
    }
    return settings;
}
