#include "server/routes/markers/waypoints.h"

#include "core/store/markers/markers.h"

enum {
    WAYPOINT_BYTES_MAX = 8192
};

bool waypoint_check_id(const struct call *call, struct txn *txn, const char *layer, const char *id)
{
    return call->write.sender->role != ROLE_PLAYER ||
           (!text_equal(id, LIVE_MARKER) && !text_equal(id, LAST_SEEN_MARKER) &&
            !marker_is_sources(txn->db, &call->season, layer, id)) ||
           db_fail(
               txn->db, FAULT_FORBIDDEN,
               "the marker \"%s\" comes from the game; a player writes only their own waypoints",
               id);
}

bool waypoint_check(const struct call *call, struct txn *txn, const struct marker *marker)
{
    if (call->write.sender->role != ROLE_PLAYER)
        return true;
    if (!waypoint_check_id(call, txn, marker->facts.layer, marker->facts.id))
        return false;
    if (marker->ttl)
        return db_fail(txn->db, FAULT_FORBIDDEN, "a waypoint has no \"ttl\"");
    return strlen(marker->json) <= WAYPOINT_BYTES_MAX ||
           db_fail(txn->db, FAULT_PAST_LIMIT, "the limit for a waypoint is %d bytes of JSON",
                   WAYPOINT_BYTES_MAX);
}

/* An id in both layers counts once, so that sharing a waypoint works at the limit too. */
bool waypoints_check_count(const struct call *call, struct txn *txn)
{
    const char *id = call->write.sender->player.text;
    int limit = call->service->limits.waypoints;
    return call->write.sender->role != ROLE_PLAYER ||
           markers_count_clients(txn->db, &call->season, player_private_layer(id).text,
                                 player_shared_layer(id).text) <= limit ||
           db_fail(txn->db, FAULT_PAST_LIMIT,
                   "the limit is %d waypoints for a player; delete one, or ask the operator to "
                   "raise limits.waypoints",
                   limit);
}
