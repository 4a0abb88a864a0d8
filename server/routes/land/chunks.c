/* These routes read and write chunks by their coordinates. */
#include "core/tiles/geometry_painter.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/land/batch_body.h"
#include "server/routes/pictures/generated.h"

#include <math.h>

struct chunk_call {
    bool wants_blocks;
    struct batch batch;
    int64_t changed;
};

static void clear_chunk_call(void *state)
{
    free(((struct chunk_call *)state)->batch.records.items);
}

static struct batch *begin_batch(struct call *call, struct fault *err)
{
    struct chunk_call *state = CALL_STATE(call, struct chunk_call, clear_chunk_call);
    const char *format = parameter(call, "format");
    bool reads = call->route->handle == get_chunk;
    format = format ? format : "rgb555";
    state->wants_blocks = reads && text_equal(format, "blocks");
    state->batch.has_heights = text_equal(format, "heights");
    state->batch.format = text_equal(format, "rgb555") ? CHUNK_RGB555 : CHUNK_RGBA;
    if (state->batch.format == CHUNK_RGB555 || text_equal(format, "rgba") ||
        state->batch.has_heights || state->wants_blocks)
        return &state->batch;
    fault_set(err, FAULT_INVALID, "`format` must be rgb555, rgba%s, not \"%.80s\"",
              reads ? ", heights or blocks" : " or heights", format);
    return NULL;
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

static void send_blocks(struct call *call, int32_t x, int32_t y)
{
    struct shell *shell = paint_shell(call->painter, &call->season, &call->layers, x, y);
    struct buffer body = {0};
    buffer_append_text(&body, "{\"blocks\":[");
    for (size_t i = 0; shell && i < shell->count; i++) {
        struct shell_block block = shell->blocks[i];
        buffer_printf(&body, "%s[%d,%d,%d,\"#%06x\"]", i ? "," : "",
                      x * CHUNK_SIDE + block.column % CHUNK_SIDE,
                      y * CHUNK_SIDE + block.column / CHUNK_SIDE, block.height,
                      __builtin_bswap32(block.look) >> 8);
    }
    buffer_append_text(&body, "]}");
    shell_release(shell);
    reply_buffer_take(&call->request, MHD_HTTP_OK, "application/json", &body);
}

static void pack_heights(struct call *call, struct area area, float *values)
{
    const pixel *heights =
        paint_heights(call->painter, &call->season, &call->layers, (struct window){0, area}).pixels;
    for (int i = 0; i < CHUNK_PIXELS; i++)
        values[i] = heights[i] ? (float)height_in_units(heights[i]) : NAN;
}

static void read_chunk(struct call *call, struct reader *reader)
{
    const struct chunk_call *state = call->state;
    const struct batch *batch = &state->batch;
    struct chunk chunk = {.x = batch->records.items->x, .y = batch->records.items->y};
    struct image image = chunk_image(&chunk);
    image_copy(image, paint(call->painter, &call->season, &(struct scene){.layers = call->layers},
                            (struct window){0, image.area}));
    if (chunk_is_absent(&chunk)) {
        (void)db_fail(reader->db, FAULT_NOT_FOUND, "layer \"%s\" has no chunk %d,%d",
                      call->layers.names[0].text, chunk.x, chunk.y);
        return;
    }
    if (state->wants_blocks) {
        send_blocks(call, chunk.x, chunk.y);
        return;
    }
    struct buffer body = {0};
    if (batch->has_heights)
        pack_heights(call, image.area, buffer_reserve(&body, batch->format));
    else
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
    if (!call_check_stored(call, err) || !batch_check_heights(batch, err))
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
        return fail(
            err, FAULT_INVALID,
            "the body has %zu bytes, but a chunk is %d bytes, or %d with format=rgba or heights",
            call->request.body.size, CHUNK_RGB555, CHUNK_RGBA);
    return submit_batch(call, batch, err);
}

bool post_chunks(struct call *call, struct fault *err)
{
    struct batch *batch = begin_batch(call, err);
    return batch && batch_parse(batch, call->request.body.bytes, call->request.body.size, err) &&
           submit_batch(call, batch, err);
}
