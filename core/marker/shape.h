/* A marker's shape is a circle, a line, a polygon, or polygons with holes, nested as in GeoJSON. */
#pragma once

#include "core/base/json.h"
#include "core/base/memory.h"

typedef LIST(const json_t *) point_lists;

/* Gives a line's points, or those of each ring. A circle, and no shape at all, have none. */
point_lists shape_point_lists(const json_t *shape);
