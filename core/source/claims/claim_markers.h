/* A claim becomes a marker. */
#pragma once

#include "core/source/claims/format.h"
#include "core/source/claims/people.h"

struct claim_writing {
    const struct claim_format *format;
    const struct people *people;
    json_t *remembered; /* See people_name(). */
    bool z_runs_south;
    struct sink *sink;
};

/* A claim that its plugin hides goes into the private layers of its owners. */
void claim_add_markers(const struct claim_writing *writing, const struct claim *claim);
