#pragma once

#include "core/base/json.h"
#include "core/geo/geo.h"

/* Gives [W, S, E, N]. */
json_t *json_extent(struct extent extent);
