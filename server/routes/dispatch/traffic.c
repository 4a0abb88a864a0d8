#include "server/routes/dispatch/traffic.h"

#include "core/base/log.h"

#include <inttypes.h>

static const double bucket_seconds[] = {0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025,
                                        0.1,    0.25,    1,     2.5,    10};

struct status_count {
    unsigned status;
    uint64_t count;
};

struct route_traffic {
    LIST(struct status_count) statuses;
    uint64_t buckets[COUNT(bucket_seconds)], count;
    micros time;
};

/* Each route has counts, and a last set takes requests that found no route, so no label comes from
 * a client. */
struct traffic {
    size_t route_count;
    struct route_traffic *by_route;
};

struct traffic *traffic_new(void)
{
    struct traffic *traffic = NEW(struct traffic);
    while (routes[traffic->route_count].method)
        traffic->route_count++;
    traffic->by_route = allocate_zeroed(traffic->route_count + 1, sizeof *traffic->by_route);
    return traffic;
}

void traffic_free(struct traffic *traffic)
{
    for (size_t i = 0; i <= traffic->route_count; i++)
        free(traffic->by_route[i].statuses.items);
    free(traffic->by_route);
    free(traffic);
}

static void count_status(struct route_traffic *route, unsigned status)
{
    list_each (known, &route->statuses)
        if (known->status == status) {
            known->count++;
            return;
        }
    *list_add(&route->statuses) = (struct status_count){status, 1};
}

/* A token can turn up anywhere in a mistyped URL, even as a layer's name. So the line is made from
 * the route's pattern, filled in with nothing but a picture's or a chunk's place. */
static void log_access(const struct call *call, micros time)
{
    struct buffer line = {0};
    if (call->route && call->names_map)
        buffer_printf(&line, "/maps/%s", call->map->id.text);
    const char *pattern = call->route ? call->route->path : "-", *const *capture = call->captures;
    bool has_place = strstr(pattern, "{x}");
    for (size_t length; *pattern; pattern += length) {
        int64_t number;
        length = *pattern == '{' ? strcspn(pattern, "/") : strcspn(pattern, "{");
        if (*pattern == '{' && has_place && text_to_integer(*capture++, &number) &&
            number == (int32_t)number)
            buffer_printf(&line, "%" PRId64, number);
        else
            buffer_append(&line, pattern, length);
    }
    char *client = request_client(&call->request);
    log_always("access: %s %s %.*s %u %.2f ms", client, call->route ? call->request.method : "-",
               (int)line.size, line.bytes, call->request.status, (double)time / MILLISECOND);
    free(client);
    buffer_clear(&line);
}

void traffic_note(struct traffic *traffic, const struct call *call)
{
    struct route_traffic *route =
        &traffic->by_route[call->route ? (size_t)(call->route - routes) : traffic->route_count];
    micros time = clock_now() - call->request.began;
    count_status(route, call->request.status);
    route->count++;
    route->time += time;
    for (size_t i = 0; i < COUNT(bucket_seconds); i++)
        route->buckets[i] += (double)time <= bucket_seconds[i] * SECOND;
    if (call->service->settings->logs_access)
        log_access(call, time);
}

static char *labels_of(const struct route *route)
{
    return text_format("method=\"%s\",route=\"%s\"", route->method ? route->method : "other",
                       route->method ? route->path : "other");
}

static void describe_durations(const struct route_traffic *route, const char *labels,
                               struct buffer *text)
{
#define NAME "chunkmap_http_request_duration_seconds"
    for (size_t i = 0; i < COUNT(bucket_seconds); i++)
        buffer_printf(text, NAME "_bucket{%s,le=\"%g\"} %" PRIu64 "\n", labels, bucket_seconds[i],
                      route->buckets[i]);
    buffer_printf(text, NAME "_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", labels, route->count);
    buffer_printf(text, NAME "_sum{%s} %.6f\n", labels, (double)route->time / SECOND);
    buffer_printf(text, NAME "_count{%s} %" PRIu64 "\n", labels, route->count);
}

void traffic_describe(const struct traffic *traffic, struct buffer *text)
{
    struct buffer durations = {0};
    buffer_append_text(text, "# HELP chunkmap_http_requests_total Answered requests.\n"
                             "# TYPE chunkmap_http_requests_total counter\n");
    buffer_append_text(&durations,
                       "# HELP " NAME " From a request's headers to the start of its reply.\n"
                       "# TYPE " NAME " histogram\n");
    for (size_t i = 0; i <= traffic->route_count; i++) {
        const struct route_traffic *route = &traffic->by_route[i];
        char *labels = labels_of(&routes[i]);
        list_each (status, &route->statuses)
            buffer_printf(text, "chunkmap_http_requests_total{%s,code=\"%u\"} %" PRIu64 "\n",
                          labels, status->status, status->count);
        if (route->count)
            describe_durations(route, labels, &durations);
        free(labels);
    }
    buffer_append(text, durations.bytes, durations.size);
    buffer_clear(&durations);
}
