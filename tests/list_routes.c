/* Prints the route table as JSON, for the tests that must try every route. */
#include "server/routes/dispatch/routes.h"

#include <jansson.h>
#include <stdio.h>

int main(void)
{
    static const char *const accesses[] = {
        [ACCESS_ADMIN] = "admin",   [ACCESS_MONITOR] = "monitor", [ACCESS_GAME] = "game",
        [ACCESS_PLAYER] = "player", [ACCESS_WRITE] = "write",     [ACCESS_READ] = "read",
        [ACCESS_OPEN] = "open"};
    static const char *const bodies[] = {[BODY_NONE] = "none",
                                         [BODY_JSON] = "json",
                                         [BODY_OPTIONAL_JSON] = "json",
                                         [BODY_CHUNKS] = "chunks"};
    json_t *list = json_array();
    for (const struct route *route = routes; route->method; route++)
        json_array_append_new(
            list, json_pack("{s:s, s:s, s:s, s:s, s:s, s:b, s:b}", "method", route->method, "path",
                            route->path, "access", accesses[route->access], "parameters",
                            route->parameters ? route->parameters : "", "body", bodies[route->body],
                            "past", route->shows_past, "waypoints", route->takes_waypoints));
    int status = json_dumpf(list, stdout, JSON_INDENT(2));
    json_decref(list);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
