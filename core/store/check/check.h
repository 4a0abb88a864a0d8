/* Checking a store from end to end, and rebuilding what follows from level 0. */
#pragma once

#include "core/base/db.h"
#include "core/base/text.h"

struct verdict {
    int64_t layers, pages, markers;
    int64_t derived_faults; /* coarse pages, counts and bounds that disagree with level 0 */
    int64_t lost_pages;     /* of level 0 */
    int64_t other_faults;   /* which only a backup mends */
    bool is_repaired;
    text_list findings; /* the first of them, in words */
};

/* Inside a transaction. With `repairs` it must be a writing one: derived faults are then put right,
 * and lost pages become fog and their sources are read again. */
void store_verify(struct db *db, bool repairs, struct verdict *verdict);
