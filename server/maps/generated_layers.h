/* Which of a map's layers come from a generator. */
#pragma once

#include "server/config/settings.h"

/* Gives NULL unless the layer is generated in that world. A generator has no past. */
const struct source *world_generator(const struct map_settings *map, const struct season *season,
                                     const char *layer);
/* Gives AREA_EVERYWHERE for an endless layer. */
struct area generator_area(const struct map_settings *map, const struct season *season,
                           const struct source *generator);
/* A generated layer has a row in the store only if it has been given properties. */
void layers_add_generated(struct db *db, const struct map_settings *map,
                          const struct season *season, layer_rows *layers);
void layers_list_with_generated(struct db *db, const struct map_settings *map,
                                const struct season *season, layer_rows *layers);
