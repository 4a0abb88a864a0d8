/* Values of the store as a whole. */
#pragma once

#include "core/base/db.h"

/* A property that is not set gives NULL. The caller frees the value. */
char *property_get(struct db *db, const char *name);
/* A value of NULL unsets the property. */
void property_set(struct db *db, const char *name, const char *value);
