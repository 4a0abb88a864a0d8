/* A 7 Days to Die world folder holds the land as it was generated, before anyone has seen it. */
#pragma once

#include "core/source/source.h"

extern const struct source_kind seven_days_world;

/* Any of these files may be missing. */
enum world_file {
    WORLD_BIOMES,
    WORLD_ROADS,
    WORLD_WATER,
    WORLD_HEIGHTS,
    WORLD_PACKED_HEIGHTS,
    WORLD_RADIATION,
    WORLD_PREFABS,
    WORLD_SPAWNS,
    WORLD_INFO,
    WORLD_FILES
};

/* Returns the file's path, or NULL. A "_processed" file goes before the plain one. */
char *world_file_find(const char *folder, enum world_file file);

/* Gives the world's area and its Scale. Returns false if its files do not tell them. */
bool world_measure(const char *folder, struct area *area, int *scale);

/* These functions read the parts. The preview's role is the world's Scale, in blocks per cell of
 * the height map. */
bool preview_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err);
bool biomes_read(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err);
bool radiation_read(const struct source *source, const struct part *part, struct sink *sink,
                    struct fault *err);
bool prefabs_read(const struct source *source, const struct part *part, struct sink *sink,
                  struct fault *err);
bool spawns_read(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err);
