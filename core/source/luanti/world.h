/* A Luanti (Minetest) world with the SQLite back end: its folder, or the map.sqlite in it. */
#pragma once

#include "core/source/source.h"

extern const struct source_kind luanti_world;
