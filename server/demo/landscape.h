/* The demo's landscape is generated. Everything here is a pure function of position, in pixels, and
 * of the day, which counts from 0. */
#pragma once

#include "core/image/geometry.h"

#define LANDSCAPE_AREA ((struct area){-1536, -1024, 1536, 1024})

/* The demo's past has this many days. Nothing is built after them. */
enum {
    LANDSCAPE_TODAY = 21
};

/* Paints the chunk at chunk->x, chunk->y as it is on that day. Every pixel is opaque.
 * The caller releases the geometry's shell. */
void landscape_fill(struct chunk *chunk, struct geometry *geometry, int day);
/* Gives the day on which the chunk is charted, or LANDSCAPE_TODAY if the past leaves it unknown. */
int landscape_charted_on(int32_t chunk_x, int32_t chunk_y);
/* Gives a bit for each day on which something is built in the chunk. */
uint32_t landscape_building_days(int32_t chunk_x, int32_t chunk_y);

struct landscape_place {
    const char *id, *name, *group, *icon, *color;
    double x, y;
};

extern const struct landscape_place landscape_places[];
extern const size_t landscape_place_count;

struct landscape_point {
    double x, y;
};

/* A trail is a closed walk over land: the last point leads back to the first. */
struct landscape_trail {
    const char *id, *name, *allies;
    const struct landscape_point *points;
    size_t count;
    const struct landscape_point *journey; /* They came this way to the trail, in the past. */
    size_t journey_count;
};

extern const struct landscape_trail landscape_trails[];
extern const size_t landscape_trail_count;
