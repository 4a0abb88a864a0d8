#include "server/maps/arrivals.h"

static bool awaits_companions(const struct map_settings *map)
{
    return map->has_companions && map->watches && map->sources.count;
}

bool maps_await_arrivals(const struct settings *given)
{
    list_each (map, &given->maps)
        if (map->unknown_sources || awaits_companions(map))
            return true;
    return false;
}

static bool is_a_source(const struct settings *given, const char *path)
{
    list_each (map, &given->maps)
        list_each (source, &map->sources)
            if (text_equal(source->path, path))
                return true;
    return false;
}

static void find_companions(const struct settings *given, const char *path, text_list *found)
{
    struct fault ignored;
    const struct source_kind *kind = source_kind_of(path, "", &ignored);
    companion_list companions = {0};
    if (kind && kind->find_companions)
        kind->find_companions(path, &companions);
    list_each (companion, &companions)
        if (!is_a_source(given, companion->path))
            *list_add(found) = text_copy(companion->path);
    companion_list_clear(&companions);
}

static void find_sources(const struct map_settings *map, text_list *found)
{
    struct fault ignored;
    list_each (source, &map->sources)
        if (source_kind_of(source->path, "", &ignored))
            *list_add(found) = text_copy(source->path);
    if (found->count <= map->sources.count - map->unknown_sources)
        text_list_clear(found);
}

char *maps_find_arrivals(const struct settings *given)
{
    text_list found = {0};
    list_each (map, &given->maps)
        if (map->unknown_sources && !found.count)
            find_sources(map, &found);
    list_each (map, &given->maps)
        if (awaits_companions(map))
            find_companions(given, map->sources.items[0].path, &found);
    char *joined = found.count ? text_list_join(&found, ", ") : NULL;
    text_list_clear(&found);
    return joined;
}
