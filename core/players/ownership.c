#include "core/players/ownership.h"

#include "core/layer/player.h"
#include "core/players/announcement.h"
#include "core/store/markers/claim_owners.h"
#include "core/store/markers/markers.h"

/* A plugin's claim names fewer. The limit bounds the events of one that a client has written. */
enum {
    OWNERS_MAX = 64
};

static text_list owners_of(const struct marker *marker)
{
    text_list owners = {0};
    if (!marker || marker->ttl || marker->facts.is_discoverable ||
        !text_equal(marker->facts.layer, CLAIMS_LAYER))
        return owners;
    struct fault ignored;
    struct name id;
    size_t index;
    json_t *fields = json_parse(marker->json, strlen(marker->json), &ignored), *owner;
    json_array_foreach (json_object_get(json_object_get(fields, "data"), "owner_ids"), index, owner)
        if (index < OWNERS_MAX && json_is_string(owner) &&
            player_id_parse(&id, json_string_value(owner), &ignored))
            *list_add(&owners) = text_copy(id.text);
    json_decref(fields);
    return owners;
}

static bool has_owner(const struct marker *marker,
                      bool (*is_wanted)(const void *context, const char *player),
                      const void *context)
{
    text_list owners = owners_of(marker);
    bool has = false;
    list_each (owner, &owners)
        has = has || is_wanted(context, *owner);
    text_list_clear(&owners);
    return has;
}

static bool is_asked_for(const void *context, const char *player)
{
    const struct marker_query *query = context;
    return strlen(player) <= PLAYER_ID_MAX &&
           (texts_equal_or_absent(query->claim_owner, player) ||
            query->includes_layer(query->context, player_private_layer(player).text));
}

bool claim_is_owned(const struct marker *marker, layer_filter *includes_layer, const void *context)
{
    return has_owner(marker, is_asked_for,
                     &(struct marker_query){includes_layer, .context = context});
}

void claims_list_owned(struct db *db, struct live_markers *live, const struct season *season,
                       const struct marker_query *query, marker_list *claims)
{
    if (query->skips_lasting || query->includes_layer(query->context, CLAIMS_LAYER))
        return;
    text_list ids = {0};
    claim_owners_list_markers(db, season, is_asked_for, query, &ids);
    list_each (id, &ids) {
        bool is_repeated = id > ids.items && text_equal(id[-1], *id);
        struct marker *claim =
            is_repeated ? NULL : marker_find(db, live, season, CLAIMS_LAYER, *id);
        if (has_owner(claim, is_asked_for, query))
            *list_add(claims) = marker_retain(claim);
        marker_release(claim);
    }
    text_list_clear(&ids);
}

void claim_announce_to_owners(struct txn *txn, const struct season *season, struct marker *old,
                              struct marker *new)
{
    text_list before = owners_of(old), now = owners_of(new);
    list_each (owner, &before)
        if (!text_list_has(&now, *owner))
            announce_discovery(txn, CHANGE_MARKER_REMOVED, season, player_private_layer(*owner),
                               old);
    list_each (owner, &now)
        announce_discovery(txn, CHANGE_MARKER, season, player_private_layer(*owner), new);
    text_list_clear(&before);
    text_list_clear(&now);
}

/* The further outlines of a claim have its id, a "#" and a number. */
void claim_hide_past(struct txn *txn, const struct season *season, const struct marker *marker)
{
#define OF_CLAIM " WHERE world = ?1 AND layer = '" CLAIMS_LAYER "' AND id BETWEEN ?2 AND ?2 || '$'"
#define MOVED "json_set(json, '$.layer', ?3)"
#define DB_CLAIM DB_INT(season->id), DB_TEXT(marker->facts.id), DB_TEXT(marker->facts.layer)
    struct db *db = txn->db;
    if (!layer_is_private(marker->facts.layer) || !strstr(marker->json, "\"plugin\":"))
        return;
    if (layer_find(db, season, marker->facts.layer).id) {
        db_run(db,
               "UPDATE history_size SET bytes = bytes + (SELECT coalesce(sum(length(" MOVED
               ") - length(json)), 0) FROM past_markers" OF_CLAIM ")",
               DB_CLAIM);
        db_run(db, "UPDATE past_markers SET layer = ?3, json = " MOVED OF_CLAIM, DB_CLAIM);
    } else /* Its owner is forgotten. */
        db_run(db, "DELETE FROM past_markers" OF_CLAIM, DB_INT(season->id),
               DB_TEXT(marker->facts.id));
    if (db_ok(db) && sqlite3_changes64(db->sqlite))
        txn_record_history(txn, season);
}
