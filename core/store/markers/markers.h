/* Reading and writing single markers, whether they lie in the database or, with a ttl, in memory.
 */
#pragma once

#include "core/store/txn.h"

/* Both give a reference, or NULL. */
struct marker *marker_find(struct db *db, struct live_markers *live, int64_t world,
                           const char *layer, const char *id);
struct marker *marker_find_for_writing(struct txn *txn, const struct world *world,
                                       const char *layer, const char *id);

/* Returns whether it is new. Writing an equal marker announces nothing. */
bool marker_put(struct txn *txn, const struct world *world, struct marker *marker);
/* Returns whether it was there. */
bool marker_remove(struct txn *txn, const struct world *world, const char *layer, const char *id);

/* Makes these the markers of a source's part. A marker that a client wrote is left alone. */
void markers_replace_part(struct txn *txn, const struct world *world, int64_t part,
                          const marker_list *markers);
void markers_expire(struct txn *txn);
