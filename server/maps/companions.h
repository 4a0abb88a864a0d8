/* One source may stand for several maps: a world for its dimensions, and a server for its worlds.
 * Such a map shares the players of the first, and starts from its settings. */
#pragma once

#include "server/config/settings.h"

/* Adds a map for each other dimension of this map's first source that no map shows yet. */
void maps_add_dimensions(struct settings *settings, struct name id);
/* Adds the maps of a plugin's world, whose folder lies in the server of map `first`. */
void maps_add_plugin_world(struct settings *settings, struct name first, const char *folder);
/* Adds the paths of the dimensions that maps_add_dimensions() would add now. */
void maps_find_new_dimensions(const struct settings *settings, const struct map_settings *map,
                              text_list *paths);
