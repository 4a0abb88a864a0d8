/* This module draws those chunks of a region that have changed. */
#pragma once

#include "core/source/minecraft/anvil.h"
#include "core/source/minecraft/marking.h"
#include "core/source/minecraft/surface.h"

#include <stdatomic.h>

/* The parts of one survey share this. */
struct dimension {
    struct scan_rules rules;
    bool is_natural, is_flat, shows_unfinished;
    int64_t stamp; /* of all that decides how a chunk is drawn */
    char *path;
    bool hides_unvisited;
    struct marking marking;
    size_t regions;
    /* Readers count the regions that they draw from nothing, and the chunks in those. */
    atomic_size_t regions_drawn, finished, unfinished;
};

/* Tells whether a chunk's picture depends on the chunk that lies so far east and south of it. */
static inline bool dimension_looks_at(const struct dimension *dimension, int x, int z)
{
    return dimension->is_natural || (x == 0 && z <= 0);
}

struct area region_area(struct region_id id);
bool region_read(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err);
