#include "server/settings.h"

#include "core/base/log.h"
#include "core/base/thread.h"

#include <inttypes.h>
#include <pwd.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    WORKERS_MAX = 256,
    POOL_MB_MAX = 1 << 20
};

static const struct settings defaults = {
    .references = 1,
    .address = {"127.0.0.1", 8190},
    .watches = true,
    .limits = {.chunk_batch = 32 * MIB,
               .json_body = MIB,
               .in_flight = 256 * MIB,
               .pool = 50 * MIB,
               .connections = 12000,
               .streams = 10000},
};

struct map_settings *settings_find_map(const struct settings *settings, const char *id)
{
    list_each (map, &settings->maps)
        if (name_is(&map->id, id))
            return map;
    return NULL;
}

struct map_settings *settings_add_map(struct settings *settings, const char *id)
{
    struct map_settings *map = settings_find_map(settings, id);
    if (map)
        return map;
    map = list_add(&settings->maps);
    *map = (struct map_settings){.id = name_of(id),
                                 .name = text_copy(id),
                                 .background = "#14181d",
                                 .minimap_span = 256,
                                 .nearest_zoom = 16,
                                 .axes = {{"x", 1}, {"y", 1}}};
    if (!settings->is_private)
        *list_add(&map->public_layers) = text_copy(WORLD_LAYER);
    return map;
}

static bool parse_count(const char *flag, const char *text, int64_t least, int64_t most,
                        int64_t *value, struct fault *err)
{
    return !text || (text_to_integer(text, value) && *value >= least && *value <= most) ||
           fail(err, FAULT_INVALID,
                "--%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", flag,
                least, most, text);
}

static bool take_daemon_flags(struct settings *settings, const struct options *options,
                              struct fault *err)
{
    int64_t workers = core_count(), pool_mb = (int64_t)(settings->limits.pool / MIB);
    if (!parse_count("workers", options->workers, 1, WORKERS_MAX, &workers, err) ||
        !parse_count("pool-mb", options->pool_mb, 0, POOL_MB_MAX, &pool_mb, err))
        return false;
    settings->workers = (int)workers;
    settings->limits.pool = (size_t)pool_mb * MIB;
    settings->is_demo = options->demo;
    settings->is_private = options->private;
    settings->watches = !options->no_watch;
    return !options->listen || address_parse(&settings->address, options->listen, err) ||
           fail_at(err, "--listen");
}

/* The nearest folder or file that is likely to be what its owner calls the world. */
static char *name_source(const char *path)
{
    char *parent = path_parent(path);
    char *name = text_shorten(
        strcasecmp(path_base(path), "Player") == 0 ? path_base(parent) : path_base(path), 48);
    free(parent);
    return name;
}

static bool take_sources(struct settings *settings, const struct options *options,
                         struct fault *err)
{
    struct name id, layer;
    if (!name_parse(&id, options->map ? options->map : MAIN_MAP, "map", err) ||
        !name_parse(&layer, options->layer ? options->layer : WORLD_LAYER, "layer", err))
        return false;
    if (options->demo && options->operand_count)
        return fail(err, FAULT_INVALID, "--demo is a world of its own, and takes no source");
    if (!options->map && !options->demo && !options->operand_count)
        return true;
    struct map_settings *map = settings_add_map(settings, id.text);
    for (int i = 0; i < options->operand_count; i++) {
        if (!*options->operands[i])
            return fail(err, FAULT_INVALID, "a source's path is empty");
        *list_add(&map->sources) = (struct source){.path = path_resolve(options->operands[i]),
                                                   .layer = i ? name_of(WORLD_LAYER) : layer};
    }
    free(map->name);
    map->name = map->sources.count ? name_source(map->sources.items[0].path)
                                   : text_copy(options->demo ? "Demo" : id.text);
    return true;
}

static char *state_folder(void)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && *state == '/')
        return path_join(state, "chunkmap");
    const struct passwd *user = home && *home ? NULL : getpwuid(getuid());
    return path_join(user ? user->pw_dir : home ? home : ".", ".local/state/chunkmap");
}

/* The hash keeps two saves of one name apart. */
static char *default_store(const struct options *options)
{
    char *name;
    if (options->operand_count) {
        char *path = path_resolve(options->operands[0]), *stem = name_source(path);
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

struct settings *settings_new(const struct options *options, struct fault *err)
{
    struct settings *settings = duplicate(&defaults, sizeof defaults);
    if (!take_daemon_flags(settings, options, err) || !take_sources(settings, options, err)) {
        settings_release(settings);
        return NULL;
    }
    settings->db_is_default = !options->db;
    settings->db = options->db ? text_copy(options->db) : default_store(options);
    return settings;
}

struct settings *settings_retain(struct settings *settings)
{
    settings->references++;
    return settings;
}

void settings_release(struct settings *settings)
{
    if (!settings || --settings->references)
        return;
    list_each (map, &settings->maps) {
        list_each (source, &map->sources)
            free(source->path);
        free(map->sources.items);
        text_list_clear(&map->public_layers);
        free(map->name);
    }
    free(settings->maps.items);
    free(settings->db);
    free(settings);
}
