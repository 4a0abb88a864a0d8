#include "core/export/tilejson.h"

#include "core/geo/extent_json.h"
#include "core/geo/xyz.h"

json_t *tilejson_new(const char *name, const char *url, struct area bounds)
{
    struct extent degrees = xyz_degrees(bounds);
    return json_pack("{s:s, s:o, s:[o], s:s, s:i, s:i, s:o*, s:[f, f, i]}", "tilejson", "3.0.0",
                     "name", json_mended_string(name), "tiles", json_mended_string(url), "scheme",
                     "xyz", "minzoom", XYZ_ZOOM_MIN, "maxzoom", XYZ_ZOOM_MAX, "bounds",
                     area_is_empty(bounds) ? NULL : json_extent(degrees), "center",
                     (degrees.west + degrees.east) / 2, (degrees.south + degrees.north) / 2,
                     xyz_zoom_for(bounds));
}
