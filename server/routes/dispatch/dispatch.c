#include "server/routes/dispatch/dispatch.h"

#include "core/marker/marker_csv.h"
#include "server/routes/dispatch/access.h"
#include "server/routes/dispatch/body_queue.h"
#include "server/routes/dispatch/cors.h"
#include "server/routes/dispatch/past.h"
#include "server/routes/dispatch/traffic.h"
#include "server/routes/info/viewer.h"

#include <inttypes.h>
#include <stdio.h>

#define PICTURE_ENDING ".png"
#define CHARSET "charset="

enum {
    IGNORED_BODY_MAX = 64 * 1024
};

/* A path here is what follows /maps/<id>, or else the whole path. */
struct path {
    char *const *segments;
    size_t count;
};

static struct call *call_of(struct request *request)
{
    return CONTAINER(request, struct call, request);
}

static size_t length_without_ending(const struct route *route, struct path path, size_t index)
{
    const char *segment = path.segments[index];
    bool has_ending =
        route->is_picture && index + 1 == path.count && text_has_ending(segment, PICTURE_ENDING);
    return strlen(segment) - (has_ending ? strlen(PICTURE_ENDING) : 0);
}

static bool matches(const struct route *route, struct path path, const char **captures)
{
    const char *pattern = route->path;
    for (size_t i = 0; i < path.count; i++) {
        if (*pattern++ != '/')
            return false;
        size_t wanted = strcspn(pattern, "/"), length = length_without_ending(route, path, i);
        if (*pattern == '{' && length)
            *captures++ = path.segments[i];
        else if (length != wanted || memcmp(pattern, path.segments[i], length) != 0)
            return false;
        pattern += wanted;
    }
    return !*pattern;
}

/* Answers a method that no route of the path has. Returns whether the path has any. */
static bool offer_methods(struct call *call, struct path path)
{
    struct buffer methods = {0};
    for (const struct route *route = routes; route->method; route++)
        if (matches(route, path, call->captures))
            buffer_printf(&methods, "%s, ", route_is_write(route) ? route->method : "GET, HEAD");
    if (!methods.size)
        return false;
    buffer_append(&methods, "OPTIONS", sizeof "OPTIONS");
    struct request *request = &call->request;
    if (request_is(request, "OPTIONS")) {
        reply_empty(request, MHD_HTTP_NO_CONTENT);
        cors_answer_preflight(call, (char *)methods.bytes);
    } else {
        char *detail = text_format("this route takes %s", methods.bytes);
        reply_problem(request, MHD_HTTP_METHOD_NOT_ALLOWED, detail);
        free(detail);
    }
    reply_header(request, MHD_HTTP_HEADER_ALLOW, (char *)methods.bytes);
    buffer_clear(&methods);
    return true;
}

/* The viewer's links are relative, so its address must end with a slash. */
static void redirect_into_map(struct call *call)
{
    struct buffer location = {0};
    const struct target *target = &call->request.target;
    char *id = percent_encode(target->segments[1], " #?/\\");
    buffer_printf(&location, "./%s/", id);
    free(id);
    for (size_t i = 0; i < target->parameter_count; i++) {
        char *name = percent_encode(target->parameters[i].name, " #&+=");
        char *value = percent_encode(target->parameters[i].value, " #&+");
        buffer_printf(&location, "%c%s=%s", i ? '&' : '?', name, value);
        free(name);
        free(value);
    }
    buffer_append(&location, "", 1);
    reply_empty(&call->request, MHD_HTTP_PERMANENT_REDIRECT);
    reply_header(&call->request, MHD_HTTP_HEADER_LOCATION, (char *)location.bytes);
    buffer_clear(&location);
}

static bool find_map(struct call *call, struct path *path, struct fault *err)
{
    call->settings = settings_retain(call->service->settings);
    /* A write to /maps/<id> itself is a route of the root, since the map need not be there. */
    call->names_map = path->count > (request_is_read(&call->request) ? 1 : 2) &&
                      text_equal(path->segments[0], "maps");
    if (!call->names_map) {
        call->map = service_default_map(call->service);
        return true;
    }
    const char *id = path->segments[1];
    *path = (struct path){path->segments + 2, path->count - 2};
    call->map = settings_find_map(call->settings, id);
    return call->map || fail(err, FAULT_NOT_FOUND, "there is no map \"%.80s\"", id);
}

static const struct route *find_route(struct call *call, struct path path)
{
    const char *method = request_is(&call->request, "HEAD") ? "GET" : call->request.method;
    for (const struct route *route = routes; route->method; route++)
        if (text_equal(route->method, method) && matches(route, path, call->captures)) {
            path.segments[path.count - 1][length_without_ending(route, path, path.count - 1)] =
                '\0';
            return route;
        }
    return NULL;
}

static bool is_listed(const char *list, const char *name)
{
    for (size_t length; *list; list += length + strspn(list + length, ", ")) {
        length = strcspn(list, ",");
        if (length == strlen(name) && memcmp(list, name, length) == 0)
            return true;
    }
    return false;
}

/* A write must say exactly what it means: a mistyped `area` would otherwise be everywhere. */
static bool check_write(const struct call *call, struct fault *err)
{
    const struct target *target = &call->request.target;
    const char *known = call->route->parameters ? call->route->parameters : "";
    for (size_t i = 0; i < target->parameter_count; i++) {
        const struct parameter *parameter = &target->parameters[i];
        if (!is_listed(known, parameter->name))
            return fail(err, FAULT_INVALID,
                        "unknown query parameter \"%.80s\"; this route takes %s", parameter->name,
                        *known ? known : "none");
        if (target_parameter(target, parameter->name) != parameter->value)
            return fail(err, FAULT_INVALID, "`%s` is given twice", parameter->name);
    }
    return call->names_map || call->route->is_for_all_maps || call->settings->maps.count == 1 ||
           fail(err, FAULT_INVALID,
                "there are several maps, so a write must name its own: put /maps/<id> before the "
                "path");
}

static void limit_body(struct call *call)
{
    struct request *request = &call->request;
    const struct limits *limits = &call->service->limits;
    const struct {
        size_t limit;
        const char *name;
    } bodies[] = {[BODY_NONE] = {IGNORED_BODY_MAX, "a body that this route does not take"},
                  [BODY_JSON] = {limits->json_body, "a JSON body"},
                  [BODY_OPTIONAL_JSON] = {limits->json_body, "a JSON body"},
                  [BODY_CHUNKS] = {limits->chunk_batch, "a chunk batch"}};
    request->body_limit = bodies[call->route->body].limit;
    request->body_name = bodies[call->route->body].name;
}

static bool admit_write(struct call *call, struct fault *err)
{
    if (!(call->route->ignores_token || access_identify(call, err)) ||
        !access_check_role(call, err) || !check_write(call, err))
        return false;
    call->write.sender = token_retain(call->token);
    if (call->write.sender && !access_is_admin(call))
        call->request.share =
            (struct http_share){&call->write.sender->upload_bytes, "one token's uploads"};
    return true;
}

static bool is_from_address_bar(const struct call *call)
{
    const char *accepted = request_header(&call->request, MHD_HTTP_HEADER_ACCEPT);
    return request_is_read(&call->request) && accepted && strstr(accepted, "text/html");
}

static bool refuse_route(struct call *call, struct fault *err)
{
    if (is_from_address_bar(call))
        return send_missing_route_page(call, err);
    return fail(err, FAULT_NOT_FOUND,
                "there is no such route; a proxy must cut its subpath off, as nginx does when "
                "proxy_pass ends with a slash");
}

/* Whether a person has opened a map's page in a browser. */
static bool wants_page(const struct call *call, struct path path)
{
    bool is_page = !path.count || (path.count == 1 &&
                                   (!*path.segments[0] || text_equal(path.segments[0], "minimap")));
    return is_page && is_from_address_bar(call);
}

static bool admit(struct call *call, struct fault *err)
{
    struct path path = {call->request.target.segments, call->request.target.segment_count};
    if (!find_map(call, &path, err) && !wants_page(call, path))
        return false;
    if (!path.count) {
        redirect_into_map(call);
        return true;
    }
    if (!call->map)
        return send_missing_map_page(call, err);
    if (path.count == 2 && text_equal(path.segments[0], "admin") && !*path.segments[1]) {
        /* The admin page's relative links need an address without the slash. */
        reply_empty(&call->request, MHD_HTTP_PERMANENT_REDIRECT);
        reply_header(&call->request, MHD_HTTP_HEADER_LOCATION, "../admin");
        return true;
    }
    call->route = find_route(call, path);
    if (!call->route)
        return offer_methods(call, path) || refuse_route(call, err);
    limit_body(call);
    if (!call->route->is_essential && !http_check_room(&call->request, err))
        return false;
    return !route_is_write(call->route) || admit_write(call, err);
}

static bool is_empty_body(const struct buffer *body)
{
    struct fault ignored;
    if (!body->size)
        return true;
    json_t *value = json_parse(body->bytes, body->size, &ignored);
    bool is_empty = json_is_object(value) && !json_object_size(value);
    json_decref(value);
    return is_empty;
}

/* Few clients name the type of a file that they send. */
static bool is_csv(const struct request *request)
{
    const char *type = request_header(request, MHD_HTTP_HEADER_CONTENT_TYPE);
    return (type && strcasestr(type, "text/csv")) ||
           looks_like_csv(request->body.bytes, request->body.size);
}

static bool read_csv(struct call *call, struct fault *err)
{
    const struct buffer *body = &call->request.body;
    const char *type = request_header(&call->request, MHD_HTTP_HEADER_CONTENT_TYPE);
    const char *named = type ? strcasestr(type, CHARSET) : NULL;
    named = named ? named + strlen(CHARSET) : "UTF-8";
    named += *named == '"';
    char *charset = must(strndup(named, strcspn(named, "\"; ")));
    call->json = markers_from_csv(body->bytes, body->size, charset,
                                  call->service->limits.batch_markers, &call->body.csv_rows, err);
    free(charset);
    return call->json || fail_at(err, "the CSV");
}

/* A form that curl -d sends where the query was meant must not pass for "everywhere" either. */
static bool read_body(struct call *call, struct fault *err)
{
    const struct buffer *body = &call->request.body;
    if (call->route->takes_csv && is_csv(&call->request))
        return read_csv(call, err);
    if (call->route->body == BODY_JSON || call->route->body == BODY_OPTIONAL_JSON) {
        call->json = call->route->body == BODY_OPTIONAL_JSON && !body->size
                         ? json_object()
                         : json_parse(body->bytes, body->size, err);
        return call->json || fail_at(err, "the body");
    }
    return call->route->body != BODY_NONE || !route_is_write(call->route) || is_empty_body(body) ||
           fail(err, FAULT_INVALID, "this route takes no body; its parameters go in the query");
}

/* Writes are identified a second time here, since a token may be revoked during an upload. */
static bool handle(struct call *call, struct fault *err)
{
    const struct route *route = call->route;
    call->caching = route_is_write(route) ? CACHE_NEVER : CACHE_REVALIDATE;
    if (target_parameter(&call->request.target, "event_id"))
        call->event_id = streams_now(call->service->streams);
    if (!route->ignores_token && !access_identify(call, err))
        return false;
    call->request.token_id = (uintptr_t)call->token;
    bool ok = access_check_role(call, err) && read_body(call, err) &&
              (!route->name_layers || route->name_layers(call, err)) &&
              access_check_layers(call, err) &&
              (past_is_asked_for(call) ? past_choose : route->handle)(call, err);
    json_decref(call->json);
    json_decref(call->body.csv_rows);
    call->json = call->body.csv_rows = NULL;
    return ok;
}

static struct request *open_call(void *context)
{
    struct dispatcher *dispatcher = context;
    struct call *call = NEW(struct call);
    call->service = dispatcher->service;
    call->dispatcher = dispatcher;
    return &call->request;
}

static void begin_call(struct request *request)
{
    call_run(call_of(request), admit);
}

static void handle_call(struct request *request)
{
    body_queue_run(call_of(request), handle);
}

static void add_cache_control(struct call *call)
{
    struct request *request = &call->request;
    bool shows_token = access_has_token(call);
    if (request->status >= MHD_HTTP_BAD_REQUEST)
        call->caching = CACHE_NEVER;
    char value[64], *end = stpcpy(value, shows_token ? "private, " : "");
    if (call->caching == CACHE_BY_MAP && call->map->max_age)
        sprintf(end, "%smax-age=%d", shows_token ? "" : "public, ", call->map->max_age);
    else
        stpcpy(end, call->caching == CACHE_NEVER ? "no-store" : "no-cache");
    reply_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, value);
}

static void add_event_id(struct call *call)
{
    char *id = text_format("%" PRId64, call->event_id);
    reply_header(&call->request, "X-Event-ID", id);
    free(id);
}

static void finish_call(struct request *request)
{
    body_queue_leave(call_of(request));
    add_cache_control(call_of(request));
    if (call_of(request)->event_id)
        add_event_id(call_of(request));
    traffic_note(call_of(request)->dispatcher->traffic, call_of(request));
    reply_header(request, "X-Content-Type-Options", "nosniff");
    cors_add_headers(call_of(request));
}

static void close_call(struct request *request)
{
    struct call *call = call_of(request);
    body_queue_leave(call);
    if (call->clear_state)
        call->clear_state(call->state);
    free(call->state);
    supply_free(call->read.task.supply);
    token_release(call->token);
    token_release(call->write.sender);
    settings_release(call->settings);
    free(call);
}

struct http_handler dispatch_handler(struct dispatcher *dispatcher)
{
    return (struct http_handler){open_call,   begin_call, handle_call,
                                 finish_call, close_call, dispatcher};
}
