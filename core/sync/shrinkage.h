/* Where nothing says who a world is, all that can be told is whether most of it is gone. */
#pragma once

#include "core/sync/run.h"

/* Reads the changed parts on trial, unless they hold too little to matter, as in most runs. */
bool shrinkage_is_most(const struct run *run, bool *is_most, struct fault *err);
