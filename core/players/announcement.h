/* Listeners are told of a marker's change so that their copy stays equal to a listing of theirs. */
#pragma once

#include "core/store/txn.h"

/* `old` is NULL for a new marker, and `new` for one that has been removed. */
void marker_announce(struct txn *txn, const struct season *season, struct marker *old,
                     struct marker *new);
/* Tells those who read an explorer's land of a marker that the explorer has found or lost. */
void announce_discovery(struct txn *txn, enum change_kind kind, const struct season *season,
                        struct name explorer, struct marker *marker);
