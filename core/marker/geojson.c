#include "core/marker/geojson.h"

static double coordinate(const json_t *ring, size_t point, size_t axis)
{
    return json_number_value(json_array_get(json_array_get(ring, point), axis));
}

/* RFC 7946 has rings closed, and running anticlockwise unless they are holes. */
static json_t *ring_of(const json_t *points, bool is_hole)
{
    size_t count = json_array_size(points);
    double area = 0;
    for (size_t i = 0; i < count; i++)
        area += (coordinate(points, i, 0) - coordinate(points, (i + 1) % count, 0)) *
                (coordinate(points, i, 1) + coordinate(points, (i + 1) % count, 1));
    json_t *ring = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append(ring, json_array_get(points, (area < 0) == is_hole ? i : count - 1 - i));
    if (count < 4 || !json_equal(json_array_get(ring, 0), json_array_get(ring, count - 1)))
        json_array_append(ring, json_array_get(ring, 0));
    return ring;
}

static json_t *polygons_of(const json_t *given)
{
    json_t *polygons = json_array(), *rings, *ring;
    size_t i, j;
    json_array_foreach (given, i, rings) {
        json_array_append_new(polygons, json_array());
        json_array_foreach (rings, j, ring)
            json_array_append_new(json_array_get(polygons, i), ring_of(ring, j > 0));
    }
    return polygons;
}

static json_t *geometry_take(const char *type, json_t *coordinates)
{
    return json_pack("{s:s, s:o}", "type", type, "coordinates", coordinates);
}

static json_t *geometry_of(const json_t *fields)
{
    const json_t *shape = json_object_get(fields, "shape");
    json_t *line = json_object_get(shape, "line"), *polygon = json_object_get(shape, "polygon");
    json_t *polygons = json_object_get(shape, "polygons");
    if (line)
        return geometry_take("LineString", json_incref(line));
    if (polygon)
        return geometry_take("Polygon", json_pack("[o]", ring_of(polygon, false)));
    if (polygons)
        return geometry_take("MultiPolygon", polygons_of(polygons));
    return geometry_take(
        "Point", json_pack("[OO]", json_object_get(fields, "x"), json_object_get(fields, "y")));
}

json_t *geojson_feature_take(json_t *fields)
{
    json_t *geometry = geometry_of(fields);
    json_t *radius = json_object_get(json_object_get(fields, "shape"), "circle");
    if (radius)
        json_object_set(fields, "radius", radius);
    json_object_del(fields, "shape");
    return json_pack("{s:s, s:O, s:o, s:o}", "type", "Feature", "id", json_object_get(fields, "id"),
                     "geometry", geometry, "properties", fields);
}
