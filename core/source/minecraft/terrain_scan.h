/* This module makes a chunk's terrain, for the natural style. */
#pragma once

#include "core/source/minecraft/surface.h"
#include "core/source/natural/terrain.h"

/* A scanner is one thread's scratch space, and borrows the rules. */
struct terrain_scanner *terrain_scanner_new(const struct scan_rules *rules);

/* Blocks without a colour, and unknown biomes, are counted if `notes_unknown`. */
bool terrain_scan(struct terrain *terrain, struct terrain_scanner *scanner,
                  const struct sections *sections, bool notes_unknown, struct fault *err);
