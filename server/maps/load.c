#include "server/maps/load.h"

#include "core/store/schema.h"
#include "server/config/config_file.h"
#include "server/config/generators.h"
#include "server/generator/template.h"
#include "server/maps/companions.h"
#include "server/maps/from_server.h"
#include "server/maps/source_plan.h"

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

/* The hash keeps two saves of one name apart. A server's folder and its file have one store. A
 * config counts as one source, so that its store stays the same when its maps are edited. */
static char *default_store(const struct options *options)
{
    const char *namesake = options->source_count ? options->sources[0] : options->config;
    char *name;
    if (namesake) {
        char *path = template_is_url(namesake) ? template_origin(namesake) : path_resolve(namesake);
        char *server = options->source_count ? game_server_file(path) : NULL;
        char *folder = server ? path_parent(server) : NULL;
        char *stem = name_source(folder ? folder : path);
        if (server)
            text_replace(&path, server);
        free(folder);
        free(server);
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
    settings->is_public = options->public;
    settings->has_public_history = options->public_history;
    settings->shows_players = options->show_players;
    if (options->explore_radius)
        settings->explore_radius = (double)options->values.explore_radius;
    if (options->no_history) {
        settings->history.is_on = false;
        settings->history_fixed_by = "--no-history";
    }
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

/* If none takes the option, the first gets it, and is told that it has no use for it. */
static struct source *first_that_takes(const source_list *sources,
                                       const struct source_option *option)
{
    struct fault ignored;
    list_each (source, sources) {
        const struct source_kind *kind = source_kind_of(source->path, "", &ignored);
        if (source_is_generator(source) ? generator_takes(option)
                                        : kind && source_kind_takes(kind, option))
            return source;
    }
    return sources->items;
}

static void give_option(source_list *sources, const struct given_option *given)
{
    source_set_option(first_that_takes(sources, given->option), given->option, given->value);
    list_each (source, sources) {
        struct fault ignored;
        const struct source_kind *kind =
            given->option->is_for_all ? source_kind_of(source->path, "", &ignored) : NULL;
        if (kind && source_kind_takes(kind, given->option))
            source_set_option(source, given->option, given->value);
    }
}

static void take_source_flags(struct settings *settings, const struct options *options)
{
    if (!options->map && !options->demo && !options->source_count)
        return;
    struct map_settings *map = flagged_map(settings, options);
    if (options->demo) {
        settings->demo_map = map->id;
        map->shows_players |= !options->private;
        map->has_public_history = true;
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
    for (int i = 0; i < options->source_count; i++) {
        struct source source = {0};
        source_set_location(&source, options->sources[i]);
        *list_add(&map->sources) = source;
    }
    if (options->layer)
        map->sources.items[0].layer = name_of(options->layer);
    list_each (given, &options->source_options)
        give_option(&map->sources, given);
    if (!map->name && !options->config && !source_is_generator(map->sources.items))
        map->name = name_source(map->sources.items[0].path);
    map->has_companions |= !settings->is_from_file; /* A config names its maps itself. */
}

/* A password file of the config stays. */
static void take_game_flag(struct settings *settings, const struct options *options)
{
    struct map_settings *map = flagged_map(settings, options);
    struct map_settings *first = settings_find_map(settings, map->game.text);
    struct link_settings *link = first ? &first->link : &map->link;
    link->protocol = options->values.link.protocol;
    link->address = options->values.link.address;
}

static void take_name_flag(struct settings *settings, const struct options *options)
{
    struct map_settings *map = flagged_map(settings, options);
    text_replace(&map->name, options->name);
    map->fixed_by[CHOICE_NAME] = "--name";
}

/* With nothing to fill it, a map that the config lacks is a typing mistake. */
static void check_map_flag(const struct settings *settings, const struct options *options,
                           struct diagnostics *diagnostics)
{
    if (options->map && settings->is_from_file && !options->source_count && !options->demo &&
        !settings_find_map(settings, options->map))
        *list_add(&diagnostics->errors) =
            text_format("--map: %s has no map \"%s\"", options->config, options->map);
}

static void add_companions(struct settings *settings, const struct options *options,
                           struct diagnostics *diagnostics)
{
    for (size_t i = 0, count = settings->maps.count; i < count; i++) {
        text_list extra_worlds = {0};
        struct name id = settings->maps.items[i].id;
        map_take_server(&settings->maps.items[i], options, &extra_worlds, diagnostics);
        maps_add_dimensions(settings, id);
        list_each (world, &extra_worlds)
            maps_add_plugin_world(settings, id, *world);
        text_list_clear(&extra_worlds);
    }
    maps_note_server_worlds(settings);
}

/* The message does not repeat the URL, which may hold a password. */
static void refuse_remote_files(struct map_settings *map, struct diagnostics *diagnostics)
{
    static const char *const schemes[] = {"sftp://", "ftp://", "ftps://", "ssh://", "scp://"};
    size_t errors = diagnostics->errors.count;
    list_each (source, &map->sources)
        for (size_t i = 0; i < COUNT(schemes); i++)
            if (strncasecmp(source->named_path, schemes[i], strlen(schemes[i])) == 0 &&
                !strchr(source->named_path, '{')) /* That would be a generator's URL. */
                *list_add(&diagnostics->errors) = text_format(
                    "%s: chunkmap reads files on this machine, not over %s. Keep a copy current "
                    "with rclone, by `chunkmap-pull REMOTE: FOLDER`, and serve that FOLDER; see "
                    "\"A rented server\" in docs/servers.md",
                    source->origin ? source->origin : "SOURCE", schemes[i]);
    if (diagnostics->errors.count > errors)
        source_list_clear(&map->sources);
}

struct settings *settings_load(const struct options *options, const char *open_store,
                               json_t *config, struct diagnostics *diagnostics)
{
    struct settings *settings = settings_new();
    if (config)
        config_read(settings, config, options->config, diagnostics);
    else if (options->config)
        config_file_read(settings, options->config, diagnostics);
    take_daemon_flags(settings, options);
    check_map_flag(settings, options, diagnostics);
    take_source_flags(settings, options);
    if (options->name)
        take_name_flag(settings, options);
    if (options->game)
        take_game_flag(settings, options);
    list_each (map, &settings->maps)
        refuse_remote_files(map, diagnostics);
    add_companions(settings, options, diagnostics);
    /* Opening and closing the file beside SQLite would drop the locks of a store that is open. */
    struct fault ignored;
    const char *store = open_store                                 ? open_store
                        : schema_recognise(settings->db, &ignored) ? settings->db
                                                                   : NULL;
    list_each (map, &settings->maps) {
        map->watches &= !options->no_watch;
        map->starts_seasons |= options->new_season_on_wipe != NULL;
        generators_plan(map, diagnostics);
        if (options->command & (SERVE | IMPORT | CHECK))
            sources_plan(map, store, diagnostics);
    }
    if (options->no_game)
        list_each (map, &settings->maps)
            map->link.protocol = LINK_NONE;
    else if (options->command & (SERVE | CHECK))
        links_plan(settings, diagnostics);
    return settings;
}
