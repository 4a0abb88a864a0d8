/* Waypoints are the markers that a signed-in player writes, and pings are those with a ttl. These
 * checks pass for any other caller, and fail the transaction otherwise. */
#pragma once

#include "server/routes/dispatch/routes.h"

enum {
    PINGS_MAX = 5
};

bool waypoint_check_id(const struct call *call, struct txn *txn, const char *layer, const char *id);
bool waypoint_check(const struct call *call, struct txn *txn, const struct marker *marker);

struct waypoint_counts {
    int64_t waypoints, pings;
};

struct waypoint_counts waypoints_count(const struct call *call, struct txn *txn);
/* Call it after a write. A player who is over a limit may still change what they have. */
bool waypoints_check_count(const struct call *call, struct txn *txn,
                           const struct waypoint_counts *before);
