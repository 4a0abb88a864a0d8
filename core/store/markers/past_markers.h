/* The markers that only moments still show. A trigger keeps each as it is deleted or replaced. */
#pragma once

#include "core/base/db.h"

/* Hands at most `limit` markers that end in a deleted moment to the one before it, if that shows
 * them too, and otherwise deletes them. Returns whether it found any. */
bool markers_purge_moment(struct db *db, int64_t moment, int64_t previous, int limit);
/* Deletes at most `limit` of a season's present markers. Returns whether it found any. */
bool markers_purge_season(struct db *db, int64_t season, int limit);
/* Counts those that end in no moment of their season, and with `deletes` deletes them. */
int64_t past_markers_check_strays(struct db *db, bool deletes);
