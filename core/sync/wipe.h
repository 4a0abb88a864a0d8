/* Telling a wiped save from one that was played on, before anything of it is stored. */
#pragma once

#include "core/sync/run.h"

struct losses {
    bool are_new;  /* some chunks went since the last pass */
    bool are_wipe; /* most of those that it ever gave are gone */
};

bool wipe_assess(const struct pass *pass, struct losses *losses, struct fault *err);
