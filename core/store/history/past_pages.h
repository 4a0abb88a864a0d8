/* Taking a whole layer out of history. */
#pragma once

#include "core/base/db.h"

/* Deletes at most `limit` of the pages that only the layer's moments show. Returns whether it found
 * any. */
bool past_pages_purge_layer(struct db *db, int64_t layer, int limit);
