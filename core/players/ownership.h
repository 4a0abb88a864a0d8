/* A lasting marker in CLAIMS_LAYER also shows to whoever reads the private layer of a player among
 * its `data.owner_ids`. One that is discoverable goes by that rule alone. */
#pragma once

#include "core/players/discovery.h"
#include "core/store/markers/marker_query.h"

/* Tells whether the private layer of one of its owners passes the filter. */
bool claim_is_owned(const struct marker *marker, layer_filter *includes_layer, const void *context);
/* Appends references to the claims that a query shows only for their owners. */
void claims_list_owned(struct db *db, struct live_markers *live, const struct season *season,
                       const struct marker_query *query, marker_list *claims);
/* Tells the owners of a change. Either version may be NULL. */
void claim_announce_to_owners(struct txn *txn, const struct season *season, struct marker *old,
                              struct marker *new);
/* If a plugin's claim has come to its owner's layer, this moves its earlier versions there from
 * CLAIMS_LAYER. They would tell where it is just as well. */
void claim_hide_past(struct txn *txn, const struct season *season, const struct marker *marker);
