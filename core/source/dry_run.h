/* Reads a source as an import would, and keeps only the counts and the messages. */
#pragma once

#include "core/source/source.h"

struct dry_run {
    size_t parts, parts_read, chunks, markers;
    bool is_cut_short;  /* by the deadline */
    text_list messages; /* errors, warnings and omissions; the caller clears them */
};

/* Fails if none of the source can be read, or if permissions keep us from any of it. */
bool source_dry_run(const struct source *source, micros deadline, struct dry_run *run);
