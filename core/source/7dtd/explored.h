/* A player's explored map has two formats: one <id>.map up to Alpha 21, and from 1.0 a folder of
 * r.<x>.<z>.7rm. Both hold chunks as rgb555, with all zeros for unexplored. */
#pragma once

#include "core/source/source.h"

#define MAP_ENDING ".map"
#define MAP_FILE_MAGIC "map"

/* A .map has this role if its player has region files too, which are newer. */
enum {
    MAP_FILE_SUPERSEDED = 1
};

bool map_file_read(const struct source *source, const struct part *part, struct sink *sink,
                   struct fault *err);
bool region_file_read(const struct source *source, const struct part *part, struct sink *sink,
                      struct fault *err);
/* Returns false if the name is not that of a region within the coordinate limits. */
bool region_file_area(const char *name, struct area *area);

static inline void patch_add_explored(struct patch *patch, int32_t x, int32_t y, const void *body)
{
    static const char unexplored[CHUNK_RGB555];
    if (memcmp(body, unexplored, sizeof unexplored) != 0)
        chunk_unpack(patch_add(patch, x, y), CHUNK_RGB555, body);
}
