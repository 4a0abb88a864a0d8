/* This route serves schema/openapi.json, which is built into the binary. */
#include "core/base/asset.h"
#include "server/routes/routes.h"

extern const struct asset openapi_assets[];

bool get_openapi(struct call *call, struct fault *err)
{
    (void)err;
    const struct asset *asset = openapi_assets;
    reply_take(
        &call->request, MHD_HTTP_OK, "application/json",
        MHD_create_response_from_buffer(asset->size, (void *)asset->bytes, MHD_RESPMEM_PERSISTENT));
    reply_etag(&call->request, etag_of(asset->bytes, asset->size).text);
    return true;
}
