/* Listing and deleting markers take the same filter: `layers`, `area`, `group`, `target`, `q` and
 * `live`. */
#pragma once

#include "core/store/markers/marker_query.h"
#include "server/routes/dispatch/parameters.h"

/* Sets the filters of a zeroed query, which then borrows from the call. Clear it in any case. */
bool marker_filter_parse(const struct call *call, struct marker_query *query, struct fault *err);
void marker_filter_clear(struct marker_query *query);
