/* Reading a source's parts on all cores, and committing what they hold in their order. */
#pragma once

#include "core/sync/run.h"

/* Reads the parts that changed, or those that a reread asks for, and adds the outcome to the
 * report. A part that cannot be read becomes one of its errors. */
bool parts_read(const struct run *run, struct sync_report *report, struct fault *err);
/* Each slice of a reread first judges the source, which may be slow where many parts have changed.
 * So reading, which begins `now`, gets at least as long as that took, unless the slice is 0. */
micros slice_end(micros slice, micros run_began, micros now);
