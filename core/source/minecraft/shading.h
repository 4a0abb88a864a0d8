/* This module turns a surface into pixels, shaded as the game's map item does it. */
#pragma once

#include "core/source/minecraft/surface.h"

/* `north` is the chunk beyond its first row, or NULL. */
void surface_paint(const struct surface *surface, const struct surface *north, bool is_flat,
                   struct chunk *chunk);
