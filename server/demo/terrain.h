/* The demo's terrain is generated. Everything here is a pure function of position, in pixels. */
#pragma once

#include "core/geo/geo.h"
#include "core/image/pixel.h"

#define TERRAIN_AREA ((struct area){-1536, -1024, 1536, 1024})

/* Paints the chunk at chunk->x, chunk->y. Every pixel is opaque. */
void terrain_fill(struct chunk *chunk);
/* Tells whether the chunk is known before any explorer sets out. */
bool terrain_is_charted(int32_t chunk_x, int32_t chunk_y);

struct terrain_place {
    const char *id, *name, *group, *icon, *color;
    double x, y;
};

extern const struct terrain_place terrain_places[];
extern const size_t terrain_place_count;

struct terrain_point {
    double x, y;
};

/* A trail is a closed walk over land: the last point leads back to the first. */
struct terrain_trail {
    const char *id, *name, *color;
    const struct terrain_point *points;
    size_t count;
};

extern const struct terrain_trail terrain_trails[];
extern const size_t terrain_trail_count;
