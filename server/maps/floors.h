/* These functions choose among a map's floors, by the rules of the viewer's floors.js. */
#pragma once

#include "core/players/discovery.h"
#include "server/config/settings.h"

/* Gives the layers that have a floor and pass the filter, if any. The caller frees the items. */
layer_rows floors_list(struct db *db, const struct map_settings *map, const struct season *season,
                       layer_filter *includes, const void *context);
/* Gives NULL if there is none such. */
const struct layer *floor_named(const layer_rows *floors, const char *name);
/* Gives the floor that holds the height, or else the nearest. Where two meet, it is the upper. */
const struct layer *floor_at(const layer_rows *floors, double height);
