/* GET /markers. */
#include "core/store/markers/marker_query.h"
#include "server/routes/access.h"
#include "server/routes/parameters.h"

#include <math.h>

enum {
    PAGE_DEFAULT = 1000,
    PAGE_MAX = 10000
};

#define ORIGIN_MAX 1e15

static bool includes_layer(const void *context, const char *layer)
{
    return access_shows(context, layer);
}

static void read_markers(struct call *call, struct reader *reader)
{
    struct buffer json = {0};
    markers_query(reader->db, call->site->store->live_markers, call->world.id, call->state, &json);
    buffer_append_text(&json, "\n");
    reply_buffer_take(&call->request, MHD_HTTP_OK, "application/json", &json);
}

static bool parse_origin(const char *text, struct marker_query *query, struct fault *err)
{
    double origin[2] = {0};
    if (text &&
        (!text_to_numbers(text, origin, 2) || fabs(origin[0]) + fabs(origin[1]) > ORIGIN_MAX))
        return fail(err, FAULT_INVALID, "`from` must be a position x,y, not \"%.80s\"", text);
    query->has_origin = text;
    query->origin_x = origin[0];
    query->origin_y = origin[1];
    return true;
}

bool get_markers(struct call *call, struct fault *err)
{
    struct marker_query *query = CALL_STATE(call, struct marker_query, NULL);
    const char *target = parameter(call, "target"), *cursor = parameter(call, "cursor");
    *query = (struct marker_query){.includes_layer = includes_layer,
                                   .context = call,
                                   .has_area = parameter(call, "area"),
                                   .group = parameter(call, "group"),
                                   .text = parameter(call, "q"),
                                   .cursor = cursor && *cursor ? cursor : NULL,
                                   .target = marker_target_named(target)};
    if (target && !query->target)
        return fail(err, FAULT_INVALID, "`target` must be map, minimap or compass");
    if (query->text && !text_is_utf8(query->text))
        return fail(err, FAULT_INVALID, "`q` is not UTF-8");
    int limit = PAGE_DEFAULT;
    if (!parameter_integer(call, "limit", 1, PAGE_MAX, &limit, err))
        return false;
    query->limit = limit;
    return parameter_area(call, &query->area, err) &&
           parse_origin(parameter(call, "from"), query, err) && call_read(call, read_markers, err);
}
