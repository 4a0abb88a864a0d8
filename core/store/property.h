/* Values of the store as a whole. */
#pragma once

#include "core/base/db.h"

/* NULL if it is not set. The caller frees it. */
char *property_get(struct db *db, const char *name);
/* NULL unsets it. */
void property_set(struct db *db, const char *name, const char *value);
