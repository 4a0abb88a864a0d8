/* This module turns a terrain into pixels of the natural style. */
#pragma once

#include "core/source/natural/terrain.h"

/* Paints the chunk in the middle. A flat picture has no relief, shadows or depth of water. */
void terrain_paint(const struct neighbourhood *around, bool is_flat, struct chunk *chunk);
