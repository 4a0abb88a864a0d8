/* An index finds the claims of a player among all. */
#pragma once

#include "core/store/catalog.h"

/* Appends the sorted ids of the markers in CLAIMS_LAYER that any of the wanted players has ever
 * owned. */
void claim_owners_list_markers(struct db *db, const struct season *season,
                               bool (*is_wanted)(const void *context, const char *player),
                               const void *context, text_list *ids);
void claim_owners_rename_marker(struct db *db, const struct season *season, const char *old_id,
                                const char *new_id);
void claim_owners_remove(struct db *db, const struct season *season, const char *player);
