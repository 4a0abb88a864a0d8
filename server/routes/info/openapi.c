/* This route serves schema/openapi.json, which is built into the binary. */
#include "server/routes/dispatch/routes.h"

extern const struct asset openapi_assets[];

bool get_openapi(struct call *call, struct fault *err)
{
    (void)err;
    reply_asset(&call->request, MHD_HTTP_OK, "application/json", openapi_assets);
    return true;
}
