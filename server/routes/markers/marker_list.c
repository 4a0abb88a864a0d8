/* GET /markers lists markers a page at a time. */
#include "core/marker/geojson.h"
#include "core/players/listing.h"
#include "server/http/gzip.h"
#include "server/routes/dispatch/parameters.h"
#include "server/routes/markers/marker_filter.h"

#include <math.h>
#include <sodium.h>
#include <stdio.h>

enum {
    PAGE_DEFAULT = 1000,
    PAGE_MAX = 10000
};

#define ORIGIN_MAX 1e15
#define CURSOR_CODING sodium_base64_VARIANT_URLSAFE_NO_PADDING

static void clear_query(void *query)
{
    marker_filter_clear(query);
}

static bool parse_origin(const char *text, struct marker_query *query, struct fault *err)
{
    double origin[2] = {0};
    if (text &&
        (!text_to_numbers(text, origin, 2) || fabs(origin[0]) + fabs(origin[1]) > ORIGIN_MAX))
        return fail(err, FAULT_INVALID, "`from` must be a position x,y, not \"%.80s\"", text);
    query->has_origin = text;
    query->origin_x = origin[0];
    query->origin_y = origin[1];
    return true;
}

/* A cursor is the rank of a page's last marker, as text in Base64. */
static void append_cursor(struct buffer *json, const struct marker_rank *rank)
{
    char *plain = text_format("%a %s %s", rank->distance, rank->layer, rank->id);
    char cursor[2 * sizeof *rank + 64];
    sodium_bin2base64(cursor, sizeof cursor, (unsigned char *)plain, strlen(plain), CURSOR_CODING);
    buffer_printf(json, "\"%s\"", cursor);
    free(plain);
}

static bool parse_cursor(const char *cursor, struct marker_rank *rank, struct fault *err)
{
    if (!cursor || !*cursor)
        return true;
    char plain[sizeof *rank + 32] = "", *rest;
    bool is_base64 = sodium_base642bin((unsigned char *)plain, sizeof plain - 1, cursor,
                                       strlen(cursor), NULL, NULL, NULL, CURSOR_CODING) == 0;
    rank->distance = strtod(plain, &rest);
    return (is_base64 && rank->distance >= 0 &&
            sscanf(rest, " %64s%*1[ ]%256[^\n]", rank->layer, rank->id) == 2) ||
           fail(err, FAULT_INVALID, "`cursor` is not the \"next\" of a listing");
}

static void append_marker(struct buffer *json, const struct listed_marker *marker, bool has_origin)
{
    buffer_append_text(json, marker->json);
    if (!has_origin)
        return;
    json->size--; /* This reopens the marker's object. */
    buffer_printf(json, ",\"distance\":%.15g,\"bearing\":%.15g}", marker->rank.distance,
                  marker->bearing);
}

/* Rewrites the marker that lies at the end, from `start` on. */
static void turn_into_feature(struct buffer *json, size_t start)
{
    struct fault ignored;
    json_t *feature =
        geojson_feature_take(json_parse(json->bytes + start, json->size - start, &ignored));
    char *text = feature ? json_text(feature) : text_copy("null");
    json->size = start;
    buffer_append_text(json, text);
    free(text);
    json_decref(feature);
}

static void append_page(struct buffer *json, const struct marker_page *page, bool has_origin,
                        bool is_geojson)
{
    buffer_append_text(json, is_geojson ? "{\"type\":\"FeatureCollection\",\"features\":["
                                        : "{\"markers\":[");
    list_each (marker, &page->markers) {
        buffer_append_text(json, marker == page->markers.items ? "" : ",");
        size_t start = json->size;
        append_marker(json, marker, has_origin);
        if (is_geojson)
            turn_into_feature(json, start);
    }
    buffer_append_text(json, "],\"next\":");
    if (page->has_more)
        append_cursor(json, &page->markers.items[page->markers.count - 1].rank);
    else
        buffer_append_text(json, "null");
    buffer_append_text(json, "}\n");
}

static void read_markers(struct call *call, struct reader *reader)
{
    const struct marker_query *query = call->state;
    struct marker_page page = {0};
    struct buffer json = {0};
    markers_list_known(reader->db, call->service->store->live_markers, &call->season, query, &page);
    bool is_geojson = texts_equal_or_absent(parameter(call, "format"), "geojson");
    append_page(&json, &page, query->has_origin, is_geojson);
    marker_page_clear(&page);
    reply_text_take(&call->request, MHD_HTTP_OK,
                    is_geojson ? "application/geo+json" : "application/json", &json);
}

bool get_markers(struct call *call, struct fault *err)
{
    struct marker_query *query = CALL_STATE(call, struct marker_query, clear_query);
    bool is_geojson = false;
    if (!parameter_either(call, "format", "json", "geojson", &is_geojson, err))
        return false;
    int limit = is_geojson ? PAGE_MAX : PAGE_DEFAULT; /* No GIS follows `next`. */
    if (!marker_filter_parse(call, query, err) ||
        !parameter_integer(call, "limit", 1, PAGE_MAX, &limit, err) ||
        !parse_origin(parameter(call, "from"), query, err) ||
        !parse_cursor(parameter(call, "cursor"), &query->after, err))
        return false;
    query->limit = limit;
    bool is_search = query->text || query->group || query->target || query->has_origin ||
                     is_geojson || limit > PAGE_DEFAULT;
    return call_read_as(is_search ? READ_SEARCHES : READ_LISTS, call, read_markers, NULL, err);
}
