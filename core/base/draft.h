/* A new file that takes its name only once it is whole and synced. */
#pragma once

#include "core/base/fault.h"

struct draft {
    char *path; /* of an empty file to fill */
    const char *final_path;
};

/* Refuses to replace anything. */
bool draft_begin(struct draft *draft, const char *final_path, unsigned mode, struct fault *err);
/* Publishes it if `is_good`, and otherwise deletes it. Returns whether it is published. */
bool draft_end(struct draft *draft, bool is_good, struct fault *err);
