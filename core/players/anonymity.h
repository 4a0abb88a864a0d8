/* The land of a forgotten player is still claimed in the game, so their claims stay on the map. But
 * no marker lists them among its owners or members, or is named after them. */
#pragma once

#include "core/players/players.h"

/* Gives a copy without the forgotten players, or NULL if the marker lists none. */
struct marker *marker_anonymize(struct db *db, const char *game, const struct marker *marker);
/* Rewrites the markers of a season and of its moments, once the player is marked as forgotten.
 * `name` is the one by which they were known. */
void season_anonymize(struct txn *txn, const struct season *season, const char *game,
                      const char *id, const char *name);
