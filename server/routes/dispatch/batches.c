#include "server/routes/dispatch/batches.h"

static bool follow_batch(struct call *call, struct fault *err)
{
    const struct batches *batches = call->write.batches;
    if (!batches->advance(call))
        return batches->finish(call, err);
    if (call->service->is_stopping)
        return fail(err, FAULT_BUSY, "chunkmap is stopping; repeat the request to finish it");
    return batches_start(call, batches, err);
}

bool batches_write(struct call *call, struct fault *err)
{
    (void)err;
    return call_write(call, call->write.batches->write, follow_batch);
}

bool batches_start(struct call *call, const struct batches *batches, struct fault *err)
{
    call->write.batches = batches;
    return (batches->prepare ? batches->prepare : batches_write)(call, err);
}

bool reply_changed(struct call *call, int64_t count)
{
    reply_json_take(&call->request, MHD_HTTP_OK, json_pack("{s:I}", "changed", (json_int_t)count));
    return true;
}
