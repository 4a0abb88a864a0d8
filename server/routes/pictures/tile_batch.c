#include "server/routes/pictures/tile_batch.h"

enum {
    BATCH_BYTES_MAX = 4 * MIB
};

static void clear_batch(void *state)
{
    struct tile_batch *batch = state;
    buffer_clear(&batch->body);
    buffer_clear(&batch->etags);
    buffer_clear(&batch->location);
}

struct tile_batch *tile_batch_begin(struct call *call)
{
    return CALL_STATE(call, struct tile_batch, clear_batch);
}

static bool read_places(struct call *call, struct tile_batch *batch, struct fault *err)
{
    int64_t level;
    if (!captured_integers(call, &level, 1, err) || !parameter_require(call, "places", err))
        return false;
    text_list numbers = text_split(parameter(call, "places"));
    bool ok = (numbers.count && numbers.count % 2 == 0) ||
              fail(err, FAULT_INVALID, "`places` takes pairs of integers, as x,y,x,y");
    if (ok && numbers.count / 2 > BATCH_TILES_MAX)
        ok = fail(err, FAULT_PAST_LIMIT, "the limit is %d tiles in a batch", BATCH_TILES_MAX);
    for (size_t i = 0; ok && i < numbers.count; i += 2) {
        int64_t x, y;
        ok = (text_to_integer(numbers.items[i], &x) && text_to_integer(numbers.items[i + 1], &y)) ||
             fail(err, FAULT_INVALID, "`places` takes pairs of integers, as x,y,x,y");
        ok = ok && tile_of_place(level, x, y, &batch->tiles[batch->count++], err);
    }
    text_list_clear(&numbers);
    return ok;
}

/* Tells whether the batch goes on. It ends before a tile that is not fresh or of its season. */
static bool add_picture(struct call *call)
{
    struct tile_batch *batch = call->state;
    struct picture *picture = call->ask.picture;
    if (!picture)
        return false;
    bool fits = !call->ask.is_stale &&
                (!batch->done || text_equal(batch->content_key, picture->content_key));
    if (fits) {
        uint32_t size = (uint32_t)picture->size;
        buffer_append(&batch->body, &size, sizeof size);
        buffer_append(&batch->body, picture->bytes, size);
        buffer_append_text(&batch->etags, picture->etag.text);
        memcpy(batch->content_key, picture->content_key, sizeof batch->content_key);
        batch->done++;
    }
    picture_release(picture);
    return fits && batch->done < batch->count && batch->body.size < BATCH_BYTES_MAX;
}

static bool send_batch(struct call *call, struct fault *err)
{
    struct tile_batch *batch = call->state;
    if (call->fault.kind) {
        *err = call->fault;
        return false;
    }
    reply_buffer_take(&call->request, MHD_HTTP_OK, "application/octet-stream", &batch->body);
    if (batch->location.size) {
        reply_header(&call->request, MHD_HTTP_HEADER_CONTENT_LOCATION,
                     (char *)batch->location.bytes);
        buffer_append(&batch->etags, batch->location.bytes, batch->location.size);
    }
    reply_etag(&call->request, etag_of(batch->etags.bytes, batch->etags.size).text);
    call->caching = batch->done == batch->count ? CACHE_BY_MAP : CACHE_NEVER;
    return true;
}

static call_step take_picture;

bool tile_batch_answer(struct call *call, struct fault *err)
{
    struct tile_batch *batch = call->state;
    do {
        struct window window = tile_window(batch->tiles[batch->done], TILE_BORDER);
        batch->spec.framing = (struct framing){.kind = FRAME_WINDOW, .window = window};
        if (!call_ask_picture(call, &batch->spec, take_picture))
            return true;
    } while (add_picture(call));
    return send_batch(call, err);
}

/* The pictures so far count as in flight while the next is drawn. */
static bool take_picture(struct call *call, struct fault *err)
{
    struct tile_batch *batch = call->state;
    if (!add_picture(call))
        return send_batch(call, err);
    return http_reserve(&call->request, batch->body.size, err) && tile_batch_answer(call, err);
}

bool get_tile_batch(struct call *call, struct fault *err)
{
    struct tile_batch *batch = tile_batch_begin(call);
    return read_places(call, batch, err) && scene_of_call(call, &batch->spec.scene, err) &&
           tile_batch_answer(call, err);
}
