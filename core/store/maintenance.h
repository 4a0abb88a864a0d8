/* Work that earlier commits leave to be done a batch at a time: freeing what deleted moments and
 * seasons held, giving that space back to the disk, and rebuilding coarse levels. What a stop or a
 * failure cuts short is found again in the store. */
#pragma once

#include "core/store/txn.h"

/* Both functions do one batch, and return whether there may be more. */
bool maintenance_free_space(struct txn *txn);
bool maintenance_rebuild(struct txn *txn);
