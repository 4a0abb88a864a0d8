/* These routes serve the viewer's files, which are built into the binary. */
#include "core/base/asset.h"
#include "server/routes/routes.h"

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
    reply_take(
        request, status, type_of(name),
        MHD_create_response_from_buffer(asset->size, (void *)asset->bytes, MHD_RESPMEM_PERSISTENT));
    if (status == MHD_HTTP_OK)
        reply_etag(request, etag_of(asset->bytes, asset->size).text);
    reply_header(request, "Content-Security-Policy",
                 "default-src 'self'; img-src 'self' data: blob:; object-src 'none';"
                 " base-uri 'none'; form-action 'none'");
    reply_header(request, "Referrer-Policy", "no-referrer");
    return true;
}

bool get_viewer(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_OK, "index.html", err);
}

bool get_minimap_page(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_OK, "minimap.html", err);
}

bool send_missing_map_page(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_NOT_FOUND, "missing.html", err);
}

bool get_viewer_file(struct call *call, struct fault *err)
{
    return send_asset(call, MHD_HTTP_OK, call->captures[0], err);
}
