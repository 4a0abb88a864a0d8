/* Storing a patch: the rules by which a source's chunks enter layers. */
#pragma once

#include "core/sync/run.h"

struct delivery {
    const struct pass *pass;
    struct patch patch;
    struct area area;  /* chunks outside are ignored */
    bool is_confined;  /* to the layers that the pass counts */
    bool fills_shared; /* the main layer also takes unchanged chunks that it lacks */
    /* The last patch of a part that was read whole carries these, and is committed with them. */
    const struct part *finished;
    struct sink notes;
    struct tally tally;
};

/* Returns how many chunks it changed that the pass counts. */
int64_t delivery_apply(const struct delivery *delivery, struct txn *txn);
void delivery_clear(struct delivery *delivery);
