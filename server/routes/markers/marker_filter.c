#include "server/routes/markers/marker_filter.h"

#include "server/routes/dispatch/access.h"

static bool includes_layer(const void *context, const char *layer)
{
    return access_shows_markers(context, layer);
}

static bool includes_land(const void *context, const char *layer)
{
    return access_shows(context, layer);
}

bool marker_filter_parse(const struct call *call, struct marker_query *query, struct fault *err)
{
    const char *target = parameter(call, "target"), *text = parameter(call, "q");
    const char *area = parameter(call, "area");
    if (target && !marker_target_named(target))
        return fail(err, FAULT_INVALID, "`target` must be map, minimap or compass");
    if (text && !text_is_utf8(text))
        return fail(err, FAULT_INVALID, "`q` is not UTF-8");
    bool is_live = false;
    if (!parameter_either(call, "live", "0", "1", &is_live, err))
        return false;
    *query = (struct marker_query){.includes_layer = includes_layer,
                                   .includes_land = includes_land,
                                   .context = call,
                                   .has_area = area && !text_equal(area, "all"),
                                   .group = parameter(call, "group"),
                                   .text = text ? text_fold(text) : NULL,
                                   .target = marker_target_named(target),
                                   .skips_live = parameter(call, "live") && !is_live,
                                   .skips_lasting = is_live};
    if (access_role(call) == ROLE_PLAYER && layer_list_has(&call->layers, CLAIMS_LAYER))
        query->claim_owner = call->token->player.text;
    return parameter_area(call, &query->area, err);
}

void marker_filter_clear(struct marker_query *query)
{
    free((char *)query->text);
}
