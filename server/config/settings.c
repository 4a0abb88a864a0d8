#include "server/config/settings.h"

#include "core/base/parallel.h"

struct settings *settings_new(void)
{
    struct settings *settings = NEW(struct settings);
    settings->references = 1;
    settings->explore_radius = -1;
    settings->history = HISTORY_RULES_DEFAULT;
    settings->daemon =
        (struct daemon_settings){.address = {"127.0.0.1", 8190},
                                 .workers = core_count(),
                                 .limits = {.chunk_batch = 32 * MIB,
                                            .json_body = MIB,
                                            .in_flight = 256 * MIB,
                                            .pool = 50 * MIB,
                                            .live_markers = 64 * MIB,
                                            .token_live_markers = 8 * MIB,
                                            .batch_pages = 10000,
                                            .batch_markers = 15000,
                                            .waypoints = 200,
                                            .generator = {.requests = 8, .seconds = 15},
                                            .connections = 12000,
                                            .streams = 10000}};
    return settings;
}

struct settings *settings_retain(struct settings *settings)
{
    settings->references++;
    return settings;
}

/* Frees what described settings borrow. */
static void clear_lent(struct settings *settings)
{
    list_each (map, &settings->maps) {
        source_list_clear(&map->sources);
        source_list_clear(&map->generators);
        text_list_clear(&map->keep_markers);
        link_settings_clear(&map->link);
        free(map->dimension);
        free(map->icons);
        free(map->server);
        free(map->server_file);
        text_list_clear(&map->server_notes);
    }
    text_list_clear(&settings->write_origins);
    json_decref(settings->config);
    free(settings->db);
}

void settings_release(struct settings *settings)
{
    if (!settings || --settings->references)
        return;
    list_each (map, &settings->maps) {
        text_list_clear(&map->public_layers);
        free(map->name);
        free(map->subtitle);
    }
    if (settings->given)
        settings_release(settings->given);
    else
        clear_lent(settings);
    free(settings->maps.items);
    free(settings);
}

struct map_settings *settings_find_map(const struct settings *settings, const char *id)
{
    list_each (map, &settings->maps)
        if (name_is(&map->id, id))
            return map;
    return NULL;
}

struct map_settings *settings_add_map(struct settings *settings, const char *id)
{
    struct map_settings *map = list_add(&settings->maps);
    *map = (struct map_settings){.id = name_of(id),
                                 .game = name_of(id),
                                 .explore_radius = -1,
                                 .say = "/map ",
                                 .watches = true,
                                 .starts_seasons = true,
                                 .background = "#14181d"};
    return map;
}

bool settings_have_sources(const struct settings *settings)
{
    list_each (map, &settings->maps)
        if (map->sources.count)
            return true;
    return false;
}

bool settings_have_generators(const struct settings *settings)
{
    list_each (map, &settings->maps)
        if (map->generators.count)
            return true;
    return false;
}

struct game settings_game(const struct settings *settings, const struct map_settings *map)
{
    struct game game = {.id = map->game};
    list_each (other, &settings->maps)
        if (name_is(&other->game, map->game.text))
            *list_add(&game.maps) =
                (struct game_map){other->id, other->explore_radius, other->sources.count};
    return game;
}

struct sync_plan settings_sync_plan(const struct settings *settings, const struct map_settings *map)
{
    return (struct sync_plan){map->sources,
                              map->watches,
                              map->starts_seasons,
                              {map->scale, settings->history.is_on, map->keep_markers},
                              map->id,
                              map->game};
}

const struct map_settings *settings_default_map(const struct settings *settings, const char *chosen)
{
    const struct map_settings *map = settings_find_map(settings, chosen);
    map = map ? map : settings_find_map(settings, settings->default_map.text);
    return map ? map : settings->maps.items;
}
