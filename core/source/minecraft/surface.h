/* A surface is a chunk seen from above: the highest block with a colour in each column. */
#pragma once

#include "core/source/minecraft/blocks.h"
#include "core/source/minecraft/sections.h"

/* The arrays are indexed by 16 * z + x, so the northern row comes first. */
struct surface {
    pixel colors[CHUNK_PIXELS]; /* 0 where there is nothing */
    int16_t heights[CHUNK_PIXELS];
    int16_t depths[CHUNK_PIXELS]; /* of water; 0 on land */
};

struct scan_rules {
    struct colors *colors;
    struct material_cache *materials; /* The natural style alone has one. */
    int lowest, highest;
    bool has_roof; /* start below the first air */
};

/* A scanner is one thread's scratch space. */
struct scanner *scanner_new(void);

/* Blocks without a colour are counted if `notes_unknown`. */
bool surface_scan(struct surface *surface, struct scanner *scanner, const struct sections *sections,
                  const struct scan_rules *rules, bool notes_unknown, struct fault *err);
