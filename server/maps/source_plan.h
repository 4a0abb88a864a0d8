/* Which source fills which layer, and whether each can be read. */
#pragma once

#include "server/config/diagnostics.h"
#include "server/config/settings.h"

/* Gives each of the map's sources its layer and scale, and the map the traits of their kinds. It
 * only reads the store, to know a source that has gone missing from one that was never there. */
void sources_plan(struct map_settings *map, const char *store_path,
                  struct diagnostics *diagnostics);
