#include "server/routes/admin/deletion.h"

#include "core/store/maintenance.h"

static void free_batch(struct call *call, struct txn *txn)
{
    *(bool *)call->state = maintenance_free_space(txn);
}

/* What a stop or a failure leaves is freed later. */
static bool go_on_freeing(struct call *call, struct fault *err)
{
    (void)err;
    call->has_written = false; /* so that a switch of seasons meanwhile is no conflict */
    if (*(bool *)call->state && !call->service->is_stopping)
        return call_write(call, free_batch, go_on_freeing);
    reply_empty(&call->request, MHD_HTTP_NO_CONTENT);
    return true;
}

bool finish_deletion(struct call *call, struct fault *err)
{
    if (call->clear_state)
        call->clear_state(call->state);
    free(call->state);
    *CALL_STATE(call, bool, NULL) = true;
    call->frees_space = true;
    return go_on_freeing(call, err);
}
