/* Who is allied with whom, as of the last commit, for any thread. Allies must name each other. */
#pragma once

#include "core/store/store.h"

/* Call it before anything writes players. */
struct allies *allies_open(struct store *store, struct fault *err);
/* Stop the writer first. */
void allies_free(struct allies *allies);

bool allies_are(struct allies *allies, const char *game, const char *id, const char *other);
/* Gives a number that changes when the player's allies do. */
uint64_t allies_stamp(struct allies *allies, const char *game, const char *id);
