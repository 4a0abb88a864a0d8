#include "server/http/http.h"

#include "core/base/log.h"
#include "core/base/text.h"
#include "server/http/linger.h"
#include "server/http/peers.h"

#include <stdio.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    SILENCE_SECONDS = 70,       /* This ends a stream that its client does not read. */
    HEAD_BYTES_MAX = 16 * 1024, /* This bounds a request's line and headers together. */
};

#define TURN_TIME (250 * MILLISECOND)
/* Headers, a body or a reply may take this long, and longer by their size. */
#define TRANSFER_TIME (15 * SECOND)
#define TIME_PER_BYTE (SECOND / 16384)
#define CLOSING_GRACE (2 * SECOND)

struct http {
    struct loop *loop;
    struct MHD_Daemon *daemon;
    struct loop_watch watch;
    struct lingerers *lingerers;
    struct peers peers;
    struct capacity capacity;
    struct http_handler handler;
    struct http_limits limits;
    size_t active, waiting;
    micros next_expiry;
    micros grace_end; /* The grace period's end is 0 until the server is closing. */
};

static const union MHD_ConnectionInfo *info_of(struct MHD_Connection *connection,
                                               enum MHD_ConnectionInfoType type)
{
    return MHD_get_connection_info(connection, type);
}

static void note_connection(void *context, struct MHD_Connection *connection, void **state,
                            enum MHD_ConnectionNotificationCode event)
{
    struct http *http = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *state = peer_new(&http->peers,
                          info_of(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
        return;
    }
    struct peer *peer = *state;
    if (peer->lingers && !peer->is_disconnected)
        lingerers_add(http->lingerers, peer->socket);
    peer_free(&http->peers, peer);
}

static void allow_transfer(struct request *request, size_t bytes)
{
    request->peer->deadline = clock_now() + TRANSFER_TIME + (micros)bytes * TIME_PER_BYTE;
}

/* The 0.9 series is finished, so the two workarounds below can rely on how it is written. */
static bool library_is_0_9(void)
{
    return text_starts_with(MHD_get_version(), "0.9.");
}

/* The library lists the query's parameters too. When they outgrow a connection's memory, 0.9
 * neither answers the request nor ever closes it. The URL lies in a buffer that 0.9 cuts up itself.
 */
static void hide_query(const char *url)
{
    char *mark = url ? strchr(url, '?') : NULL;
    if (mark)
        mark[1] = '\0';
}

/* chunkmap reads no cookies, but browsers send those of other sites on the same host. 0.9 copies
 * and lists only the first Cookie header, so it is given an empty one. */
static void hide_cookies(struct MHD_Connection *connection)
{
    MHD_set_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_COOKIE, "");
}

/* Beside a request's head, this memory holds a record of each header, and the reply's headers.
 * After 0.9 it also holds a copy and a record of each cookie. */
static size_t connection_bytes(void)
{
    return library_is_0_9() ? HEAD_BYTES_MAX + 3 * 1024 : 3 * HEAD_BYTES_MAX;
}

/* This is the only callback that sees the URL before libmicrohttpd decodes it as a whole. */
static void *open_request(void *context, const char *url, struct MHD_Connection *connection)
{
    struct http *http = context;
    struct request *request = http->handler.open(http->handler.context);
    request->http = http;
    request->capacity = &http->capacity;
    request->connection = connection;
    request->peer = info_of(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    request->peer->deadline = MIN(request->peer->deadline, clock_now() + TRANSFER_TIME);
    request->url = text_copy(url ? url : "");
    if (library_is_0_9()) {
        hide_query(url);
        hide_cookies(connection);
    }
    return request;
}

static void close_request(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode reason)
{
    (void)connection, (void)reason;
    struct http *http = context;
    struct request *request = *state;
    if (!request)
        return;
    *state = NULL;
    http->active -= request->method != NULL;
    peer_end_request(&http->peers, request->peer);
    capacity_release(request);
    if (request->response)
        MHD_destroy_response(request->response);
    buffer_clear(&request->body);
    char *url = request->url;
    http->handler.close(request);
    free(url);
}

/* No read has use for a body, and any stranger could otherwise fill memory with small ones. */
static bool keeps_body(const struct request *request)
{
    return !request->response && !request_is_read(request);
}

/* Replies if a body of this size cannot be taken. */
static void admit_body(struct request *request, size_t size)
{
    struct fault err;
    if (request->response)
        return;
    if (size > request->body_limit)
        fault_set(&err, FAULT_TOO_LARGE, "the limit for %s is %zu bytes (%.4g MiB)",
                  request->body_name, request->body_limit, (double)request->body_limit / MIB);
    else if (http_reserve(request, size, &err))
        return;
    reply_fault(request, &err);
    buffer_clear(&request->body);
}

static void refuse_while_closing(struct request *request)
{
    reply_fault(request, &(struct fault){FAULT_BUSY, "chunkmap is stopping"});
}

static enum MHD_Result send_reply(struct request *request)
{
    struct http *http = request->http;
    struct fault err;
    if (request_is_read(request) && request->status == MHD_HTTP_OK &&
        !http_reserve(request, request->reply_bytes, &err))
        reply_fault(request, &err);
    allow_transfer(request, MAX(request->reply_bytes, SMALL_BYTES));
    if (request->is_endless)
        request->peer->deadline = NEVER;
    http->handler.finish(request);
    if (http->grace_end || request->peer->is_excess)
        reply_header(request, MHD_HTTP_HEADER_CONNECTION, "close");
    return MHD_queue_response(request->connection, request->status, request->response);
}

/* The library writes a reply's headers into the memory that the request's head leaves, and closes
 * the connection without a word if they do not fit. */
static bool leaves_room_for_reply(struct MHD_Connection *connection)
{
    enum {
        RECORD_BYTES = 64,
        REPLY_HEAD_BYTES = 768
    };
    size_t records = MHD_get_connection_values(connection, MHD_HEADER_KIND, NULL, NULL);
    return info_of(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size +
               records * RECORD_BYTES + REPLY_HEAD_BYTES <=
           connection_bytes();
}

static enum MHD_Result refuse_past_the_library(struct request *request)
{
    static const char reply[] = "HTTP/1.1 431 Request Header Fields Too Large\r\n"
                                "Connection: close\r\nContent-Length: 0\r\n\r\n";
    send(info_of(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd, reply,
         strlen(reply), MSG_NOSIGNAL);
    request->peer->lingers = true;
    return MHD_NO;
}

/* A reply on this first call would close the connection, so most wait for the last. */
static enum MHD_Result begin_request(struct request *request, const char *method)
{
    struct http *http = request->http;
    request->method = method;
    request->began = clock_now();
    http->active++;
    peer_begin_request(&http->peers, request->peer);
    allow_transfer(request, 0);
    if (!leaves_room_for_reply(request->connection))
        return refuse_past_the_library(request);
    struct fault err;
    if (info_of(request->connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size >
        HEAD_BYTES_MAX)
        reply_problem(request,
                      strlen(request->url) > HEAD_BYTES_MAX
                          ? MHD_HTTP_URI_TOO_LONG
                          : MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE,
                      "the limit for a request's URL and headers, cookies included, is 16 KiB");
    else if (!target_parse(&request->target, request->url, &err))
        reply_fault(request, &err);
    else if (http->grace_end)
        refuse_while_closing(request);
    else
        http->handler.begin(request);

    const char *length = request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    size_t size = length ? strtoull(length, NULL, 10) : 0;
    admit_body(request, size);
    if (keeps_body(request) && size)
        buffer_reserve(&request->body, size);
    if (!request->response ||
        (size <= SMALL_BYTES && !request_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING)))
        return MHD_YES;
    request->peer->lingers = true;
    return send_reply(request);
}

static enum MHD_Result handle_request(struct request *request)
{
    struct http *http = request->http;
    if (!request->response && http->grace_end && clock_now() > http->grace_end)
        refuse_while_closing(request);
    if (!request->response)
        http->handler.handle(request);
    if (!request->is_waiting)
        return send_reply(request);
    request->peer->deadline = NEVER;
    http_suspend(request);
    return MHD_YES;
}

static enum MHD_Result step_request(void *context, struct MHD_Connection *connection,
                                    const char *url, const char *method, const char *version,
                                    const char *upload, size_t *upload_size, void **state)
{
    (void)context, (void)connection, (void)url, (void)version;
    struct request *request = *state;
    if (!request->method)
        return begin_request(request, method);
    if (!*upload_size)
        return handle_request(request);
    request->received += *upload_size;
    admit_body(request, request->received);
    if (keeps_body(request)) {
        buffer_append(&request->body, upload, *upload_size);
        /* Each byte extends the deadline, but never beyond TRANSFER_TIME from now. */
        request->peer->deadline =
            MIN(request->peer->deadline + (micros)*upload_size * TIME_PER_BYTE,
                clock_now() + TRANSFER_TIME);
    }
    *upload_size = 0;
    return MHD_YES;
}

void http_suspend(struct request *request)
{
    request->http->waiting++;
    MHD_suspend_connection(request->connection);
}

void http_resume(struct request *request)
{
    request->http->waiting--;
    MHD_resume_connection(request->connection);
}

/* The library's messages are about single clients, and are all that an outsider can make us log. */
static void log_library(void *context, const char *format, va_list arguments)
{
    (void)context, (void)arguments;
    log_debug("HTTP: %.*s", (int)strcspn(format, "%\n"), format);
}

struct http *http_start(struct loop *loop, int listener, struct http_handler handler,
                        struct http_limits limits, struct fault *err)
{
    struct http *http = NEW(struct http);
    *http = (struct http){
        .loop = loop, .handler = handler, .limits = limits, .peers.limit = limits.connections};
    http->capacity = (struct capacity){.bytes_max = limits.bytes_in_flight, .peers = &http->peers};
    /* clang-format off */
    http->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG, 0, NULL, NULL, step_request, NULL,
        MHD_OPTION_EXTERNAL_LOGGER, log_library, NULL,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)limits.connections + SPARE_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENCE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, connection_bytes(),
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
        MHD_OPTION_NOTIFY_CONNECTION, note_connection, http,
        MHD_OPTION_URI_LOG_CALLBACK, open_request, http,
        MHD_OPTION_NOTIFY_COMPLETED, close_request, http,
        MHD_OPTION_END);
    /* clang-format on */
    if (!http->daemon) {
        fault_set(err, FAULT_SYSTEM, "cannot start the HTTP server: %m");
        free(http);
        return NULL;
    }
    http->watch.descriptor = MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    http->lingerers = lingerers_new(loop, err);
    if (http->lingerers && loop_watch(loop, &http->watch, "connections", err))
        return http;
    http_stop(http);
    return NULL;
}

/* Our loop does the waiting, because the library's stalls when exactly 128 sockets are ready. */
void http_turn(struct http *http)
{
    MHD_UNSIGNED_LONG_LONG milliseconds = TURN_TIME / MILLISECOND;
    MHD_get_timeout(http->daemon, &milliseconds);
    micros now = clock_now();
    loop_turn(http->loop, now + MIN((micros)milliseconds * MILLISECOND, TURN_TIME));
    MHD_run(http->daemon);
    if (now < http->next_expiry)
        return;
    http->next_expiry = now + TURN_TIME;
    peers_expire(&http->peers, now);
    lingerers_expire(http->lingerers, now);
}

void http_begin_closing(struct http *http)
{
    http->grace_end = clock_now() + CLOSING_GRACE;
    close(MHD_quiesce_daemon(http->daemon));
}

bool http_is_drained(const struct http *http)
{
    return !http->active || (!http->waiting && clock_now() > http->grace_end);
}

void http_stop(struct http *http)
{
    MHD_stop_daemon(http->daemon);
    if (http->lingerers)
        lingerers_free(http->lingerers);
    free(http);
}

bool http_check_room(const struct request *request, struct fault *err)
{
    return !request->peer->is_excess ||
           fail(err, FAULT_BUSY, "the limit of %d connections is reached",
                request->http->limits.connections);
}

struct http_counts http_count(const struct http *http)
{
    return (struct http_counts){http->peers.count, http->capacity.bytes};
}
