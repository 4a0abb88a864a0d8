#include "core/source/option.h"

#include "core/base/file.h"
#include "core/geo/extent_json.h"

const char *option_operand(const struct source_option *option)
{
    static const char *const operands[] = {[OPTION_PATH] = "PATH",
                                           [OPTION_COUNT] = "N",
                                           [OPTION_EXTENT] = "W,S,E,N",
                                           [OPTION_HEIGHTS] = "LOW,HIGH",
                                           [OPTION_CHOICE] = "NAME"};
    return operands[option->type];
}

static bool heights_are_valid(const double heights[2])
{
    return -HEIGHT_LIMIT <= heights[0] && heights[0] <= heights[1] && heights[1] <= HEIGHT_LIMIT &&
           heights[0] == (int)heights[0] && heights[1] == (int)heights[1];
}

static bool unpack_heights(const json_t *value, double heights[2])
{
    return json_unpack((json_t *)value, "[FF!]", &heights[0], &heights[1]) == 0;
}

static bool unpack_extent(const json_t *value, struct extent *extent)
{
    return json_unpack((json_t *)value, "[FFFF!]", &extent->west, &extent->south, &extent->east,
                       &extent->north) == 0;
}

static bool is_choice(const struct source_option *option, const char *text)
{
    return text && (text_equal(text, option->choices[0]) || text_equal(text, option->choices[1]));
}

json_t *option_path_value(const char *path)
{
    char *resolved = path_resolve(path);
    json_t *value = json_string_nocheck(resolved);
    free(resolved);
    return value;
}

static bool check_count(const struct source_option *option, double value, struct fault *err)
{
    return (value >= 1 && value <= option->most && value == (int)value) ||
           fail(err, FAULT_INVALID, "must be a whole number from 1 to %d", option->most);
}

json_t *option_parse(const struct source_option *option, const char *text, struct fault *err)
{
    struct extent extent;
    double heights[2], count;
    switch (option->type) {
    case OPTION_COUNT:
        if (check_count(option, text_to_numbers(text, &count, 1) ? count : 0, err))
            return json_integer((int)count);
        fault_prefix(err, "--%s", option->flag);
        return NULL;
    case OPTION_PATH:
        return option_path_value(text);
    case OPTION_EXTENT:
        if (extent_parse(&extent, text, err))
            return json_extent(extent);
        fault_prefix(err, "--%s", option->flag);
        return NULL;
    case OPTION_HEIGHTS:
        if (text_to_numbers(text, heights, 2) && heights_are_valid(heights))
            return json_pack("[ff]", heights[0], heights[1]);
        fault_set(err, FAULT_INVALID,
                  "--%s must be two whole numbers LOW,HIGH, in that order, within %d of 0",
                  option->flag, HEIGHT_LIMIT);
        return NULL;
    case OPTION_CHOICE:
        if (is_choice(option, text))
            return json_string(text);
        fault_set(err, FAULT_INVALID, "--%s must be %s or %s", option->flag, option->choices[0],
                  option->choices[1]);
        return NULL;
    default:
        return json_boolean(option->type == OPTION_OFF_BY_DEFAULT);
    }
}

bool option_check(const struct source_option *option, const json_t *value, struct fault *err)
{
    struct extent extent;
    double heights[2];
    switch (option->type) {
    case OPTION_PATH:
        return true;
    case OPTION_COUNT:
        return check_count(option, json_number_value(value), err);
    case OPTION_EXTENT:
        if (!unpack_extent(value, &extent))
            return fail(err, FAULT_INVALID, "must be four numbers: [west, south, east, north]");
        return (extent.west < extent.east && extent.south < extent.north) ||
               fail(err, FAULT_INVALID,
                    "these bounds are empty: west must be below east, and south below north");
    case OPTION_HEIGHTS:
        return (unpack_heights(value, heights) && heights_are_valid(heights)) ||
               fail(err, FAULT_INVALID,
                    "must be two whole numbers [lowest, highest], in that order, within %d of 0",
                    HEIGHT_LIMIT);
    case OPTION_CHOICE:
        return is_choice(option, json_string_value(value)) ||
               fail(err, FAULT_INVALID, "must be \"%s\" or \"%s\"", option->choices[0],
                    option->choices[1]);
    default:
        return json_is_boolean(value) ||
               fail(err, FAULT_INVALID, "must be true or false, without quotes");
    }
}

bool option_is_default(const struct source_option *option, const json_t *value)
{
    return json_is_boolean(value) && json_is_true(value) == (option->type == OPTION_ON_BY_DEFAULT);
}

bool option_is_on(const json_t *values, const struct source_option *option)
{
    const json_t *value = json_object_get(values, option->key);
    return value ? json_is_true(value) : option->type == OPTION_ON_BY_DEFAULT;
}

const char *option_text(const json_t *values, const struct source_option *option)
{
    return json_string_value(json_object_get(values, option->key));
}

int option_count(const json_t *values, const struct source_option *option, int otherwise)
{
    const json_t *value = json_object_get(values, option->key);
    return value ? (int)json_number_value(value) : otherwise;
}

bool option_extent(const json_t *values, const struct source_option *option, struct extent *extent)
{
    return unpack_extent(json_object_get(values, option->key), extent);
}

bool option_heights(const json_t *values, const struct source_option *option, int *lowest,
                    int *highest)
{
    double heights[2];
    if (!unpack_heights(json_object_get(values, option->key), heights))
        return false;
    *lowest = (int)heights[0];
    *highest = (int)heights[1];
    return true;
}
