#include "server/routes/dispatch/call.h"

#include "core/base/log.h"
#include "server/http/caller.h"
#include "server/routes/dispatch/routes.h"

static void add_way_in(struct call *call)
{
    bool is_reading = call->route->access == ACCESS_READ || call->route->access == ACCESS_OPEN;
    struct fault cause = call->fault;
    fault_set(&call->fault, cause.kind, "%s. %s", cause.message,
              is_reading
                  ? "To get in, sign in from the game or open the link that `chunkmap serve` "
                    "prints; --public opens a game's land to everyone"
                  : "To get in, send `Authorization: Bearer TOKEN`; `chunkmap serve` logs "
                    "where the admin token is, and --public opens only reading");
}

static void refuse(struct call *call)
{
    if (call->fault.kind == FAULT_UNIDENTIFIED)
        add_way_in(call);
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
    struct call *call = CONTAINER(message, struct call, back.message);
    call->request.is_waiting = false;
    if (call->fault.kind)
        refuse(call);
    else if (call->back.next)
        call_run(call, call->back.next);
    if (!call->request.is_waiting)
        http_resume(&call->request);
}

void call_wait(struct call *call, call_step *next)
{
    call->request.is_waiting = true;
    call->back.next = next;
    call->back.message.handle = resume_call;
}

void call_return(struct call *call)
{
    loop_post(call->service->loop, &call->back.message);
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

uint64_t call_caller(const struct call *call)
{
    if (call->token || !call->map->generators.count)
        return (uintptr_t)call->token;
    return caller_of(&call->request).id;
}

void call_open_supply(struct call *call, int margin)
{
    struct supply_request request = {call->map->id.text, &call->layers, call_caller(call), margin};
    call->read.task.supply = generators_open_supply(call->service->generators, request);
}

static struct call *call_of(struct paint_task *task)
{
    return CONTAINER(task, struct call, read.task);
}

static bool run_query(struct paint_task *task, const struct worker *worker)
{
    struct reader *reader = worker->reader;
    struct call *call = call_of(task);
    call->painter = worker->painter;
    db_begin_read(reader->db);
    if (season_load(reader->db, call->map->id.text, call->choice, &call->season))
        call->read.query(call, reader);
    return db_end(reader->db, &call->fault);
}

static bool run_query_if_wanted(struct paint_task *task, const struct worker *worker)
{
    return call_is_wanted(call_of(task), task->err) && run_query(task, worker);
}

static bool client_is_there(struct paint_task *task)
{
    return !request_is_abandoned(&call_of(task)->request);
}

static void finish_query(struct paint_task *task, bool ok)
{
    if (ok && task->supply && task->supply->is_stale)
        call_mark_stale(call_of(task));
    call_return(call_of(task));
}

static bool queue_query(enum read_kind kind, micros due, struct call *call, call_query *query,
                        struct fault *err)
{
    struct paint_task *task = &call->read.task;
    call->read.query = query;
    *task = (struct paint_task){{.run = paint_task_run, .due = due},
                                call->service->read_queues[kind],
                                task->supply,
                                &call->fault,
                                due == TASK_URGENT ? run_query : run_query_if_wanted,
                                client_is_there,
                                finish_query};
    return workers_submit(task->workers, &task->task, err);
}

bool call_read_as(enum read_kind kind, struct call *call, call_query *query, call_step *next,
                  struct fault *err)
{
    call_wait(call, next);
    return queue_query(kind, clock_now(), call, query, err);
}

bool call_read(struct call *call, call_query *query, struct fault *err)
{
    return call_read_as(READ_QUERIES, call, query, NULL, err);
}

bool call_read_urgently(struct call *call, call_query *query, call_step *next, struct fault *err)
{
    call_wait(call, next);
    return queue_query(READ_QUERIES, TASK_URGENT, call, query, err);
}

static void apply_change(struct write_job *job, struct txn *txn)
{
    struct call *call = CONTAINER(job, struct call, job);
    const char *meant = target_parameter(&call->request.target, "content_key");
    if (call->write.sender && call->write.sender->is_revoked) {
        (void)db_fail(txn->db, FAULT_UNIDENTIFIED, "the token was revoked while the write waited");
        return;
    }
    struct season season;
    if (!season_expect(txn->db, call->map->id.text,
                       call->write.has_written ? call->season.content_key : meant, &season))
        return;
    call->season = season;
    call->write.change(call, txn);
}

static void finish_change(struct write_job *job)
{
    struct call *call = CONTAINER(job, struct call, job);
    call->fault = job->fault;
    call->write.has_written = true;
    call_return(call);
}

bool call_write(struct call *call, call_change *change, call_step *next)
{
    call_wait(call, next);
    call->write.change = change;
    call->job =
        (struct write_job){.apply = apply_change,
                           .done = finish_change,
                           .frees_space = call->write.frees_space,
                           .estimate = call->write.estimate,
                           .share = call->write.sender ? &call->write.sender->write_share : NULL};
    writer_submit(call->service->store->writer, &call->job);
    return true;
}
