#include "server/maps/arrivals.h"

#include "server/maps/companions.h"
#include "server/maps/servers/game_server.h"

static bool may_grow(const struct map_settings *map)
{
    return map->has_companions && map->watches && map->sources.count;
}

bool maps_await_arrivals(const struct settings *given)
{
    list_each (map, &given->maps)
        if (map->unknown_sources || may_grow(map))
            return true;
    return false;
}

static void find_sources(const struct map_settings *map, text_list *found)
{
    struct fault ignored;
    text_list known = {0};
    list_each (source, &map->sources)
        if (source_kind_of(source->path, "", &ignored))
            *list_add(&known) = text_copy(source->path);
    if (known.count > map->sources.count - map->unknown_sources)
        *list_add(found) = text_list_join(&known, ", ");
    text_list_clear(&known);
}

/* A file that is being written counts as unchanged, and so does one whose world is still to come.
 */
static void find_server_changes(const struct map_settings *map, text_list *found)
{
    struct game_server server;
    struct fault ignored;
    struct stat status;
    if (stat(map->server_file, &status) != 0 || !status.st_size)
        return;
    if (game_server_read(&server, map->server_file, &ignored) && server.has_world &&
        game_server_stamp(&server) != map->server_stamp)
        *list_add(found) = text_format("a change to the worlds or settings of %s", server.folder);
    game_server_clear(&server);
}

char *maps_find_arrivals(const struct settings *given)
{
    text_list found = {0};
    list_each (map, &given->maps) {
        if (map->unknown_sources)
            find_sources(map, &found);
        if (may_grow(map))
            maps_find_new_dimensions(given, map, &found);
        if (may_grow(map) && map->server_file)
            find_server_changes(map, &found);
    }
    char *joined = found.count ? text_list_join(&found, ", ") : NULL;
    text_list_clear(&found);
    return joined;
}
