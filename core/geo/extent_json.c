#include "core/geo/extent_json.h"

json_t *json_extent(struct extent extent)
{
    return json_pack("[oooo]", json_plain_number(extent.west), json_plain_number(extent.south),
                     json_plain_number(extent.east), json_plain_number(extent.north));
}
