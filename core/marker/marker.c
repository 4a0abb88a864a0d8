#include "core/marker/marker.h"

#include "core/layer/player.h"
#include "core/marker/shape.h"

#include <math.h>

/* This is far beyond any world, and small enough that sums and 32-bit floats stay finite. */
#define NUMBER_MAX 1e15
#define TTL_MAX (366 * 86400.0)

typedef bool field_check(const json_t *value, struct fault *err);

unsigned marker_target_named(const char *name)
{
    static const char *const names[] = {"map", "minimap", "compass"};
    for (size_t i = 0; name && i < COUNT(names); i++)
        if (text_equal(name, names[i]))
            return 1U << i;
    return 0;
}

static bool check_text_within(const json_t *value, size_t bytes, struct fault *err)
{
    if (!json_is_string(value))
        return fail(err, FAULT_INVALID, "must be a string");
    return json_string_length(value) <= bytes ||
           fail(err, FAULT_PAST_LIMIT, "the limit is %zu bytes", bytes);
}

static bool check_text(const json_t *value, struct fault *err)
{
    return check_text_within(value, MARKER_TEXT_MAX, err);
}

static bool check_description(const json_t *value, struct fault *err)
{
    return check_text_within(value, MARKER_DESCRIPTION_MAX, err);
}

static bool check_id(const json_t *value, struct fault *err)
{
    const char *id = json_string_value(value);
    return check_text(value, err) &&
           ((text_is_label(id, MARKER_TEXT_MAX) && !text_equal(id, ".") && !text_equal(id, "..")) ||
            fail(err, FAULT_INVALID,
                 "must be text without control characters, not \".\" or \"..\""));
}

static bool check_layer(const json_t *value, struct fault *err)
{
    struct name name;
    return check_text(value, err) && name_parse(&name, json_string_value(value), "layer", err);
}

static bool check_number(const json_t *value, struct fault *err)
{
    if (!json_is_number(value))
        return fail(err, FAULT_INVALID, "must be a number");
    return fabs(json_number_value(value)) <= NUMBER_MAX ||
           fail(err, FAULT_PAST_LIMIT, "the limit is %g either way", NUMBER_MAX);
}

static bool check_distance(const json_t *value, struct fault *err)
{
    return check_number(value, err) &&
           (json_number_value(value) >= 0 || fail(err, FAULT_INVALID, "must not be negative"));
}

static bool check_positive(const json_t *value, struct fault *err)
{
    return check_number(value, err) &&
           (json_number_value(value) > 0 || fail(err, FAULT_INVALID, "must be above 0"));
}

static bool check_ttl(const json_t *value, struct fault *err)
{
    return check_positive(value, err) &&
           (json_number_value(value) <= TTL_MAX ||
            fail(err, FAULT_PAST_LIMIT, "the limit is %.0f seconds", TTL_MAX));
}

static bool check_flag(const json_t *value, struct fault *err)
{
    return json_is_boolean(value) || fail(err, FAULT_INVALID, "must be true or false");
}

static bool check_color(const json_t *value, struct fault *err)
{
    return (json_is_string(value) && text_is_color(json_string_value(value))) ||
           fail(err, FAULT_INVALID, "must be like \"#ffcc00\"");
}

static bool check_targets(const json_t *value, struct fault *err)
{
    bool known = json_is_array(value) && json_array_size(value) <= 3;
    for (size_t i = 0; known && i < json_array_size(value); i++)
        known = marker_target_named(json_string_value(json_array_get(value, i)));
    return known ||
           fail(err, FAULT_INVALID, "must be a list of \"map\", \"minimap\" and \"compass\"");
}

static bool check_points(const json_t *points, size_t least, struct fault *err)
{
    if (json_array_size(points) < least)
        return fail(err, FAULT_INVALID, "needs a list of at least %zu [x, y] points", least);
    if (json_array_size(points) > MARKER_POINTS_MAX)
        return fail(err, FAULT_PAST_LIMIT, "the limit is %d points", MARKER_POINTS_MAX);
    size_t index;
    json_t *point;
    json_array_foreach (points, index, point)
        if (json_array_size(point) != 2 || !check_number(json_array_get(point, 0), err) ||
            !check_number(json_array_get(point, 1), err))
            return fail(err, FAULT_INVALID, "point %zu must be [x, y]", index);
    return true;
}

static bool check_polygons(const json_t *polygons, struct fault *err)
{
    size_t i, j, points = 0;
    json_t *rings, *ring;
    json_array_foreach (polygons, i, rings) {
        if (!json_array_size(rings))
            return fail(err, FAULT_INVALID, "polygon %zu must be [ring, hole, ...]", i);
        json_array_foreach (rings, j, ring) {
            if (!check_points(ring, 3, err))
                return fail_at(err, "ring %zu of polygon %zu", j, i);
            points += json_array_size(ring);
        }
    }
    if (!points)
        return fail(err, FAULT_INVALID, "\"polygons\" must be [[ring, hole, ...], ...]");
    return points <= MARKER_POINTS_MAX ||
           fail(err, FAULT_PAST_LIMIT, "the limit is %d points in all", MARKER_POINTS_MAX);
}

static bool check_shape(const json_t *shape, struct fault *err)
{
    const json_t *circle = json_object_get(shape, "circle"), *line = json_object_get(shape, "line");
    const json_t *polygon = json_object_get(shape, "polygon");
    const json_t *polygons = json_object_get(shape, "polygons");
    if (json_object_size(shape) != 1 || !(circle || line || polygon || polygons))
        return fail(err, FAULT_INVALID,
                    "must hold one of \"circle\", \"line\", \"polygon\" and \"polygons\"");
    if (circle)
        return check_positive(circle, err) || fail_at(err, "the circle's radius");
    if (polygons)
        return check_polygons(polygons, err);
    return line ? check_points(line, 2, err) : check_points(polygon, 3, err);
}

static bool check_data(const json_t *value, struct fault *err)
{
    char *text = json_text(value);
    size_t size = strlen(text);
    free(text);
    return size <= MARKER_DATA_MAX ||
           fail(err, FAULT_PAST_LIMIT, "the limit is %d bytes of JSON", MARKER_DATA_MAX);
}

/* Fields are served in this order. Those without a check are what a listing adds: they are dropped,
 * so that a listed marker can be written back. */
static const struct field {
    const char *name;
    field_check *check;
    bool required;
} fields[] = {
    {"id", check_id, true},
    {"layer", check_layer, true},
    {"group", check_text, false},
    {"name", check_text, false},
    {"description", check_description, false},
    {"x", check_number, true},
    {"y", check_number, true},
    {"height", check_number, false},
    {"heading", check_number, false},
    {"icon", check_text, false},
    {"color", check_color, false},
    {"targets", check_targets, false},
    {"edge", check_flag, false},
    {"discoverable", check_flag, false},
    {"min_distance", check_distance, false},
    {"max_distance", check_distance, false},
    {"ttl", check_ttl, false},
    {"shape", check_shape, false},
    {"data", check_data, false},
    {"distance", NULL, false},
    {"bearing", NULL, false},
};

static bool check_names(const json_t *given, struct fault *err)
{
    if (!json_is_object(given))
        return fail(err, FAULT_INVALID, "a marker must be a JSON object");
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)given, name, value) {
        size_t i = 0;
        while (i < COUNT(fields) && !text_equal(fields[i].name, name))
            i++;
        if (i == COUNT(fields))
            return fail(err, FAULT_INVALID,
                        "a marker has no field \"%.80s\"; fields of your own go in \"data\"", name);
    }
    return true;
}

static bool copy_checked(json_t *clean, const json_t *given, struct fault *err)
{
    for (const struct field *field = fields; field < fields + COUNT(fields); field++) {
        json_t *value = json_object_get(given, field->name);
        if (!value || json_is_null(value) || !field->check) {
            if (field->required)
                return fail(err, FAULT_INVALID, "a marker needs \"%s\"", field->name);
        } else if (field->check(value, err))
            json_object_set(clean, field->name, value);
        else
            return fail_at(err, "the marker's \"%s\"", field->name);
    }
    return true;
}

static const char *text_field(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

static double number_field(const json_t *object, const char *name, double otherwise)
{
    const json_t *value = json_object_get(object, name);
    return value ? json_number_value(value) : otherwise;
}

static struct extent box_around(double x, double y, const json_t *shape)
{
    double radius = number_field(shape, "circle", 0);
    struct extent box = {x - radius, y - radius, x + radius, y + radius};
    size_t index;
    json_t *point;
    point_lists lists = shape_point_lists(shape);
    list_each (points, &lists)
        json_array_foreach (*points, index, point) {
            x = json_number_value(json_array_get(point, 0));
            y = json_number_value(json_array_get(point, 1));
            box = (struct extent){fmin(box.west, x), fmin(box.south, y), fmax(box.east, x),
                                  fmax(box.north, y)};
        }
    free(lists.items);
    return box;
}

static char *searched_text(const json_t *clean)
{
    struct buffer text = {0};
    size_t index;
    json_t *owner;
    buffer_printf(&text, "%s\n%s", text_field(clean, "name"), text_field(clean, "id"));
    json_array_foreach (json_object_get(json_object_get(clean, "data"), "owners"), index, owner)
        if (json_is_string(owner))
            buffer_printf(&text, "\n%s", json_string_value(owner));
    buffer_append(&text, "", 1);
    return (char *)text.bytes;
}

static struct marker_facts facts_of(const json_t *clean)
{
    char *searched = searched_text(clean);
    struct marker_facts facts = {.layer = text_copy(text_field(clean, "layer")),
                                 .id = text_copy(text_field(clean, "id")),
                                 .group = text_copy(text_field(clean, "group")),
                                 .search_text = text_fold(searched),
                                 .x = number_field(clean, "x", 0),
                                 .y = number_field(clean, "y", 0),
                                 .min_distance = number_field(clean, "min_distance", 0),
                                 .max_distance = number_field(clean, "max_distance", INFINITY)};
    free(searched);
    facts.is_discoverable = json_is_true(json_object_get(clean, "discoverable"));
    facts.is_edge = json_is_true(json_object_get(clean, "edge"));
    facts.is_live = json_object_get(clean, "ttl");
    facts.box = box_around(facts.x, facts.y, json_object_get(clean, "shape"));
    size_t index;
    json_t *target, *targets = json_object_get(clean, "targets");
    facts.targets = targets ? 0 : TARGET_ALL;
    json_array_foreach (targets, index, target)
        facts.targets |= marker_target_named(json_string_value(target));
    return facts;
}

static bool check_gates(const json_t *clean, struct fault *err)
{
    return number_field(clean, "min_distance", 0) <=
               number_field(clean, "max_distance", INFINITY) ||
           fail(err, FAULT_INVALID, "the marker's \"min_distance\" is above its \"max_distance\"");
}

/* A player could otherwise put their waypoints on the maps of all others. */
static bool check_discoverable(const json_t *clean, struct fault *err)
{
    return !json_is_true(json_object_get(clean, "discoverable")) ||
           !is_players_layer(text_field(clean, "layer")) ||
           fail(err, FAULT_INVALID, "a marker in a player's layer cannot be \"discoverable\"");
}

struct marker *marker_new(const json_t *given, struct fault *err)
{
    struct marker *marker = NULL;
    json_t *clean = json_object();
    if (check_names(given, err) && copy_checked(clean, given, err) && check_gates(clean, err) &&
        check_discoverable(clean, err)) {
        marker = NEW(struct marker);
        marker->references = 1;
        marker->facts = facts_of(clean);
        marker->ttl = number_field(clean, "ttl", 0);
        marker->json = json_text(clean);
    }
    json_decref(clean);
    return marker;
}

static void merge(json_t *target, const json_t *patch)
{
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)patch, name, value) {
        if (json_is_null(value))
            json_object_del(target, name);
        else if (!json_is_object(value))
            json_object_set(target, name, value);
        else {
            if (!json_is_object(json_object_get(target, name)))
                json_object_set_new(target, name, json_object());
            merge(json_object_get(target, name), value);
        }
    }
}

struct marker *marker_new_patched(const struct marker *marker, const json_t *patch,
                                  struct fault *err)
{
    json_t *merged = json_parse(marker->json, strlen(marker->json), err);
    /* A marker has one shape, so a new one replaces the old rather than joining it. */
    if (json_object_get(patch, "shape"))
        json_object_del(merged, "shape");
    merge(merged, patch);
    struct marker *patched = merged ? marker_new(merged, err) : NULL;
    json_decref(merged);
    return patched;
}

struct marker *marker_retain(struct marker *marker)
{
    if (marker)
        marker->references++;
    return marker;
}

void marker_release(struct marker *marker)
{
    if (!marker || --marker->references)
        return;
    free((char *)marker->facts.layer);
    free((char *)marker->facts.id);
    free((char *)marker->facts.group);
    free((char *)marker->facts.search_text);
    free(marker->json);
    free(marker);
}

void marker_list_clear(marker_list *markers)
{
    list_each (marker, markers)
        marker_release(*marker);
    free(markers->items);
    *markers = (marker_list){0};
}

double marker_circle_radius(const struct marker *marker)
{
    json_t *parsed = strstr(marker->json, "\"circle\"") ? json_loads(marker->json, 0, NULL) : NULL;
    double radius = number_field(json_object_get(parsed, "shape"), "circle", 0);
    json_decref(parsed);
    return radius;
}
