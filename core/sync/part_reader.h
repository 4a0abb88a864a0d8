/* Reading a source's parts on all cores, and committing what they hold in their order. */
#pragma once

#include "core/sync/run.h"

/* Reads the parts that changed, or those in the forced area. A part that cannot be read becomes a
 * error in the report. */
bool intake_run(const struct pass *pass, struct fault *err);
