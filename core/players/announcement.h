/* Listeners are told of a marker's change so that their copy stays equal to a listing of theirs. */
#pragma once

#include "core/store/txn.h"

/* `old` is NULL for a new marker, and `new` for one that has been removed. */
void marker_announce(struct txn *txn, const struct season *season, struct marker *old,
                     struct marker *new);
