/* GET /events opens an event stream. */
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/parameters.h"

struct listening {
    struct stream stream;
    struct call *call;
    bool wants_history;
};

static void clear_listening(void *state)
{
    stream_close(&((struct listening *)state)->stream);
}

static bool shows(struct stream *stream, const struct event *event)
{
    const struct listening *listening = CONTAINER(stream, struct listening, stream);
    const struct call *call = listening->call;
    const struct audience *audience = &event->audience;
    const char *layer = event->layer.text;
    struct fault ignored;
    if (event->subject == SUBJECT_HISTORY)
        return listening->wants_history && access_check_past(call, &ignored);
    return !*layer || ((event->subject == SUBJECT_MARKERS ? access_shows_markers
                                                          : access_shows)(call, layer) &&
                       event->published >= access_start(call, layer).time &&
                       (!audience->layer.text[0] ||
                        access_shows_markers(call, audience->layer.text) == audience->reads_it));
}

static micros allies_changed(const struct call *call)
{
    const struct token *token = call->token;
    return token && token->role == ROLE_PLAYER
               ? allies_changed_at(call->service->allies, token->map.text, token->player.text)
               : 0;
}

/* A stream outlasts reloads and changes of its token or allies. At the root it follows the default
 * map. */
static bool renew(struct stream *stream)
{
    struct listening *listening = CONTAINER(stream, struct listening, stream);
    struct call *call = listening->call;
    const struct service *service = call->service;
    const struct map_settings *map = call->names_map
                                         ? settings_find_map(service->settings, call->map->id.text)
                                         : service_default_map(service);
    struct token *token = call->token ? keyring_renew(service->keyring, call->token) : NULL;
    if (!map || (call->token && !token))
        return false;
    micros changed = allies_changed(call);
    if (map == call->map && token == call->token && changed == stream->rights_changed)
        return true;
    stream->rights_changed = changed;
    token_retain(token);
    token_release(call->token);
    call->token = token;
    settings_release(call->settings);
    call->settings = settings_retain(service->settings);
    call->map = map;
    stream->map = &map->id;
    stream->needs_reset = true;
    struct fault ignored;
    return access_check_role(call, &ignored) && access_check_layers(call, &ignored);
}

bool get_events(struct call *call, struct fault *err)
{
    struct request *request = &call->request;
    if (call->service->is_stopping)
        return fail(err, FAULT_BUSY, "chunkmap is stopping");
    bool shows_heartbeats = false, wants_history = false;
    if (!parameter_either(call, "heartbeat", "0", "1", &shows_heartbeats, err) ||
        !parameter_either(call, "history", "0", "1", &wants_history, err))
        return false;
    call->caching = CACHE_NEVER;
    if (request_is(request, "HEAD")) {
        reply_buffer_take(request, MHD_HTTP_OK, "text/event-stream", &(struct buffer){0});
        return true;
    }
    if (!http_admit_stream(request, call->service->limits.streams, err))
        return false;
    struct listening *listening = CALL_STATE(call, struct listening, clear_listening);
    listening->call = call;
    listening->wants_history = wants_history;
    listening->stream = (struct stream){.request = request,
                                        .map = &call->map->id,
                                        .shows_heartbeats = shows_heartbeats,
                                        .rights_changed = allies_changed(call),
                                        .shows = shows,
                                        .renew = renew};
    /* A page cannot set the header on a stream that it opens itself. */
    const char *last_id = request_header(request, "Last-Event-ID");
    last_id = last_id ? last_id : parameter(call, "last_event_id");
    stream_open(call->service->streams, &listening->stream, last_id && *last_id ? last_id : NULL);
    reply_header(request, "X-Accel-Buffering", "no");
    return true;
}
