/* These routes read and write chunks by their coordinates. */
#include "server/routes/dispatch/parameters.h"
#include "server/routes/land/batch_body.h"
#include "server/routes/pictures/generated.h"

struct chunk_call {
    struct batch batch;
    int64_t changed;
};

static void clear_chunk_call(void *state)
{
    free(((struct chunk_call *)state)->batch.records.items);
}

static struct batch *begin_batch(struct call *call, struct fault *err)
{
    struct batch *batch = &CALL_STATE(call, struct chunk_call, clear_chunk_call)->batch;
    bool is_rgba = false;
    if (!parameter_either(call, "format", "rgb555", "rgba", &is_rgba, err))
        return NULL;
    batch->format = is_rgba ? CHUNK_RGBA : CHUNK_RGB555;
    return batch;
}

/* Gives a batch of the one chunk in the path. */
static struct batch *begin_single(struct call *call, struct fault *err)
{
    int64_t place[2];
    struct batch *batch = begin_batch(call, err);
    if (!batch || !captured_integers(call, place, 2, err))
        return NULL;
    if (batch_add(batch, place[0], place[1], call->request.body.bytes, err))
        return batch;
    err->kind = FAULT_NOT_FOUND;
    return NULL;
}

static void read_chunk(struct call *call, struct reader *reader)
{
    const struct batch *batch = &((struct chunk_call *)call->state)->batch;
    struct chunk chunk = {.x = batch->records.items->x, .y = batch->records.items->y};
    struct image image = chunk_image(&chunk);
    image_copy(image, paint(call->painter, &call->season, &(struct scene){.layers = call->layers},
                            (struct window){0, image.area}));
    if (chunk_is_absent(&chunk)) {
        (void)db_fail(reader->db, FAULT_NOT_FOUND, "layer \"%s\" has no chunk %d,%d",
                      call->layers.names[0].text, chunk.x, chunk.y);
        return;
    }
    struct buffer body = {0};
    chunk_pack(&chunk, batch->format, buffer_reserve(&body, batch->format));
    body.size = batch->format;
    reply_buffer_take(&call->request, MHD_HTTP_OK, "application/octet-stream", &body);
}

bool get_chunk(struct call *call, struct fault *err)
{
    call_open_supply(call, 0);
    return begin_single(call, err) && call_read(call, read_chunk, err);
}

static void write_batch(struct call *call, struct txn *txn)
{
    struct chunk_call *state = call->state;
    state->changed = batch_write(&state->batch, txn, &call->season, &call->layers);
}

static bool send_counts(struct call *call, struct fault *err)
{
    (void)err;
    const struct chunk_call *state = call->state;
    reply_json_take(&call->request, MHD_HTTP_OK,
                    json_pack("{s:I, s:I}", "written", (json_int_t)state->batch.records.count,
                              "changed", (json_int_t)state->changed));
    return true;
}

/* A batch is atomic, so other writes wait for the whole of it. */
static bool submit_batch(struct call *call, struct batch *batch, struct fault *err)
{
    if (!call_check_stored(call, err))
        return false;
    int64_t pages = batch_prepare(batch) * call->layers.count;
    if (pages > call->service->limits.batch_pages)
        return fail(err, FAULT_PAST_LIMIT,
                    "this batch touches %jd pages of 64x64 pixels, over all its levels and layers, "
                    "and the limit is %d; send fewer chunks or layers at a time, with neighbouring "
                    "chunks together, or raise limits.batch_pages",
                    (intmax_t)pages, call->service->limits.batch_pages);
    call->write.estimate = pages * WRITE_TIME_PER_PAGE;
    return call_write(call, write_batch, send_counts);
}

bool put_chunk(struct call *call, struct fault *err)
{
    struct batch *batch = begin_single(call, err);
    if (!batch)
        return false;
    if (call->request.body.size != batch->format)
        return fail(err, FAULT_INVALID,
                    "the body has %zu bytes, but a chunk is %d bytes, or %d with format=rgba",
                    call->request.body.size, CHUNK_RGB555, CHUNK_RGBA);
    return submit_batch(call, batch, err);
}

bool post_chunks(struct call *call, struct fault *err)
{
    struct batch *batch = begin_batch(call, err);
    return batch && batch_parse(batch, call->request.body.bytes, call->request.body.size, err) &&
           submit_batch(call, batch, err);
}
