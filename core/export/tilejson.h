#pragma once

#include "core/base/json.h"
#include "core/geo/geo.h"

/* Returns TileJSON 3.0 for XYZ tiles at this URL template. `bounds` may be empty. */
json_t *tilejson_new(const char *name, const char *url, struct area bounds);
