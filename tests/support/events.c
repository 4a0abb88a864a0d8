#include "tests/support/events.h"

#include <curl/curl.h>
#include <inttypes.h>

struct connection {
    CURLM *multi;
    CURL *curl;
    struct curl_slist *sent_headers;
    struct buffer headers, body;
    size_t consumed;
    int is_running;
};

static size_t collect(char *bytes, size_t size, size_t count, void *buffer)
{
    buffer_append(buffer, bytes, size * count);
    return size * count;
}

static void disconnect(void *thing)
{
    struct connection *connection = thing;
    if (!connection->multi)
        return;
    curl_multi_remove_handle(connection->multi, connection->curl);
    curl_easy_cleanup(connection->curl);
    curl_multi_cleanup(connection->multi);
    curl_slist_free_all(connection->sent_headers);
    buffer_clear(&connection->headers);
    buffer_clear(&connection->body);
    *connection = (struct connection){0};
}

static struct connection *connect_to(const struct client *client, const char *path,
                                     const char *request_header)
{
    struct connection *connection = scratch(sizeof *connection);
    CURL *curl = curl_easy_init();
    struct curl_slist *list = request_header ? curl_slist_append(NULL, request_header) : NULL;
    if (client->token)
        list = curl_slist_append(list, text("Authorization: Bearer %s", client->token));
    *connection = (struct connection){curl_multi_init(), curl, list, .is_running = 1};
    curl_easy_setopt(curl, CURLOPT_URL, text("%s%s", client->origin, path));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, list);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &connection->body);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &connection->headers);
    curl_multi_add_handle(connection->multi, curl);
    return at_end(disconnect, connection);
}

static char *copy_of(const struct buffer *buffer)
{
    return text("%.*s", (int)buffer->size, buffer->size ? (char *)buffer->bytes : "");
}

/* The lines up to an empty one, or NULL at the end. */
static char *next_block(struct connection *connection)
{
    for (;;) {
        size_t unread = connection->body.size - connection->consumed;
        const char *start = unread ? (char *)connection->body.bytes + connection->consumed : "";
        const char *end = memmem(start, unread, "\n\n", 2);
        if (end) {
            connection->consumed += end + 2 - start;
            return memcpy(scratch(end + 1 - start), start, end - start);
        }
        if (!connection->is_running)
            return NULL;
        curl_multi_poll(connection->multi, NULL, 0, 1000, NULL);
        curl_multi_perform(connection->multi, &connection->is_running);
    }
}

static const char *value_of(const char *line, const char *field)
{
    if (!text_starts_with(line, field))
        return NULL;
    line += strlen(field);
    return line + (*line == ' ');
}

/* A heartbeat or the opening block gives an event without a type. */
static struct event parse_block(struct stream *stream, char *block)
{
    struct event event = {0};
    for (const char *line, *value; (line = strsep(&block, "\n"));)
        if ((value = value_of(line, "id:")))
            expect(text_to_integer(value, &stream->last_id), "the id is: %s", value);
        else if ((value = value_of(line, "event:")))
            event.type = value;
        else if ((value = value_of(line, "data:")))
            event.text = value;
        else
            expect(*line == ':' || value_of(line, "retry:"), "a stray line: %s", line);
    expect(!event.type == !event.text, "an event lacks its type or its data");
    event.id = stream->last_id;
    if (event.text)
        event.data = json_of((struct reply){.request = "/events", .body = bytes_of(event.text)});
    return event;
}

struct stream *stream_open(struct client *client, const char *path, const char *request_header)
{
    struct stream *stream = scratch(sizeof *stream);
    struct connection *connection = stream->connection = connect_to(client, path, request_header);
    char *opening = next_block(connection);
    expect(!opening || !parse_block(stream, opening).type, "%s has no opening block", path);
    long status = 0;
    curl_easy_getinfo(connection->curl, CURLINFO_RESPONSE_CODE, &status);
    stream->reply =
        (struct reply){text("GET %s", path), (int)status, bytes_of(copy_of(&connection->headers)),
                       bytes_of(opening ? "" : copy_of(&connection->body))};
    return stream;
}

static struct stream *expect_accepted(struct stream *stream)
{
    expect_contains(header(expect_status(stream->reply, 200), "Content-Type"), "text/event-stream");
    return stream;
}

struct stream *listen_to(struct client *client, const char *query)
{
    return expect_accepted(stream_open(client, text("/events?%s", query), NULL));
}

struct stream *listen_from(struct client *client, int64_t last_id)
{
    return expect_accepted(
        stream_open(client, "/events", text("Last-Event-ID: %" PRId64, last_id)));
}

void hang_up(struct stream *stream)
{
    disconnect(stream->connection);
}

struct event next_event(struct stream *stream)
{
    for (char *block; (block = next_block(stream->connection));) {
        struct event event = parse_block(stream, block);
        if (event.type)
            return event;
    }
    return (struct event){0};
}

static bool event_is(struct event event, const char *type, const char *pattern)
{
    expect(event.type, "the stream ended before %s %s", type, pattern);
    return text_equal(event.type, type) && json_matches(event.data, pattern);
}

struct event expect_event(struct stream *stream, const char *type, const char *pattern)
{
    struct event event = next_event(stream);
    expect(event_is(event, type, pattern), "the event is %s %s, not %s %s", event.type, event.text,
           type, pattern);
    return event;
}

struct event await_event(struct stream *stream, const char *type, const char *pattern)
{
    for (;;) {
        struct event event = next_event(stream);
        if (event_is(event, type, pattern))
            return event;
    }
}

struct area event_area(struct event event)
{
    double west, south, east, north;
    expect(json_unpack(event.data, "{s:[FFFF!]}", "area", &west, &south, &east, &north) == 0,
           "no area in %s", event.text);
    return (struct area){(int32_t)west, (int32_t)south, (int32_t)east, (int32_t)north};
}

void await_tiles(struct stream *stream, const char *layer, struct area area)
{
    const char *pattern = text("{'layer':'%s'}", layer);
    while (!area_contains(event_area(await_event(stream, "tiles", pattern)), area))
        continue;
}

const char *events_so_far(struct stream *stream, struct daemon *daemon, const char *layer)
{
    static int fences;
    const char *id = text("fence-%d", ++fences);
    expect_status(
        put(daemon->admin, text("/markers/%s?layer=%s", id, layer), json("{'x':0,'y':0}")), 201);
    struct buffer lines = {0};
    for (;;) {
        struct event event = next_event(stream);
        if (event_is(event, "marker", text("{'id':'%s'}", id)))
            return bytes_from(&lines).data;
        if (!strstr(event.text, "\"fence-"))
            buffer_printf(&lines, "%s %s\n", event.type, event.text);
    }
}
