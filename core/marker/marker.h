/* A marker is checked when it is made and never changes, so holders of a reference need no lock. */
#pragma once

#include "core/base/json.h"
#include "core/base/memory.h"
#include "core/geo/geo.h"

#include <stdatomic.h>

enum {
    MARKER_TEXT_MAX = 256,
    MARKER_DESCRIPTION_MAX = 2000,
    MARKER_DATA_MAX = 4096,
    MARKER_POINTS_MAX = 10000,
};

enum marker_target {
    TARGET_MAP = 1,
    TARGET_MINIMAP = 2,
    TARGET_COMPASS = 4,
    TARGET_ALL = 7,
};

/* Queries look at these facts. */
struct marker_facts {
    const char *layer, *id, *group;
    const char *search_text; /* The text has been through text_fold(). */
    unsigned targets;
    bool is_discoverable; /* Whoever has seen it in the game is shown it too. */
    bool is_edge;         /* A minimap holds it on its rim. */
    bool is_live;         /* It has a ttl. */
    double x, y, min_distance, max_distance;
    struct extent box; /* The box holds the position and the shape, edges included. */
};

struct marker {
    atomic_int references;
    struct marker_facts facts;
    double ttl;     /* The ttl is in seconds, and is 0 for a lasting marker. */
    bool is_hidden; /* Such a live marker only stands for a player who is not shown here. */
    double
        sight_radius; /* in pixels, if this is the position of a player who sees the map's land */
    char *json;
};

typedef LIST(struct marker *) marker_list;

/* `given` is a marker as clients write it, with its "id" and "layer". */
struct marker *marker_new(const json_t *given, struct fault *err);
/* Gives a new marker with `patch` merged in, by RFC 7396. */
struct marker *marker_new_patched(const struct marker *marker, const json_t *patch,
                                  struct fault *err);
struct marker *marker_retain(struct marker *marker);
void marker_release(struct marker *marker);
void marker_list_clear(marker_list *markers);

/* Gives 0 for a marker whose shape is no circle. */
double marker_circle_radius(const struct marker *marker);

/* Gives 0 for an unknown name. */
unsigned marker_target_named(const char *name);
