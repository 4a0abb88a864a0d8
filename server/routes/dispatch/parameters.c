#include "server/routes/dispatch/parameters.h"

#include "server/routes/dispatch/access.h"

const char *parameter(const struct call *call, const char *name)
{
    return target_parameter(&call->request.target, name);
}

bool parameter_require(const struct call *call, const char *name, struct fault *err)
{
    return parameter(call, name) || fail(err, FAULT_INVALID, "`%s` is required", name);
}

bool parameter_integer(const struct call *call, const char *name, int least, int most, int *value,
                       struct fault *err)
{
    const char *text = parameter(call, name);
    int64_t number = *value;
    if (text && (!text_to_integer(text, &number) || number < least))
        return fail(err, FAULT_INVALID, "`%s` must be a whole number from %d to %d, not \"%.80s\"",
                    name, least, most, text);
    if (number > most)
        return fail(err, FAULT_PAST_LIMIT, "the limit for `%s` is %d", name, most);
    *value = (int)number;
    return true;
}

bool parameter_number(const struct call *call, const char *name, double *value, struct fault *err)
{
    const char *text = parameter(call, name);
    return !text || text_to_numbers(text, value, 1) ||
           fail(err, FAULT_INVALID, "`%s` must be a number, not \"%.80s\"", name, text);
}

bool parameter_either(const struct call *call, const char *name, const char *no, const char *yes,
                      bool *value, struct fault *err)
{
    const char *text = parameter(call, name);
    if (!text)
        return true;
    *value = text_equal(text, yes);
    return *value || text_equal(text, no) ||
           fail(err, FAULT_INVALID, "`%s` must be %s or %s, not \"%.80s\"", name, no, yes, text);
}

bool parameter_area(const struct call *call, struct extent *area, struct fault *err)
{
    const char *text = parameter(call, "area");
    *area = EXTENT_EVERYWHERE;
    return !text || text_equal(text, "all") || extent_parse(area, text, err) ||
           fail_at(err, "`area`");
}

bool captured_integers(const struct call *call, int64_t *values, int count, struct fault *err)
{
    for (int i = 0; i < count; i++)
        if (!text_to_integer(call->captures[i], &values[i]))
            return fail(err, FAULT_INVALID, "%s takes integers, and \"%.80s\" is not one",
                        call->route->path, call->captures[i]);
    return true;
}

bool name_layers_if_given(struct call *call, struct fault *err)
{
    const char *text = parameter(call, "layers");
    return !text || layer_list_parse(&call->layers, text, err) || fail_at(err, "`layers`");
}

/* A player who may not read the world means their own land. */
static struct name default_layer(const struct call *call)
{
    return call->route->name_layers && !route_is_write(call->route) &&
                   access_role(call) == ROLE_PLAYER && !access_may_read(call, WORLD_LAYER)
               ? player_private_layer(call->token->player.text)
               : name_of(WORLD_LAYER);
}

bool name_layers(struct call *call, struct fault *err)
{
    return name_layers_if_given(call, err) &&
           (call->layers.count || layer_list_add(&call->layers, default_layer(call).text, err));
}

bool name_layer(struct call *call, struct fault *err)
{
    const char *text = parameter(call, "layer");
    return layer_list_add(&call->layers, text ? text : default_layer(call).text, err) ||
           fail_at(err, "`layer`");
}
