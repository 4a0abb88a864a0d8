/* Making coarse pages anew from the four below them, where no edit is at hand to reduce. */
#pragma once

#include "core/store/pages/pages.h"
#include "core/store/txn.h"

/* `key` is a coarse page of the layer. */
void coarse_page_rebuild(struct txn *txn, const struct season *season, const struct layer *layer,
                         page_key key);
/* Rebuilds a batch of a layer whose rule has changed. Returns whether there is more to do. */
bool coarse_levels_rebuild(struct txn *txn, const struct season *season, const char *name);
