/* What routes need for layers that come from a generator. */
#pragma once

#include "server/routes/dispatch/call.h"

/* Gives NULL unless the layer is generated in that world. A generator has no past. */
const struct source *world_generator(const struct map_settings *map, const struct season *season,
                                     const char *layer);
/* Gives AREA_EVERYWHERE for an endless layer. */
struct area generator_area(const struct map_settings *map, const struct season *season,
                           const struct source *generator);
/* A generated layer has a row in the store only if it has been given properties. */
void layers_list_with_generated(struct db *db, const struct map_settings *map,
                                const struct season *season, layer_rows *layers);
/* The config gives the title and the floor that no client has set. */
json_t *json_generated_layer(const struct source *generator, const struct layer *layer,
                             struct area area, double scale);
json_t *json_layer_if_generated(const struct call *call, const struct layer *layer);

/* Fails if the call names a generated layer, whose chunks cannot be written. */
bool call_check_stored(const struct call *call, struct fault *err);
