/* The one description of each map, which routes, links and exports read. For each choice a flag
 * wins over the config, that over what the store keeps, and that over the traits of the sources. */
#pragma once

#include "server/config/settings.h"

/* Gives the described settings, which have the store's other maps too unless a config lists them.
 * A failure sticks to `db`, and the settings are then only to be released. */
struct settings *maps_describe(struct settings *given, struct db *db);
/* Fixes the choices that flags make for every map. */
void map_take_flags(struct map_settings *map, const struct settings *settings);
/* Records what is public, for exports, and which maps are companions. */
void maps_record(const struct settings *described, struct db *db);
/* Closes what was not public when the maps were last served. */
void maps_keep_to_recorded(struct settings *described, struct db *db);
/* Adds `world` and the floors that stand in for it, unless the patterns cover them. */
void map_add_land(const struct map_settings *map, text_list *patterns);
json_t *json_patterns(const text_list *patterns);
