/* What the daemon is told to do. Settings never change once they are in use, and only the loop
 * counts their references. */
#pragma once

#include "core/source/follower.h"
#include "server/http/listener.h"
#include "server/options.h"

#define MAIN_MAP "main"

struct axis {
    char name[16];
    int sign;
};

struct map_settings {
    struct name id;
    char *name;
    source_list sources;
    text_list public_layers; /* patterns */
    char background[sizeof "#rrggbbaa"];
    double minimap_span, nearest_zoom, farthest_zoom;
    struct axis axes[2];
    int max_age; /* seconds; 0 makes clients revalidate */
};

struct limits {
    size_t chunk_batch, json_body, in_flight, pool;
    unsigned connections, streams;
};

struct settings {
    int references;
    char *db;
    bool db_is_default;
    struct address address;
    int workers;
    bool is_demo, is_private, watches;
    struct limits limits;
    LIST(struct map_settings) maps;
};

/* A flag with a wrong value fails with FAULT_INVALID. */
struct settings *settings_new(const struct options *options, struct fault *err);
struct settings *settings_retain(struct settings *settings);
void settings_release(struct settings *settings);

/* NULL if there is none. */
struct map_settings *settings_find_map(const struct settings *settings, const char *id);
/* Finds the map, or adds it with the defaults. */
struct map_settings *settings_add_map(struct settings *settings, const char *id);
