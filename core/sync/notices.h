/* What the operator is told when a map does not follow its game. Each message names the ways on,
 * and those that are not const are the caller's to free. */
#pragma once

#include "core/sync/run.h"

/* The id is for programs, and the sentences for a page, whose reader has no use for routes. */
struct pause_notice {
    const char *id, *trouble, *remedy;
};

extern const struct pause_notice pause_notices[PAUSES];

char *notice_of_pause(const struct run *run, enum source_pause pause);
/* Gives NULL if sources fill the map's current season. */
char *season_explain_archive(struct db *db, const struct season *current);
