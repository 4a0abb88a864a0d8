/* The demo's explorers are players, who chart the world as they walk. */
#pragma once

#include "core/store/store.h"

struct explorers *explorers_start(struct store *store, const char *map, struct fault *err);
/* The explorers may be NULL. */
void explorers_stop(struct explorers *explorers);
