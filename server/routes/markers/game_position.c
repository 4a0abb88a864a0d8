#include "server/routes/markers/game_position.h"

static json_t *oriented(const json_t *value, const struct axis *axis)
{
    return json_plain_number((axis->sign < 0 ? -1 : 1) * json_number_value(value));
}

bool game_position_convert(const struct map_settings *map, json_t *fields, struct fault *err)
{
    if (!json_object_get(fields, "z"))
        return true;
    bool is_east = strcasecmp(map->axes[0].name, "z") == 0;
    if (!is_east && strcasecmp(map->axes[1].name, "z") != 0)
        return fail(err, FAULT_INVALID,
                    "a marker has no field \"z\" on this map, whose axes name none; give \"y\" for "
                    "north, and \"height\"");
    json_t *x = json_object_get(fields, "x"), *y = json_object_get(fields, "y");
    json_t *z = json_object_get(fields, "z");
    if (!json_is_number(z) || (x && !json_is_number(x)))
        return fail(err, FAULT_INVALID, "the marker's \"x\" and \"z\" must be numbers");
    if (y && json_object_get(fields, "height"))
        return fail(err, FAULT_INVALID,
                    "beside \"z\", a marker's \"y\" is its height; leave out \"y\" or \"height\"");
    json_t *ours = json_object();
    json_object_set(ours, "height", y);
    json_object_set_new(ours, is_east ? "x" : "y", oriented(z, &map->axes[!is_east]));
    if (x)
        json_object_set_new(ours, is_east ? "y" : "x", oriented(x, &map->axes[is_east]));
    json_object_del(fields, "x");
    json_object_del(fields, "y");
    json_object_del(fields, "z");
    json_object_update_new(fields, ours);
    return true;
}
