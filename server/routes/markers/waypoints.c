#include "server/routes/markers/waypoints.h"

#include "core/store/markers/markers.h"

enum {
    WAYPOINT_BYTES_MAX = 8192,
    PING_SECONDS_MAX = 3600,
    FILLED_PIXELS_MAX = 2048 /* across a shape, which tints the map of whoever reads it */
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

static bool field_is(const json_t *fields, const char *name, const char *folded)
{
    const char *text = json_string_value(json_object_get(fields, name));
    char *trimmed = text_trim(text ? text : ""), *own = text_fold(trimmed);
    bool is = text_equal(own, folded);
    free(own);
    free(trimmed);
    return is;
}

static bool check_look(const struct call *call, struct db *db, const struct marker *marker,
                       const json_t *fields)
{
    if (field_is(fields, "group", PLAYERS_GROUP) || field_is(fields, "icon", PLAYER_ICON) ||
        field_is(fields, "icon", PLAYER_ICON ".png"))
        return db_fail(db, FAULT_FORBIDDEN,
                       "the group \"" PLAYERS_GROUP "\" and the icon \"" PLAYER_ICON
                       "\" are for players themselves; give the waypoint another");
    struct extent box = marker->facts.box;
    double most = FILLED_PIXELS_MAX * call->season.scale;
    return json_object_get(json_object_get(fields, "shape"), "line") ||
           (box.east - box.west <= most && box.north - box.south <= most) ||
           db_fail(db, FAULT_PAST_LIMIT, "the limit for a waypoint's circle or area is %g across",
                   most);
}

bool waypoint_check(const struct call *call, struct txn *txn, const struct marker *marker)
{
    if (call->write.sender->role != ROLE_PLAYER)
        return true;
    if (!waypoint_check_id(call, txn, marker->facts.layer, marker->facts.id))
        return false;
    if (!text_list_has(&call->write.sender->layers, marker->facts.layer))
        return db_fail(txn->db, FAULT_FORBIDDEN,
                       "a waypoint goes in player.<id> or shared.<id>; its height gives its floor");
    if (marker->ttl > PING_SECONDS_MAX)
        return db_fail(txn->db, FAULT_PAST_LIMIT, "the limit for a ping's \"ttl\" is %d seconds",
                       PING_SECONDS_MAX);
    if (strlen(marker->json) > WAYPOINT_BYTES_MAX)
        return db_fail(txn->db, FAULT_PAST_LIMIT, "the limit for a waypoint is %d bytes of JSON",
                       WAYPOINT_BYTES_MAX);
    json_t *fields = json_loads(marker->json, 0, NULL);
    bool ok = check_look(call, txn->db, marker, fields);
    json_decref(fields);
    return ok;
}

/* An id in both layers counts once, so that sharing a waypoint works at the limit too. */
struct waypoint_counts waypoints_count(const struct call *call, struct txn *txn)
{
    const struct token *token = call->write.sender;
    if (token->role != ROLE_PLAYER)
        return (struct waypoint_counts){0};
    struct waypoint_counts counts = {
        .waypoints = markers_count_clients(txn->db, &call->season,
                                           player_private_layer(token->player.text).text,
                                           player_shared_layer(token->player.text).text)};
    marker_list live = live_markers_list_staged(txn->live_markers, call->season.id);
    list_each (marker, &live)
        counts.pings += text_list_has(&token->layers, (*marker)->facts.layer) &&
                        !text_equal((*marker)->facts.id, LIVE_MARKER);
    marker_list_clear(&live);
    return counts;
}

bool waypoints_check_count(const struct call *call, struct txn *txn,
                           const struct waypoint_counts *before)
{
    struct waypoint_counts now = waypoints_count(call, txn);
    int limit = call->service->limits.waypoints;
    if (now.pings > PINGS_MAX && now.pings > before->pings)
        return db_fail(txn->db, FAULT_PAST_LIMIT,
                       "the limit is %d pings at a time; delete one, or wait until it ends",
                       PINGS_MAX);
    return now.waypoints <= limit || now.waypoints <= before->waypoints ||
           db_fail(txn->db, FAULT_PAST_LIMIT,
                   "the limit is %d waypoints for a player; delete one, or ask the operator to "
                   "raise limits.waypoints",
                   limit);
}
