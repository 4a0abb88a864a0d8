/* Many clients at once, checked against a model: writers, readers, one that invalidates and one
 * that switches worlds.
 *
 * Each writer owns a stripe of chunks across several tiles, and writes all of it to two layers in
 * one batch. The colour tells the world and the number of the write. So any picture shows whether
 * a batch is whole, how old it is and which world it is from. */
#pragma once

#include "tests/support/api.h"

enum {
    CROWD_WORLDS = 3
};

/* Creates the worlds. The last is the newest, which sources fill. */
struct crowd *crowd_new(struct daemon *daemon, uint64_t seed);
const char *crowd_key(int world);

/* Every reply is checked as it comes. */
void crowd_start(struct crowd *crowd, struct daemon *daemon);
/* Until that many more writes have been acknowledged. */
void crowd_await_writes(struct crowd *crowd, int count);
void crowd_stop(struct crowd *crowd);
/* Sends SIGKILL to the daemon under the crowd's requests. */
void crowd_kill_daemon(struct crowd *crowd);

/* What has been acknowledged so far. */
struct ledger *crowd_ledger(struct crowd *crowd);
/* While the crowd is stopped: the daemon has at least the ledger's writes, each batch whole at
 * every level, and nothing that was never sent. It is left in the newest world. */
void expect_kept(struct crowd *crowd, const struct ledger *ledger, struct daemon *daemon);
/* How many fresh pictures the crowd has checked. */
int crowd_count_checks(const struct crowd *crowd);
