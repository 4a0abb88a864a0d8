/* What has become of a game's world since the last run, judged before anything of it is stored. */
#pragma once

#include "core/sync/run.h"

/* A census sets the parts with land beside the records of the last run. */
struct census {
    size_t recorded; /* The store has the land of so many. */
    size_t present;  /* Blank ones are left out. */
    size_t fresh;    /* So many of those are new or changed. */
    size_t missing;
};

struct census census_take(const struct run *run);
/* Compares the source's identity with its record's. */
enum kinship run_kinship(const struct run *run);

struct verdict {
    enum {
        VERDICT_FOLLOW,
        VERDICT_ROLL_BACK, /* Follow, once a moment keeps what the files have gone back from. */
        VERDICT_WAIT,      /* An upload is under way. */
        VERDICT_PAUSE,
        VERDICT_NEW_SEASON,
    } action;
    enum source_pause pause;
    int64_t stamp; /* of what a pause was judged by */
};

/* While files are going, this waits for them to settle, and surveys the source again. */
bool verdict_reach(struct run *run, struct verdict *verdict, struct fault *err);
/* Judges a source that cannot be found: one that a wipe had spared has then been wiped too. */
bool verdict_is_late_wipe(struct run *run);
/* An upload passes through 0 bytes, so a file counts as emptied only once it has stayed so. */
bool part_is_being_uploaded(const struct run *run, const struct part *part);
