/* The config may give a source's main layer a title and a floor. They are written when the config
 * changes them, so what a client sets in between stays. */
#pragma once

#include "core/sync/run.h"

bool labels_update(const struct run *run, struct fault *err);
