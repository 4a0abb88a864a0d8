/* Erasing an area from many layers, and from their past, a batch at a time. */
#pragma once

#include "core/store/pages/sweep.h"

struct erasure {
    struct area area;
    text_list layers;   /* patterns; in history, a player's layer stands for its shared twin too */
    bool takes_floors;  /* It also stands for the player's copies of other floors. */
    bool takes_history; /* A floor other than `world` then stands for its copies too. */
    bool only_counts;
};

/* It is zeroed at the start. The present goes first, and then each moment. */
struct erasure_progress {
    int64_t moment;
    int64_t next_rank; /* The layers go by rank, and those below this are done. */
    struct sweep_progress sweep;
    int64_t chunks;
    bool finished;
};

/* Does one batch, and returns the progress that holds once it is committed. */
struct erasure_progress erasure_step(struct txn *txn, const struct season *season,
                                     const struct erasure *erasure,
                                     struct erasure_progress progress);

/* Between these two, what the transaction deletes is overwritten. */
void shredding_begin(struct txn *txn);
void shredding_end(struct txn *txn);
/* Gives back all free space and empties the log, where deleted bytes would linger. Returns whether
 * there is more to do. */
bool shredding_finish(struct txn *txn);
