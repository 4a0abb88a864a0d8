#pragma once

#include "core/base/fault.h"

/* Copies one moment of a store, which may be in use, to a new file. That file is whole and synced,
 * or else not there. */
bool store_back_up(const char *store_path, const char *copy_path, struct fault *err);
