#include "server/maps/companions.h"

#include "server/config/generators.h"

#include <ctype.h>
#include <sys/param.h>
#include <xxhash.h>

enum {
    STEM_MAX = 40
};

static bool is_shown(const struct settings *settings, const char *path)
{
    list_each (map, &settings->maps)
        list_each (source, &map->sources)
            if (text_equal(source->path, path))
                return true;
    return false;
}

/* The hash of a text that stands for the map keeps its id the same from one start to the next. */
static struct name id_with_hash(const char *stem, const char *text)
{
    char *id = text_format("%.*s-%08x", STEM_MAX, stem, XXH32(text, strlen(text), 0));
    for (char *c = id; *(c += strspn(c, NAME_CHARACTERS));)
        *c = '_';
    struct name name = name_of(id);
    free(id);
    return name;
}

static void inherit_settings(struct map_settings *map, const struct map_settings *parent)
{
    map->game = parent->game;
    map->server = text_copy(parent->server);
    map->watches = parent->watches;
    map->starts_seasons = parent->starts_seasons;
    map->keep_markers = text_list_copy(&parent->keep_markers);
    map->public_layers = text_list_copy(&parent->public_layers);
    map->has_public_history = parent->has_public_history;
    map->shows_players = parent->shows_players;
    map->explore_radius = parent->explore_radius;
    memcpy(map->fixed_by, parent->fixed_by, sizeof map->fixed_by);
    map->fixed_by[CHOICE_NAME] = NULL;
    map->icons = text_copy(parent->icons);
    memcpy(map->background, parent->background, sizeof map->background);
    memcpy(map->unit, parent->unit, sizeof map->unit);
    map->max_age = parent->max_age;
}

static struct source inherit_source(const struct source *parent)
{
    struct source source = {.origin = text_copy(parent->origin), .layer = parent->layer};
    option_list options = source_kinds_options();
    list_each (option, &options) {
        json_t *value = json_object_get(parent->options, (*option)->key);
        if (value && !(*option)->is_for_one_place)
            source_set_option(&source, *option, value);
    }
    free(options.items);
    return source;
}

/* Gives a map with one source, which has no path yet. */
static struct map_settings *add_child(struct settings *settings, struct name parent_id,
                                      const char *ending, const char *title)
{
    int room = MIN(50, NAME_LENGTH_MAX - 1 - (int)strlen(ending));
    char *id = name_is(&parent_id, MAIN_MAP) ? text_copy(ending)
                                             : text_format("%.*s-%s", room, parent_id.text, ending);
    struct name free_id = settings_find_map(settings, id) ? id_with_hash(id, title) : name_of(id);
    struct map_settings *map = settings_add_map(settings, free_id.text);
    const struct map_settings *parent = settings_find_map(settings, parent_id.text);
    inherit_settings(map, parent);
    map->subtitle =
        parent->subtitle ? text_format("%s, %s", parent->subtitle, title) : text_copy(title);
    *list_add(&map->sources) = inherit_source(parent->sources.items);
    free(id);
    return map;
}

static companion_list list_companions(const struct map_settings *map)
{
    struct fault ignored;
    bool may_have =
        map->has_companions && map->sources.count && !source_is_generator(map->sources.items);
    const char *path = may_have ? map->sources.items->path : NULL;
    const struct source_kind *kind = path ? source_kind_of(path, "", &ignored) : NULL;
    companion_list companions = {0};
    if (kind && kind->find_companions)
        kind->find_companions(path, &companions);
    return companions;
}

/* Bukkit calls a world's dimension after the folder that it has in the server's. */
static void name_plugin_dimension(struct map_settings *map, const char *path)
{
    size_t length = strlen(map->server);
    if (!text_starts_with(path, map->server) || path[length] != '/')
        return;
    const char *folder = path + length + 1;
    map->dimension = text_format("minecraft:%.*s", (int)strcspn(folder, "/"), folder);
    for (char *c = map->dimension; *c; c++)
        *c = (char)tolower((unsigned char)*c);
}

void maps_add_dimensions(struct settings *settings, struct name id)
{
    companion_list companions = list_companions(settings_find_map(settings, id.text));
    list_each (companion, &companions) {
        if (is_shown(settings, companion->path))
            continue;
        struct map_settings *map = add_child(settings, id, companion->id.text, companion->title);
        const struct map_settings *parent = settings_find_map(settings, id.text);
        map->sources.items->path = text_copy(companion->path);
        map->sources.items->named_path = text_copy(parent->sources.items->named_path);
        map->sources.items->companion = companion->id;
        if (parent->server && parent->subtitle)
            name_plugin_dimension(map, companion->path);
    }
    companion_list_clear(&companions);
}

/* The first world's own dimensions keep their ids, even those that nobody has visited yet. */
static bool suits_as_id(const char *name)
{
    return strlen(name) <= STEM_MAX && !name[strspn(name, NAME_CHARACTERS)] &&
           !text_equal(name, "nether") && !text_equal(name, "end");
}

void maps_add_plugin_world(struct settings *settings, struct name first, const char *folder)
{
    const char *name = path_base(folder);
    char *path = path_resolve(folder);
    bool is_new = !is_shown(settings, path);
    free(path);
    if (!is_new)
        return;
    struct name ending = suits_as_id(name) ? name_of(name) : id_with_hash(name, name);
    struct map_settings *map = add_child(settings, first, ending.text, name);
    source_set_path(map->sources.items, folder);
    name_plugin_dimension(map, folder);
    map->has_companions = true;
    maps_add_dimensions(settings, map->id);
}

void maps_find_new_dimensions(const struct settings *settings, const struct map_settings *map,
                              text_list *paths)
{
    companion_list companions = list_companions(map);
    list_each (companion, &companions)
        if (!is_shown(settings, companion->path))
            *list_add(paths) = text_copy(companion->path);
    companion_list_clear(&companions);
}
