#include "core/marker/masked_marker.h"

#include <math.h>
#include <string.h>

struct point {
    double x, y;
};

/* Markers may lie beyond the limits of pixels, where a crop hides them too. */
static struct extent hidden_extent(struct area area, double scale)
{
    struct extent extent = area_to_extent(area, scale);
    return (struct extent){area.west == -PIXEL_LIMIT ? -INFINITY : extent.west,
                           area.south == -PIXEL_LIMIT ? -INFINITY : extent.south,
                           area.east == PIXEL_LIMIT ? INFINITY : extent.east,
                           area.north == PIXEL_LIMIT ? INFINITY : extent.north};
}

/* A shape that only lies along a mask's edge is outside it. */
static bool reaches_into(struct extent box, struct extent hidden)
{
    return box.west < hidden.east && box.east > hidden.west && box.south < hidden.north &&
           box.north > hidden.south;
}

bool masking_hides_facts(const struct masking *masking, const struct marker_facts *facts,
                         bool *needs_json)
{
    *needs_json = false;
    bool is_near = false;
    list_each (area, &masking->hidden) {
        struct extent hidden = hidden_extent(*area, masking->scale);
        if (facts->x >= hidden.west && facts->x < hidden.east && facts->y >= hidden.south &&
            facts->y < hidden.north)
            return true;
        is_near |= reaches_into(facts->box, hidden);
    }
    *needs_json = is_near;
    return false;
}

/* Narrows the stretch of a segment, from 0 to 1, to where it is between two sides on one axis. */
static void clip(double from, double to, double low, double high, double stretch[2])
{
    if (from == to) {
        stretch[1] = from > low && from < high ? stretch[1] : -1;
        return;
    }
    double first = (low - from) / (to - from), second = (high - from) / (to - from);
    stretch[0] = fmax(stretch[0], fmin(first, second));
    stretch[1] = fmin(stretch[1], fmax(first, second));
}

static bool segment_enters(struct point from, struct point to, struct extent hidden)
{
    double stretch[2] = {0, 1};
    clip(from.x, to.x, hidden.west, hidden.east, stretch);
    clip(from.y, to.y, hidden.south, hidden.north, stretch);
    return stretch[0] < stretch[1];
}

static struct point point_of(const json_t *pair)
{
    return (struct point){json_number_value(json_array_get(pair, 0)),
                          json_number_value(json_array_get(pair, 1))};
}

/* `paths` is a list of points, or lists of those to any depth. */
static bool paths_enter(const json_t *paths, bool are_closed, struct extent hidden)
{
    size_t count = json_array_size(paths);
    bool has_points = json_is_number(json_array_get(json_array_get(paths, 0), 0));
    for (size_t i = has_points && !are_closed; i < count; i++) {
        const json_t *item = json_array_get(paths, i);
        if (has_points ? segment_enters(point_of(json_array_get(paths, (i + count - 1) % count)),
                                        point_of(item), hidden)
                       : paths_enter(item, are_closed, hidden))
            return true;
    }
    return false;
}

static bool circle_enters(struct point center, double radius, struct extent hidden)
{
    double west = hidden.west - center.x, east = center.x - hidden.east;
    double south = hidden.south - center.y, north = center.y - hidden.north;
    double nearest = hypot(fmax(0, fmax(west, east)), fmax(0, fmax(south, north)));
    double farthest = hypot(fmin(west, east), fmin(south, north));
    return nearest < radius && radius < farthest;
}

bool masking_hides_outline(const struct masking *masking, const struct marker_facts *facts,
                           const char *json)
{
    json_t *fields = json ? json_loads(json, 0, NULL) : NULL, *outline;
    const char *kind;
    bool is_hidden = false;
    json_object_foreach (json_object_get(fields, "shape"), kind, outline)
        list_each (area, &masking->hidden) {
            struct extent hidden = hidden_extent(*area, masking->scale);
            if (!is_hidden && reaches_into(facts->box, hidden))
                is_hidden = json_is_number(outline)
                                ? circle_enters((struct point){facts->x, facts->y},
                                                json_number_value(outline), hidden)
                                : paths_enter(outline, strcmp(kind, "line") != 0, hidden);
        }
    json_decref(fields);
    return is_hidden;
}

bool masking_hides_marker(const struct masking *masking, const struct marker *marker)
{
    bool needs_json;
    return masking_hides_facts(masking, &marker->facts, &needs_json) ||
           (needs_json && masking_hides_outline(masking, &marker->facts, marker->json));
}
