/* These are the parts of /info that do not depend on the caller, which a static site has too. */
#pragma once

#include "core/base/json.h"
#include "core/tiles/painter.h"
#include "server/config/settings.h"

/* Describes what is stored of a layer. */
json_t *json_layer(const struct layer *layer, double scale);
/* The config gives the title and the floor that no client has set. */
json_t *json_generated_layer(const struct source *generator, const struct layer *layer,
                             struct area area, double scale);
/* Gives patterns. The caller clears the list. */
text_list layers_without_fog(struct db *db, const struct season *season);
json_t *json_layer_facts(struct painter *painter, const struct season *season,
                         const struct layer *layer, bool has_fog);
/* Adds the sizes of the game's chunks and regions, and its notice, if it has such. Gives the game's
 * kind, or NULL.
 */
const struct source_kind *facts_add_grid(json_t **facts, struct db *db,
                                         const struct season *season);
/* Describes a map in a list of maps. */
json_t *json_map_entry(const struct map_settings *map);
json_t *json_map_facts_take(const struct map_settings *map, const struct season *season,
                            json_t *layers);
