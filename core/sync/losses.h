/* No land of a game's world goes before a permanent moment has it. Losses that follow each other,
 * as when files are deleted one by one, share the moment before the first. They are over once the
 * game has run again. */
#pragma once

#include "core/sync/run.h"

/* Each area is a chunk. */
typedef LIST(struct area) chunk_places;

/* These go before anything is written in the transaction's layers, since a moment closes them. */
void losses_keep_chunks(const struct run *run, struct txn *txn, struct season *season,
                        const char *layer, const chunk_places *doomed);
void losses_keep_part(const struct run *run, struct txn *txn, struct season *season,
                      const struct part_record *part);
/* With `is_another`, a moment is taken even while losses are under way. */
void losses_keep_for_restore(const struct run *run, struct txn *txn, struct season *season,
                             bool is_another);
/* Takes a permanent moment, unless history is off or the last one is that already. Gives its id. */
int64_t losses_take_moment(const struct run *run, struct txn *txn, struct season *season,
                           const char *name);

/* The parts that went were the start of a wipe, so the season gets their land back. */
bool losses_undo(const struct run *run, struct fault *err);
