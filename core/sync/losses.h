/* Telling a source that was wiped, replaced or unmounted from one that was played on, before
 * anything of it is stored. */
#pragma once

#include "core/sync/run.h"

struct losses {
    bool may_go_on; /* They look like the start of a deletion that is still under way. */
    bool are_wipe;  /* Most of the chunks that the source gave are gone. */
    /* Some part is just as it was, as while a backup is being put back, or new settings keep us
     * from telling. */
    bool may_be_same_world;
};

/* Playing repaints a small share of a world. If nearly all of a large one has other colours, it is
 * another world that happens to lie in the same places. */
static inline bool is_repainted(int64_t held, int64_t alike)
{
    return held > 1024 && alike * 10 < held;
}

/* A source that only grows is compared with the inventories of its parts. */
bool save_losses(const struct run *run, struct losses *losses, struct fault *err);
/* A source that the store mirrors is compared with its layer. */
bool mirror_losses(const struct run *run, struct losses *losses, struct fault *err);
/* Gives the record that later runs compare with, now that the layer holds this many chunks. */
struct source_record mirror_record(const struct run *run, int64_t chunks, bool has_read_all);
/* Gives the settings to record while a layer changes its style. They differ from any real ones, so
 * that a reading which is cut short does not make the next one see a wipe. */
int64_t mirror_mixed_settings(const struct run *run);
