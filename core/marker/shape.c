#include "core/marker/shape.h"

point_lists shape_point_lists(const json_t *shape)
{
    point_lists lists = {0};
    const json_t *line = json_object_get(shape, "line");
    const json_t *only = line ? line : json_object_get(shape, "polygon");
    if (only)
        *list_add(&lists) = only;
    size_t i, j;
    json_t *rings, *ring;
    json_array_foreach (json_object_get(shape, "polygons"), i, rings)
        json_array_foreach (rings, j, ring)
            *list_add(&lists) = ring;
    return lists;
}
