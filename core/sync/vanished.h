/* The parts that a source had at its last run and lacks now. */
#pragma once

#include "core/sync/run.h"

typedef LIST(const struct part_record *) record_list;

/* The caller frees the items. A survey that could not see every file finds none. */
record_list vanished_parts(const struct run *run);
/* The vanished parts are forgotten. Unless the kind only grows, their chunks are erased and added
 * to `changed`. */
bool vanished_parts_retire(const struct run *run, int64_t *changed, struct fault *err);
