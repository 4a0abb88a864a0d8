/* GET /events. */
#include "server/routes/access.h"
#include "server/routes/parameters.h"

struct listening {
    struct stream stream;
    struct call *call;
};

static void clear_listening(void *state)
{
    stream_close(&((struct listening *)state)->stream);
}

static bool shows_layer(struct stream *stream, const char *layer)
{
    return access_shows(CONTAINER(stream, struct listening, stream)->call, layer);
}

static bool is_allowed(struct stream *stream)
{
    const struct call *call = CONTAINER(stream, struct listening, stream)->call;
    return !call->token || keyring_holds(call->site->keyring, call->token);
}

bool get_events(struct call *call, struct fault *err)
{
    struct request *request = &call->request;
    unsigned limit = call->settings->limits.streams;
    if (call->site->is_stopping)
        return fail(err, FAULT_BUSY, "chunkmap is stopping");
    if (streams_count(call->site->streams) >= limit)
        return fail(err, FAULT_BUSY, "the limit of %u event streams is reached", limit);
    call->caching = CACHE_NEVER;
    if (request_is(request, "HEAD")) {
        reply_buffer_take(request, MHD_HTTP_OK, "text/event-stream", &(struct buffer){0});
        return true;
    }
    struct listening *listening = CALL_STATE(call, struct listening, clear_listening);
    listening->call = call;
    listening->stream = (struct stream){.request = request,
                                        .map = &call->map->id,
                                        .shows_layer = shows_layer,
                                        .is_allowed = is_allowed};
    /* A page cannot set the header on a stream that it opens itself. */
    const char *last_id = request_header(request, "Last-Event-ID");
    last_id = last_id ? last_id : parameter(call, "last_event_id");
    stream_open(call->site->streams, &listening->stream, last_id && *last_id ? last_id : NULL);
    reply_header(request, "X-Accel-Buffering", "no");
    return true;
}
