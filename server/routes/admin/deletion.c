#include "server/routes/admin/deletion.h"

#include "core/store/maintenance.h"
#include "server/routes/dispatch/batches.h"

static void free_batch(struct call *call, struct txn *txn)
{
    *(bool *)call->state = maintenance_free_space(txn);
}

/* What a stop or a failure leaves is freed later. */
static bool has_more_to_free(struct call *call)
{
    call->write.has_written = false; /* so that a switch of seasons meanwhile is no conflict */
    return *(bool *)call->state && !call->service->is_stopping;
}

static bool reply_freed(struct call *call, struct fault *err)
{
    (void)err;
    reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    return true;
}

bool finish_deletion(struct call *call, struct fault *err)
{
    static const struct batches batches = {NULL, free_batch, has_more_to_free, reply_freed};
    if (call->clear_state)
        call->clear_state(call->state);
    free(call->state);
    *CALL_STATE(call, bool, NULL) = true;
    call->write.frees_space = true;
    return has_more_to_free(call) ? batches_start(call, &batches, err) : reply_freed(call, err);
}
