#include "server/routes/dispatch/past.h"

#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

bool past_is_asked_for(const struct call *call)
{
    return call->route->shows_past && (parameter(call, "at") || parameter(call, "season"));
}

/* Naming the current season is no look into the past. The refusal comes before any lookup, so that
 * it does not tell what exists. */
static void choose(struct call *call, struct reader *reader)
{
    const char *season_key = parameter(call, "season"), *at = parameter(call, "at");
    bool is_present = !at && text_equal(season_key, call->season.content_key);
    if ((is_present || access_check_past(call, &reader->db->fault)) &&
        season_choose(reader->db, call->map->id.text, season_key, at, &call->choice))
        access_check_layers(call, &reader->db->fault); /* An alliance does not open all times. */
}

bool past_choose(struct call *call, struct fault *err)
{
    return call_read_as(READ_QUERIES, call, choose, call->route->handle, err);
}
