/* The world behind --demo is written as a game would write it. */
#pragma once

#include "core/store/store.h"

/* Fills the map's current world and its past, unless that has been done, or it holds something
 * else. */
bool demo_seed(struct store *store, const char *map, struct fault *err);
