/* The markers that a caller gets: those of the layers that they read, and what the players among
 * those layers have discovered. */
#pragma once

#include "core/store/markers/marker_query.h"

/* Fills an empty page. `live` may be NULL if the query skips live markers. */
void markers_list_known(struct db *db, struct live_markers *live, const struct season *season,
                        const struct marker_query *query, struct marker_page *page);
