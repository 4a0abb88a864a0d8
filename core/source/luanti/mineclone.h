/* MineClone and its forks keep their Nether and End far below the surface of the one world. */
#pragma once

#include "core/source/blocks/dimension.h"

enum {
    MINECLONE_NETHER_ROOF = -28939,
    MINECLONE_END_FLOOR = -27088,
    MINECLONE_END_TOP = -2208, /* A barrier and the void lie between this and the Overworld. */
};

struct height_range {
    int lowest, highest;
};

bool game_is_mineclone(const char *game_id);
enum dimension_id mineclone_dimension_at(double height);
struct height_range mineclone_heights(enum dimension_id dimension);
/* Gives a bit for each dimension that has blocks in a map.sqlite. Only the first call lists them
 * all. Later ones look at what was saved since. */
unsigned mineclone_find_dimensions(const char *map_path);
