/* The parts that a source had at its last run and lacks now. */
#pragma once

#include "core/sync/run.h"

typedef LIST(const struct part_record *) record_list;

/* The caller frees the items. A survey that could not see every file finds none. */
record_list vanished_parts(const struct run *run);
/* Unless the kind only grows, the vanished parts' chunks and markers go. */
bool vanished_parts_retire(const struct run *run, struct sync_report *report, struct fault *err);
