/* What is wrong with a configuration, gathered so that all of it can be told at once. */
#pragma once

#include "core/base/text.h"

struct diagnostics {
    text_list errors;
    /* A warning concerns a source that is missing or unreadable, which may pass. */
    text_list warnings;
};

/* Logs and clears them. Returns whether the configuration will do; `is_strict` allows no warning.
 */
bool diagnostics_log(struct diagnostics *diagnostics, bool is_strict);
