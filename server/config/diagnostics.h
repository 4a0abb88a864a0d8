/* What is wrong with a configuration, gathered so that all of it can be told at once. */
#pragma once

#include "core/base/text.h"

struct mistakes {
    text_list fatal;
    text_list passing; /* a source that is not there, or not sound, just now */
};

/* Logs and clears them. Returns whether the configuration will do; `is_strict` allows none. */
bool mistakes_tell(struct mistakes *mistakes, bool is_strict);
