/* A marker becomes a GeoJSON feature, in the map's own coordinates. */
#pragma once

#include "core/base/json.h"

/* Takes a marker's fields, which become the properties. A circle is a point with a `radius`. */
json_t *geojson_feature_take(json_t *fields);
