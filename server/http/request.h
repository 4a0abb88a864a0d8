/* A request and its reply belong to the loop or, while they wait, to the thread that they wait
 * for. */
#pragma once

#include "core/base/asset.h"
#include "core/base/clock.h"
#include "core/base/json.h"
#include "core/base/memory.h"
#include "server/http/holdings.h"
#include "server/http/target.h"

#include <microhttpd.h>

/* Requests that share a counter may hold half of the bytes in flight between them. */
struct http_share {
    size_t *bytes;    /* A request without a share leaves this NULL. */
    const char *name; /* The refusal uses this name. */
};

struct request {
    struct http *http;
    struct capacity *capacity;
    struct MHD_Connection *connection;
    struct peer *peer;
    char *url;          /* `target` cuts up the URL and points into it. */
    const char *method; /* The method is NULL until the headers are in. */
    micros began;
    struct target target;

    struct buffer body;
    size_t received, body_limit;
    const char *body_name; /* The refusal of a body uses this name. */
    size_t reserved;       /* The request holds this much of the bytes in flight. */
    struct http_share share;
    uint64_t token_id; /* This is 0 without a valid token. See caller.h. */
    struct holding large_reply, stream;

    bool is_waiting; /* Another thread has the request. */
    unsigned status;
    size_t reply_bytes; /* The reply alone keeps this much in memory. */
    bool is_endless;
    struct MHD_Response *response;
};

/* Gives NULL if there is no such header. */
const char *request_header(const struct request *request, const char *name);
bool request_is(const struct request *request, const char *method);
/* Gives the client's address, which the caller frees. */
char *request_client(const struct request *request);
/* Appends the daemon's own address as the client or its proxy tells it, with no slash at the end.
 * It is for the few links that cannot be relative. */
void request_append_root(const struct request *request, struct buffer *url);
/* A read is a GET or a HEAD. */
bool request_is_read(const struct request *request);
/* Tells whether the client has gone. Any thread may ask while the request waits for it. */
bool request_is_abandoned(const struct request *request);
/* Tells whether any If-None-Match line lists this quoted ETag. */
bool request_has_etag(const struct request *request, const char *etag);

/* Each of these replaces the reply so far. */
void reply_take(struct request *request, unsigned status, const char *type,
                struct MHD_Response *response);
void reply_empty(struct request *request, unsigned status);
void reply_buffer_take(struct request *request, unsigned status, const char *type,
                       struct buffer *body);
/* Compresses the reply to a read, unless it is too short to gain. Any thread may call this. */
void reply_text_take(struct request *request, unsigned status, const char *type,
                     struct buffer *body);
/* Does the same for a page that was just put together. Each of its forms has an ETag. */
void reply_page_take(struct request *request, struct buffer *html);
/* An asset is compressed only once, and each of its forms has an ETag. Only the loop calls this. */
void reply_asset(struct request *request, unsigned status, const char *type,
                 const struct asset *asset);
/* A NULL value, which is what jansson makes of one that it cannot build, gives a 500. */
void reply_json_take(struct request *request, unsigned status, json_t *value);
void reply_problem(struct request *request, unsigned status, const char *detail);
/* This is the one place where a kind of failure becomes a status. */
void reply_fault(struct request *request, const struct fault *fault);

void reply_header(struct request *request, const char *name, const char *value);
/* Adds the header, and makes the reply a 304 if the client has these bytes. */
void reply_etag(struct request *request, const char *etag);
