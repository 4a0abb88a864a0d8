/* What the daemon is told to do. Settings never change once they are in use.
 *
 * They are made in two steps, both in server/maps. The given settings are what the flags, the
 * config and the sources say. The described ones add what the store says, and borrow the rest. */
#pragma once

#include "core/players/presence.h"
#include "core/source/kinds.h"
#include "core/store/history/schedule.h"
#include "core/sync/syncer.h"
#include "server/config/link_settings.h"
#include "server/generator/generator.h"
#include "server/http/listener.h"

#include <stdatomic.h>

#define MAIN_MAP "main"
#define DEFAULT_MAP_PROPERTY "default_map"

enum {
    WORKERS_MAX = 256,
    MAP_NAME_MAX = 1024,
    MEBIBYTES_MAX = 1 << 20
};

/* A choice is a setting that the operator may also make while the daemon runs. */
enum choice {
    CHOICE_NAME,
    CHOICE_PUBLIC_LAYERS,
    CHOICE_PUBLIC_HISTORY,
    CHOICE_SHOW_PLAYERS,
    CHOICE_EXPLORE_RADIUS,
    MAP_CHOICES
};

struct map_settings {
    struct name id;
    char *name;
    char *subtitle; /* A companion's name is by default its game's, and then this. */
    /* These literals name the flag or key that has fixed each choice, or are NULL. */
    const char *fixed_by[MAP_CHOICES];
    bool is_private;        /* Nothing of it is public by default. */
    size_t unknown_sources; /* The kinds of this many cannot be told yet. */
    bool has_companions;    /* Its first source's other dimensions get maps by themselves. */
    char *server;           /* the folder of the game server that the map is part of, or NULL */
    /* Only the first map of a server has these three. */
    char *server_file;
    int64_t server_stamp;
    text_list server_notes; /* what was found there, and what was not */
    struct name game;       /* the id of the first of the maps that share players with it */
    bool shows_players;
    double explore_radius; /* less than 0 for the default */
    const char *say;       /* a literal: what a player types in the game before a sign-in's code */
    bool has_link;         /* a game link hears those codes */
    struct link_settings link;
    char *dimension; /* Minecraft's name for what the map shows, or NULL */
    source_list sources;
    source_list generators; /* See generators.h. */
    bool watches, starts_seasons, has_public_history;
    text_list keep_markers;  /* patterns of the layers whose markers a new season starts with */
    double scale;            /* 0 leaves it to the sources */
    text_list public_layers; /* patterns */
    char *icons;             /* a folder, or NULL */
    char background[sizeof "#rrggbbaa"];
    double minimap_span, nearest_zoom; /* 0 for a default that suits the scale */
    double farthest_zoom;              /* 0 for the whole map */
    struct axis axes[2];               /* ours where zeroed */
    char unit[AXIS_NAME_MAX + 1];      /* what a world unit is called; "" for metres */
    int max_age;                       /* seconds; 0 makes clients revalidate */
};

struct limits {
    size_t chunk_batch, json_body, in_flight, pool;
    size_t live_markers, token_live_markers;
    int batch_pages, batch_markers;
    int connections, streams, waypoints;
    struct generator_limits generator;
};

/* What only a restart can change. */
struct daemon_settings {
    struct address address;
    int workers;
    struct limits limits;
};

struct settings {
    atomic_int references;
    struct settings *given; /* NULL unless these are described */
    json_t *config;         /* the file's content, or NULL */
    char *db;
    bool logs_access, has_open_metrics;
    bool db_is_default;
    text_list write_origins; /* as browsers send them */
    /* Flags set these for every map. */
    bool is_private, is_public, has_public_history, shows_players;
    double explore_radius; /* less than 0 if it is not given */
    struct name demo_map;  /* "" without --demo */
    bool is_from_file;     /* then the store's other maps are not served */
    struct daemon_settings daemon;
    struct history_rules history;
    const char *history_fixed_by; /* as a map's `fixed_by` */
    struct name default_map;      /* "" for the first */
    LIST(struct map_settings) maps;
};

/* The defaults, without maps. */
struct settings *settings_new(void);
struct settings *settings_retain(struct settings *settings);
void settings_release(struct settings *settings);

/* NULL if there is none. */
struct map_settings *settings_find_map(const struct settings *settings, const char *id);
/* `chosen` is that of PUT /default-map, or "". NULL only if there are no maps. */
const struct map_settings *settings_default_map(const struct settings *settings,
                                                const char *chosen);
/* With the defaults. */
struct map_settings *settings_add_map(struct settings *settings, const char *id);

bool settings_have_sources(const struct settings *settings);
bool settings_have_generators(const struct settings *settings);

/* Gives the map's game. The caller frees the list of its maps. */
struct game settings_game(const struct settings *settings, const struct map_settings *map);
/* The plan borrows from the map. */
struct sync_plan settings_sync_plan(const struct settings *settings,
                                    const struct map_settings *map);

static inline const char *map_name(const struct map_settings *map)
{
    return map->name ? map->name : map->id.text;
}

static inline double map_minimap_span(const struct map_settings *map, double scale)
{
    return map->minimap_span ? map->minimap_span : TILE_SIDE * scale;
}

static inline double map_nearest_zoom(const struct map_settings *map, double scale)
{
    double usual = CHUNK_SIDE * scale;
    if (map->nearest_zoom)
        return map->nearest_zoom;
    return map->farthest_zoom && map->farthest_zoom < usual ? map->farthest_zoom : usual;
}
