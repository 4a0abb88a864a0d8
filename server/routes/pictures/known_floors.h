/* The floors that a caller knows of, and the layers that show them. */
#pragma once

#include "server/maps/floors.h"
#include "server/routes/dispatch/routes.h"

/* Those who read players' land know all floors, and others those that they read. `map` is one of
 * the same game as the call's. The caller frees the items. */
layer_rows floors_list_known(const struct call *call, struct db *db, const struct map_settings *map,
                             const struct season *season);
/* Gives the floor that a layer is, or of which it is a player's copy, or NULL. */
const struct layer *floor_shown_by(const layer_rows *floors, const char *layer);
