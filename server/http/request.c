#include "server/http/request.h"

#include "core/base/etag.h"
#include "core/base/log.h"
#include "core/base/text.h"
#include "server/http/gzip.h"
#include "server/http/peers.h"

#include <netdb.h>
#include <poll.h>

#define HALF_CLOSE_GRACE (50 * MILLISECOND)

const char *request_header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

bool request_is(const struct request *request, const char *method)
{
    return text_equal(request->method, method);
}

char *request_client(const struct request *request)
{
    const struct sockaddr *address =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    char host[NI_MAXHOST] = "-";
    getnameinfo(address,
                address->sa_family == AF_INET ? sizeof(struct sockaddr_in)
                                              : sizeof(struct sockaddr_in6),
                host, sizeof host, NULL, 0, NI_NUMERICHOST);
    return text_copy(host);
}

void request_append_root(const struct request *request, struct buffer *url)
{
    const char *host = request_header(request, MHD_HTTP_HEADER_HOST);
    const char *scheme = request_header(request, "X-Forwarded-Proto");
    const char *prefix = request_header(request, "X-Forwarded-Prefix");
    if (!host)
        return;
    char *safe_host = percent_encode(host, " \"#/<>?@\\{}");
    char *safe_prefix = percent_encode(prefix && *prefix == '/' ? prefix : "", " \"#<>?\\{}");
    buffer_printf(url, "%s://%s%s", scheme && text_equal(scheme, "https") ? "https" : "http",
                  safe_host, safe_prefix);
    url->size -= url->bytes[url->size - 1] == '/';
    free(safe_prefix);
    free(safe_host);
}

bool request_is_read(const struct request *request)
{
    return request_is(request, "GET") || request_is(request, "HEAD");
}

/* libmicrohttpd does not watch a suspended connection. A client that has hung up looks like one
 * that, as netcat does, has only finished sending, so neither counts as gone unless it had to wait.
 */
bool request_is_abandoned(const struct request *request)
{
    struct pollfd socket = {.fd = request->peer->socket, .events = POLLRDHUP};
    return clock_now() - request->began > HALF_CLOSE_GRACE && poll(&socket, 1, 0) > 0;
}

struct etag_search {
    const char *etag;
    bool found;
};

/* A substring search will do, because quotes delimit each ETag and a weak match is enough. */
static enum MHD_Result search_header(void *context, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind;
    struct etag_search *search = context;
    search->found = strcasecmp(name, MHD_HTTP_HEADER_IF_NONE_MATCH) == 0 &&
                    (text_equal(value, "*") || strstr(value, search->etag));
    return search->found ? MHD_NO : MHD_YES;
}

bool request_has_etag(const struct request *request, const char *etag)
{
    struct etag_search search = {etag, false};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, search_header, &search);
    return search.found;
}

void reply_take(struct request *request, unsigned status, const char *type,
                struct MHD_Response *response)
{
    if (request->response)
        MHD_destroy_response(request->response);
    request->status = status;
    request->reply_bytes = 0;
    request->response = must(response);
    if (type)
        reply_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, type);
}

void reply_empty(struct request *request, unsigned status)
{
    reply_take(request, status, NULL,
               MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

void reply_buffer_take(struct request *request, unsigned status, const char *type,
                       struct buffer *body)
{
    reply_take(request, status, type,
               MHD_create_response_from_buffer(body->size, body->bytes, MHD_RESPMEM_MUST_FREE));
    request->reply_bytes = body->size;
    *body = (struct buffer){0};
}

enum {
    SHORT_BYTES = 1024, /* A reply up to this size fits one packet as it is. */
    QUICK_LEVEL = 2,
    THOROUGH_LEVEL = 9
};

static bool accepts_gzip(const struct request *request)
{
    return gzip_is_accepted(request_header(request, MHD_HTTP_HEADER_ACCEPT_ENCODING));
}

static void name_encoding(struct request *request, bool is_gzip)
{
    reply_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    if (is_gzip)
        reply_header(request, MHD_HTTP_HEADER_CONTENT_ENCODING, "gzip");
}

void reply_text_take(struct request *request, unsigned status, const char *type,
                     struct buffer *body)
{
    bool may_gain = request_is_read(request) && body->size > SHORT_BYTES;
    bool is_gzip = may_gain && accepts_gzip(request);
    if (is_gzip) {
        struct buffer packed = gzip_of(body->bytes, body->size, QUICK_LEVEL);
        buffer_clear(body);
        *body = packed;
    }
    reply_buffer_take(request, status, type, body);
    if (may_gain)
        name_encoding(request, is_gzip);
}

void reply_page_take(struct request *request, struct buffer *html)
{
    struct etag etag = etag_of(html->bytes, html->size);
    if (accepts_gzip(request))
        etag = etag_of(etag.text, strlen(etag.text));
    reply_text_take(request, MHD_HTTP_OK, "text/html; charset=utf-8", html);
    reply_etag(request, etag.text);
}

/* The compressed form lasts as long as the process. */
static struct asset compressed(const struct asset *asset)
{
    static LIST(struct asset) known;
    list_each (packed, &known)
        if (packed->name == asset->name)
            return *packed;
    struct buffer packed = gzip_of(asset->bytes, asset->size, THOROUGH_LEVEL);
    return *list_add(&known) = (struct asset){asset->name, (char *)packed.bytes, packed.size};
}

void reply_asset(struct request *request, unsigned status, const char *type,
                 const struct asset *asset)
{
    bool is_gzip = accepts_gzip(request);
    struct asset sent = is_gzip ? compressed(asset) : *asset;
    reply_take(
        request, status, type,
        MHD_create_response_from_buffer(sent.size, (void *)sent.bytes, MHD_RESPMEM_PERSISTENT));
    name_encoding(request, is_gzip);
    if (status == MHD_HTTP_OK)
        reply_etag(request, etag_of(sent.bytes, sent.size).text);
}

static void reply_json_as(struct request *request, unsigned status, const char *type, json_t *value)
{
    char *text = json_text(must(value));
    struct buffer body = {0};
    buffer_printf(&body, "%s\n", text);
    reply_text_take(request, status, type, &body);
    free(text);
    json_decref(value);
}

void reply_json_take(struct request *request, unsigned status, json_t *value)
{
    if (value) {
        reply_json_as(request, status, "application/json", value);
        return;
    }
    const char *detail = "the reply holds a value that JSON cannot express";
    log_error("%s", detail);
    reply_problem(request, MHD_HTTP_INTERNAL_SERVER_ERROR, detail);
}

void reply_problem(struct request *request, unsigned status, const char *detail)
{
    reply_json_as(request, status, "application/problem+json",
                  json_pack("{s:s, s:s, s:i, s:o}", "type", "about:blank", "title",
                            MHD_get_reason_phrase_for(status), "status", (int)status, "detail",
                            json_mended_string(detail)));
}

void reply_fault(struct request *request, const struct fault *fault)
{
    static const unsigned statuses[] = {
        [FAULT_NONE] = 500,      [FAULT_INVALID] = 400,    [FAULT_UNIDENTIFIED] = 401,
        [FAULT_FORBIDDEN] = 403, [FAULT_NOT_FOUND] = 404,  [FAULT_CONFLICT] = 409,
        [FAULT_TOO_LARGE] = 413, [FAULT_PAST_LIMIT] = 422, [FAULT_BUSY] = 503,
        [FAULT_DISK_FULL] = 507, [FAULT_DAMAGED] = 500,    [FAULT_SYSTEM] = 500,
    };
    reply_problem(request, statuses[fault->kind], fault->message);
    if (fault->kind == FAULT_UNIDENTIFIED)
        reply_header(request, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    if (fault->kind == FAULT_BUSY)
        reply_header(request, MHD_HTTP_HEADER_RETRY_AFTER, "1");
}

void reply_header(struct request *request, const char *name, const char *value)
{
    MHD_add_response_header(request->response, name, value);
}

/* The body stays attached, so that the 304 gives the right length; it is not sent. */
void reply_etag(struct request *request, const char *etag)
{
    reply_header(request, MHD_HTTP_HEADER_ETAG, etag);
    if (request_has_etag(request, etag))
        request->status = MHD_HTTP_NOT_MODIFIED;
}
