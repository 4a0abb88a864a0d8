/* An index finds the claims of a player among all. */
#pragma once

#include "core/store/catalog.h"

/* Appends the sorted ids of the markers in CLAIMS_LAYER that any of the wanted players has ever
 * owned. */
void claim_owners_list_markers(struct db *db, const struct season *season,
                               bool (*is_wanted)(const void *context, const char *player),
                               const void *context, text_list *ids);
