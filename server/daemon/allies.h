/* Who is allied with whom in each game's current season, as of the last commit, for any thread. */
#pragma once

#include "core/store/store.h"

/* Call it before anything writes players. */
struct allies *allies_open(struct store *store, struct fault *err);
/* Stop the writer first. */
void allies_free(struct allies *allies);

/* An alliance opens the moments above this one, and the events from this time of clock_now(). */
struct alliance_start {
    int64_t moment;
    micros time;
};

/* `start` may be NULL. */
bool allies_are(struct allies *allies, const char *game, const char *id, const char *other,
                struct alliance_start *start);
/* Appends the sorted ids of the player's allies. */
void allies_list(struct allies *allies, const char *game, const char *id, text_list *ids);
/* Gives when the player's allies last changed, by clock_now(), or 0 if not since the start. */
micros allies_changed_at(struct allies *allies, const char *game, const char *id);
