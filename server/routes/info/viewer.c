/* These routes serve the viewer's files, which are built into the binary. */
#include "server/routes/dispatch/access.h"

extern const struct asset viewer_assets[];

static const char *type_of(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
    };
    for (size_t i = 0; i < COUNT(types); i++)
        if (text_has_ending(name, types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

static bool send_asset(struct call *call, unsigned status, const char *name, struct fault *err)
{
    const struct asset *asset = viewer_assets;
    while (asset->name && !text_equal(asset->name, name))
        asset++;
    if (!asset->name)
        return fail(err, FAULT_NOT_FOUND, "the viewer has no file \"%.80s\"", name);
    struct request *request = &call->request;
    reply_asset(request, status, type_of(name), asset);
    reply_header(request, "Content-Security-Policy",
                 "default-src 'self'; img-src 'self' data: blob:; object-src 'none';"
                 " base-uri 'none'; form-action 'none'");
    reply_header(request, "Referrer-Policy", "no-referrer");
    return true;
}

/* The browser fetches the page's first reading beside its script, and so saves a round trip. The
 * addresses are those that api.js asks for without a token. */
static bool send_page(struct call *call, const char *name, struct fault *err)
{
    if (!send_asset(call, MHD_HTTP_OK, name, err))
        return false;
    if (call->map->public_layers.count && !access_has_token(call))
        reply_header(
            &call->request, MHD_HTTP_HEADER_LINK,
            "<info?event_id=1>; rel=preload; as=fetch; crossorigin, "
            "<markers?event_id=1&limit=10000&cursor=>; rel=preload; as=fetch; crossorigin");
    return true;
}

bool get_viewer(struct call *call, struct fault *err)
{
    return send_page(call, "index.html", err);
}

bool get_minimap_page(struct call *call, struct fault *err)
{
    return send_page(call, "minimap.html", err);
}

bool send_missing_map_page(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_NOT_FOUND, "missing.html", err);
}

bool get_viewer_file(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_OK, call->captures[0], err);
}
