/* Storing a patch: the rules by which a source's chunks enter layers. */
#pragma once

#include "core/sync/run.h"

/* What a part leaves once it has been read to its end. It is committed with its last patch. */
struct part_result {
    const struct part *part;
    struct buffer fingerprints;
    marker_list markers;
    title_list titles;
    known_players players;
    int64_t saved_at, held;
    bool is_unchanged; /* Only its stamp is new. */
    int64_t roster;
    /* Many markers are compared with the store beforehand, to spare the writer. `markers` then has
     * only those that changed. */
    bool is_difference, has_same_roster;
    marker_list gone;
};

struct patch_write {
    const struct run *run;
    struct patch patch;
    struct area area;          /* chunks outside are ignored */
    bool is_confined;          /* to the layers that the run counts */
    bool fills_shared;         /* the main layer also takes unchanged chunks that it lacks */
    bool rolls_back;           /* the part is older or smaller than it was, though it only grows */
    struct part_result result; /* without a part unless this is the last patch */
};

struct patch_outcome {
    int64_t changed; /* chunks that the run counts */
    bool has_lost;
};

struct patch_outcome patch_write_apply(const struct patch_write *write, struct txn *txn);
void patch_write_clear(struct patch_write *write);
