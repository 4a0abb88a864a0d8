#include "server/routes/dispatch/cors.h"

/* Gives the request's origin if the config lets it write, or NULL. */
static const char *writing_origin(const struct call *call)
{
    const char *origin = request_header(&call->request, MHD_HTTP_HEADER_ORIGIN);
    list_each (allowed, &call->service->settings->write_origins)
        if (origin && strcasecmp(origin, *allowed) == 0)
            return origin;
    return NULL;
}

/* A browser soon forgets leave to write, so that a change of the config takes effect. */
void cors_answer_preflight(struct call *call, const char *methods)
{
    struct request *request = &call->request;
    bool may_write = writing_origin(call);
    reply_header(request, "Access-Control-Allow-Methods", may_write ? methods : "GET, HEAD");
    reply_header(request, "Access-Control-Allow-Headers",
                 "Authorization, Cache-Control, Content-Type, If-None-Match, Last-Event-ID");
    reply_header(request, "Access-Control-Max-Age", may_write ? "600" : "86400");
    reply_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ORIGIN);
}

/* Tokens are never sent by a browser on its own, so any page may read. Reads are answered alike for
 * all origins, which lets caches share them. */
void cors_add_headers(struct call *call)
{
    struct request *request = &call->request;
    const char *origin = request_is_read(request) ? "*" : writing_origin(call);
    if (!origin && !request_is(request, "OPTIONS"))
        return;
    reply_header(request, "Access-Control-Allow-Origin", origin ? origin : "*");
    reply_header(request, "Access-Control-Expose-Headers",
                 "ETag, Retry-After, X-Content-Key, X-Event-ID, X-Map-Bounds, X-Map-Level, "
                 "X-Markers-Omitted, X-Tile-Stale");
}
