/* This module draws those chunks of a region that have changed. */
#pragma once

#include "core/source/blocks/rules.h"
#include "core/source/minecraft/anvil.h"
#include "core/source/minecraft/markers/marking.h"

#include <stdatomic.h>

/* The parts of one survey share this. */
struct dimension {
    struct block_rules rules;
    bool shows_unfinished;
    int64_t stamp; /* of all that decides how a chunk is drawn */
    char *path;
    bool hides_unvisited;
    struct marking marking;
    size_t regions;
    /* Readers count the regions that they draw from nothing, and the chunks in those. */
    atomic_size_t regions_drawn, finished, unfinished;
};

struct area region_area(struct region_id id);
bool region_read(const struct source *source, const struct part *part, struct sink *sink,
                 struct fault *err);
