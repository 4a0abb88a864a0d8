/* The source is a Luanti (Minetest) world with the SQLite back end: its folder, or its
 * map.sqlite. */
#pragma once

#include "core/source/source.h"

extern const struct source_kind luanti_world;

/* Tells whether the world's game is MineClone, which has a Nether and an End. */
bool luanti_has_dimensions(const char *path);
