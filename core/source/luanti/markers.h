/* A Luanti world's saved players and its spawn become markers. */
#pragma once

#include "core/source/luanti/band.h"

/* Adds their parts. What cannot be read is reported, and does not hold up the land. */
void luanti_markers_survey(struct luanti_map *world, struct survey *survey);
