/* What a check of a store has found. */
#pragma once

#include "core/base/db.h"
#include "core/base/text.h"

struct check_report {
    int64_t layers, pages, markers, moments;
    int64_t derived_errors; /* coarse pages, counts and bounds that disagree with level 0 */
    int64_t lost_pages;     /* of level 0 */
    int64_t other_errors;   /* which only a backup mends */
    bool is_repaired;
    text_list messages; /* about the first errors */
};

/* Counts an error in one of the report's counts, and takes its message. */
void check_report_note(struct check_report *report, int64_t *count, char *message);
