#include "server/routes/dispatch/body_queue.h"

#include "core/base/hash_table.h"
#include "server/routes/dispatch/dispatch.h"
#include "server/routes/dispatch/routes.h"

enum {
    SMALL_BODY_BYTES = 16 * 1024
};

static struct call *first_of_sender(const struct call *call)
{
    struct call *first = call->dispatcher->body_queue;
    while (first && first->write.sender != call->write.sender)
        first = first->body.next;
    return first;
}

void body_queue_run(struct call *call, call_step *step)
{
    if (call->route->body != BODY_JSON || call->request.body.size <= SMALL_BODY_BYTES) {
        call_run(call, step);
        return;
    }
    DL_APPEND2(call->dispatcher->body_queue, call, body.prev, body.next);
    /* Even the first waits a turn, or a run of bodies that are refused at once would all be parsed
     * in this one. */
    call_wait(call, step);
    if (first_of_sender(call) == call)
        call_return(call);
}

void body_queue_leave(struct call *call)
{
    if (!call->body.prev)
        return;
    DL_DELETE2(call->dispatcher->body_queue, call, body.prev, body.next);
    call->body.prev = NULL;
    struct call *next = first_of_sender(call);
    if (next)
        call_return(next);
}
