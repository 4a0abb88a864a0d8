/* Some games keep their Nether and End in the same files as the Overworld. A source then names one
 * by the world's path with an ending, as in WORLD#nether. */
#pragma once

#include "core/source/source.h"

enum dimension_id {
    DIMENSION_OVERWORLD,
    DIMENSION_NETHER,
    DIMENSION_END,
    DIMENSION_COUNT
};

enum dimension_id dimension_of_path(const char *path);
/* Gives the path without that ending. */
char *world_of_path(const char *path);
/* These give the id that Minecraft has for the dimension. */
const char *dimension_name(enum dimension_id dimension);
char *dimension_name_of_path(const char *path);
void companion_add_dimension(companion_list *companions, const char *world,
                             enum dimension_id dimension);
