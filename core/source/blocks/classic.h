/* The classic styles look like the maps that each game's players know. Both paint the chunk in the
 * middle. */
#pragma once

#include "core/source/natural/terrain.h"

/* Minecraft's map item needs the chunk to the north. */
void paint_like_map_item(const struct neighbourhood *around, bool is_shaded, struct chunk *chunk);
/* Luanti's mapper needs the chunks to the north and the west. */
void paint_like_minetestmapper(const struct neighbourhood *around, bool is_shaded,
                               struct chunk *chunk);
