/* Waypoints are the markers that a signed-in player writes. These checks pass for any other caller,
 * and fail the transaction otherwise. */
#pragma once

#include "server/routes/dispatch/routes.h"

bool waypoint_check_id(const struct call *call, struct txn *txn, const char *layer, const char *id);
bool waypoint_check(const struct call *call, struct txn *txn, const struct marker *marker);
/* Call it after a write that has added markers. */
bool waypoints_check_count(const struct call *call, struct txn *txn);
