/* The demo's walkers. They uncover land, for themselves and for all, and move as markers. */
#pragma once

#include "core/store/store.h"

struct explorers *explorers_start(struct store *store, const char *map, struct fault *err);
/* Takes NULL too. */
void explorers_stop(struct explorers *explorers);
