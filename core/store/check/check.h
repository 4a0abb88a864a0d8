/* Checking a store from end to end, and rebuilding what follows from level 0. */
#pragma once

#include "core/store/check/report.h"

/* Runs inside a transaction. With `repairs` it must be a writing one: derived errors are then put
 * right, and lost pages become fog and their sources are read again. */
void store_check(struct db *db, bool repairs, struct check_report *report);
