#include "server/routes/past.h"

#include "server/routes/access.h"
#include "server/routes/parameters.h"

bool past_is_asked_for(const struct call *call)
{
    return call->route->shows_past && (parameter(call, "at") || parameter(call, "season"));
}

/* Naming the current world is no look into the past. The refusal comes before any lookup, so that
 * it does not tell what exists. */
static void choose(struct call *call, struct reader *reader)
{
    const char *season = parameter(call, "season"), *at = parameter(call, "at");
    bool is_present = !at && text_equal(season, call->world.content_key);
    if (is_present || access_check_past(call, &reader->db->fault))
        world_choose(reader->db, call->map->id.text, season, at, &call->choice);
}

bool past_choose(struct call *call, struct fault *err)
{
    return call_read_as(READ_QUERIES, call, choose, call->route->handle, err);
}
