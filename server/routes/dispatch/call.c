#include "server/routes/dispatch/call.h"

#include "core/base/log.h"
#include "server/routes/dispatch/routes.h"

static void refuse(struct call *call)
{
    if (call->fault.kind > FAULT_BUSY)
        log_error("%s %s: %s", call->route->method, call->route->path, call->fault.message);
    reply_fault(&call->request, &call->fault);
}

void call_run(struct call *call, call_step *step)
{
    struct fault err;
    if (step(call, &err))
        return;
    call->request.is_waiting = false;
    call->fault = err;
    refuse(call);
}

static void resume_call(struct loop_message *message)
{
    struct call *call = CONTAINER(message, struct call, message);
    call->request.is_waiting = false;
    if (call->fault.kind)
        refuse(call);
    else if (call->next)
        call_run(call, call->next);
    if (!call->request.is_waiting)
        http_resume(&call->request);
}

void call_wait(struct call *call, call_step *next)
{
    call->request.is_waiting = true;
    call->next = next;
    call->message.handle = resume_call;
}

void call_return(struct call *call)
{
    loop_post(call->service->loop, &call->message);
}

bool call_is_wanted(struct call *call, struct fault *err)
{
    if (!request_is_read(&call->request) || !request_is_abandoned(&call->request))
        return true;
    call->service->abandoned_reads++;
    return fail(err, FAULT_BUSY, "the client closed the connection while its request was queued");
}

void call_mark_stale(struct call *call)
{
    reply_header(&call->request, "X-Tile-Stale", "1");
    /* A 304 would confirm the client's copy as current. */
    call->request.status = MHD_HTTP_OK;
    call->caching = CACHE_NEVER;
}

static void run_query(struct task *task, const struct worker *worker)
{
    struct reader *reader = worker->reader;
    struct call *call = CONTAINER(task, struct call, task);
    call->painter = worker->painter;
    call->painter->supply = call->supply.layers.count ? &call->supply : NULL;
    call->supply.is_short = false;
    db_begin_read(reader->db);
    if (season_load(reader->db, call->map->id.text, call->choice, &call->season))
        call->query(call, reader);
    db_end(reader->db, &call->fault);
    call->painter->supply = NULL;
    if (call->supply.is_short) {
        call->fault.kind = FAULT_NONE;
        supply_fetch(&call->supply);
        return;
    }
    if (call->supply.is_stale && !call->fault.kind)
        call_mark_stale(call);
    call_return(call);
}

static void run_query_if_wanted(struct task *task, const struct worker *worker)
{
    struct call *call = CONTAINER(task, struct call, task);
    if (call_is_wanted(call, &call->fault))
        run_query(task, worker);
    else
        call_return(call);
}

bool call_read_as(enum read_kind kind, struct call *call, call_query *query, call_step *next,
                  struct fault *err)
{
    call_wait(call, next);
    call->query = query;
    call->task = (struct task){.run = kind == READ_QUERIES ? run_query : run_query_if_wanted,
                               .due = clock_now()};
    call->read_queue = call->service->read_queues[kind];
    return workers_submit(call->read_queue, &call->task, err);
}

bool call_read(struct call *call, call_query *query, struct fault *err)
{
    return call_read_as(READ_QUERIES, call, query, NULL, err);
}

bool call_read_urgently(struct call *call, call_query *query, call_step *next, struct fault *err)
{
    call_wait(call, next);
    call->query = query;
    call->task = (struct task){.run = run_query, .due = TASK_URGENT};
    return workers_submit(call->service->read_queues[READ_QUERIES], &call->task, err);
}

static void apply_change(struct write_job *job, struct txn *txn)
{
    struct call *call = CONTAINER(job, struct call, job);
    const char *meant = target_parameter(&call->request.target, "content_key");
    if (call->sender && call->sender->is_revoked) {
        (void)db_fail(txn->db, FAULT_UNIDENTIFIED, "the token was revoked while the write waited");
        return;
    }
    struct season season;
    if (!season_expect(txn->db, call->map->id.text,
                       call->has_written ? call->season.content_key : meant, &season))
        return;
    call->season = season;
    call->change(call, txn);
}

static void finish_change(struct write_job *job)
{
    struct call *call = CONTAINER(job, struct call, job);
    call->fault = job->fault;
    call->has_written = true;
    call_return(call);
}

bool call_write(struct call *call, call_change *change, call_step *next)
{
    call_wait(call, next);
    call->change = change;
    call->job = (struct write_job){.apply = apply_change,
                                   .done = finish_change,
                                   .frees_space = call->frees_space,
                                   .estimate = call->write_estimate,
                                   .share = call->sender ? &call->sender->write_share : NULL};
    writer_submit(call->service->store->writer, &call->job);
    return true;
}
