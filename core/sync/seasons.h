/* What follows when a source no longer holds the world that its map has: a pause, a new season, or
 * an archived world on show. Messages are the caller's to free, and name the ways on. */
#pragma once

#include "core/sync/losses.h"

bool season_is_due(const struct run *run, const struct losses *losses);
bool sync_start_season(const struct run *run, struct fault *err);

char *season_explain_pause(const struct run *run);
/* Gives NULL if sources fill the map's current world. */
char *season_explain_archive(struct db *db, const struct season *current);
