/* A source that holds another world starts a season on every map of its game whose land that world
 * has replaced, all in one transaction. A world that an earlier season held gets that one back. */
#pragma once

#include "core/sync/run.h"

bool wipe_start_season(const struct run *run, struct fault *err);
/* Tells whether the game has other maps with sources. */
bool wipe_has_peers(const struct run *run);
/* Tells whether another map has started a season for the world that the source holds now. */
bool wipe_has_begun(const struct run *run);
