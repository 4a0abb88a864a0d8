#include "core/geo/view.h"
#include "core/marker/marker_layout.h"
#include "tests/support/test.h"

#include <jansson.h>
#include <math.h>

#define TOLERANCE 1e-5

static json_t *at(const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    expect(value, "a vector lacks \"%s\"", key);
    return value;
}

static double number(const json_t *object, const char *key)
{
    return json_number_value(at(object, key));
}

static double item(const json_t *array, size_t index)
{
    return json_number_value(json_array_get(array, index));
}

static struct point point_of(const json_t *pair)
{
    return (struct point){item(pair, 0), item(pair, 1)};
}

static struct view view_of(const json_t *vector)
{
    const json_t *view = at(vector, "view");
    return (struct view){{number(view, "x"), number(view, "y")},
                         number(view, "span"),
                         number(view, "rotation"),
                         (int)number(view, "width"),
                         (int)number(view, "height")};
}

static struct cover_rules rules_of(const json_t *vector)
{
    return (struct cover_rules){number(vector, "scale"), (int)number(vector, "max_tiles"),
                                json_is_true(at(vector, "turning"))};
}

static const struct extent *bounds_of(const json_t *vector)
{
    const json_t *sides = at(vector, "bounds");
    struct extent *bounds = scratch(sizeof *bounds);
    *bounds = (struct extent){item(sides, 0), item(sides, 1), item(sides, 2), item(sides, 3)};
    return json_is_null(sides) ? NULL : bounds;
}

static void expect_near(const json_t *vector, double actual, double expected)
{
    expect(fabs(actual - expected) <= TOLERANCE, "%s: %g, not %g",
           json_string_value(at(vector, "name")), actual, expected);
}

static void expect_point(const json_t *vector, struct point actual, const char *key)
{
    expect_near(vector, actual.x, item(at(vector, key), 0));
    expect_near(vector, actual.y, item(at(vector, key), 1));
}

static void expect_tile(const json_t *vector, struct tile_id actual, const json_t *expected)
{
    expect_near(vector, actual.level, item(expected, 0));
    expect_near(vector, actual.x, item(expected, 1));
    expect_near(vector, actual.y, item(expected, 2));
}

static void expect_cover(const json_t *vector, struct view view)
{
    tile_list tiles = {0};
    view_cover(view, rules_of(vector), &tiles);
    expect_near(vector, view_level(view, rules_of(vector)), number(vector, "level"));
    expect_near(vector, (double)tiles.count, (double)json_array_size(at(vector, "tiles")));
    list_each (tile, &tiles)
        expect_tile(vector, *tile, json_array_get(at(vector, "tiles"), tile - tiles.items));
    free(tiles.items);
}

static void screen(const json_t *vector)
{
    expect_point(vector, view_to_screen(view_of(vector), point_of(at(vector, "world"))), "screen");
    expect_point(vector, view_to_world(view_of(vector), point_of(at(vector, "screen"))), "world");
}

static void icon_angle(const json_t *vector)
{
    struct view view = {.rotation = number(vector, "rotation")};
    expect_near(vector, view_icon_angle(view, number(vector, "heading")), number(vector, "angle"));
}

static void visible_area(const json_t *vector)
{
    struct extent extent = view_extent(view_of(vector));
    double sides[] = {extent.west, extent.south, extent.east, extent.north};
    for (size_t i = 0; i < COUNT(sides); i++)
        expect_near(vector, sides[i], item(at(vector, "area"), i));
}

static void clamp_span(const json_t *vector)
{
    expect_near(vector,
                view_clamp_span(view_of(vector), number(vector, "nearest"),
                                number(vector, "farthest"), bounds_of(vector)),
                number(vector, "span"));
}

static void clamp_centre(const json_t *vector)
{
    expect_point(vector, clamp_point(point_of(at(vector, "centre")), bounds_of(vector)), "clamped");
}

static void clamp_to_edge(const json_t *vector)
{
    struct point held = view_to_screen(view_of(vector), point_of(at(vector, "world")));
    bool is_round = text_equal(json_string_value(at(vector, "shape")), "round");
    bool moved = view_clamp_to_edge(view_of(vector), &held, is_round, number(vector, "inset"));
    expect_point(vector, held, "screen");
    expect_near(vector, moved, json_is_true(at(vector, "clamped")));
}

static void cover(const json_t *vector)
{
    expect_cover(vector, view_of(vector));
}

static void drag(const json_t *vector)
{
    struct view view = view_of(vector);
    for (size_t i = 0; i < json_array_size(at(vector, "centres")); i++) {
        view.centre = point_of(json_array_get(at(vector, "centres"), i));
        expect_near(vector, view_level(view, rules_of(vector)), number(vector, "level"));
    }
}

static void turn(const json_t *vector)
{
    struct view view = view_of(vector);
    for (size_t i = 0; i < json_array_size(at(vector, "rotations")); i++) {
        view.rotation = item(at(vector, "rotations"), i);
        expect_cover(vector, view);
    }
}

static void add_pins(pin_list *pins, const json_t *marker)
{
    bool repeats = json_object_get(marker, "times");
    for (int i = 0; i < (repeats ? number(marker, "times") : 1); i++) {
        json_t *fields = json_deep_copy(marker);
        if (repeats) {
            const char *id = json_string_value(at(marker, "id"));
            json_object_set_new(fields, "id", json_sprintf("%s%d", id, i));
            json_object_set_new(fields, "x",
                                json_real(number(marker, "x") + i * number(marker, "step")));
        }
        *list_add(pins) = pin_take(fields);
    }
}

static void markers(const json_t *vector)
{
    pin_list pins = {0};
    for (size_t i = 0; i < json_array_size(at(vector, "markers")); i++)
        add_pins(&pins, json_array_get(at(vector, "markers"), i));
    bool is_round = text_equal(json_string_value(at(vector, "shape")), "round");
    struct layout layout = layout_arrange(view_of(vector), &pins, is_round, 1);
    expect_near(vector, (double)layout.badges.count, number(vector, "badges"));
    expect_near(vector, (double)layout.dots.count, number(vector, "dots"));
    const json_t *top = at(vector, "top");
    for (size_t i = 0, count = json_array_size(top); i < count; i++) {
        const json_t *expected = json_array_get(top, i);
        struct placed_pin badge = layout.badges.items[layout.badges.count - count + i];
        ck_assert_str_eq(badge.pin->id, json_string_value(json_array_get(expected, 0)));
        expect_near(vector, badge.at.x, item(expected, 1));
        expect_near(vector, badge.at.y, item(expected, 2));
    }
    layout_clear(&layout);
    list_each (pin, &pins)
        json_decref(pin->fields);
    free(pins.items);
}

static const struct rule {
    const char *name;
    void (*check)(const json_t *vector);
} rules[] = {
    {"screen", screen},
    {"icon_angle", icon_angle},
    {"visible_area", visible_area},
    {"clamp_span", clamp_span},
    {"clamp_centre", clamp_centre},
    {"clamp_to_edge", clamp_to_edge},
    {"cover", cover},
    {"drag", drag},
    {"turn", turn},
    {"markers", markers},
};

TEST_ROWS(the_view_rules_give_the_shared_answers, COUNT(rules))
{
    json_t *all = json_load_file(SOURCE_FOLDER "/tests/view-vectors.json", 0, NULL);
    /* Beside "about" and "tolerance", only the viewer has the rules "picture" and "stand_in". */
    ck_assert_uint_eq(json_object_size(all), COUNT(rules) + 4);
    json_t *vectors = at(all, rules[row].name);
    ck_assert_uint_gt(json_array_size(vectors), 0);
    for (size_t i = 0; i < json_array_size(vectors); i++)
        rules[row].check(json_array_get(vectors, i));
    json_decref(all);
}
