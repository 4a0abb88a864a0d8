/* What makes a first visit quick: gzip, preloads, and a stream that starts where a reading did. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"

#include <libdeflate.h>

static struct reply get_as(struct client *client, const char *path, const char *encodings)
{
    return ask(client,
               (struct request){"GET", path, .headers = {text("Accept-Encoding: %s", encodings)}});
}

static void expect_gzip_of(struct reply packed, struct reply plain)
{
    expect_header(packed, "Content-Encoding", "gzip");
    ck_assert_ptr_null(header(plain, "Content-Encoding"));
    expect_header(packed, "Vary", "Accept-Encoding");
    expect_header(plain, "Vary", "Accept-Encoding");
    ck_assert_uint_lt(packed.body.size, plain.body.size / 2);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    void *bytes = malloc(plain.body.size);
    ck_assert_int_eq(libdeflate_gzip_decompress(inflater, packed.body.data, packed.body.size, bytes,
                                                plain.body.size, NULL),
                     LIBDEFLATE_SUCCESS);
    ck_assert(memcmp(bytes, plain.body.data, plain.body.size) == 0);
    free(bytes);
    libdeflate_free_decompressor(inflater);
}

TEST(each_form_of_an_asset_has_its_own_etag)
{
    static const char *const paths[] = {"/", "/viewer/bundle.js", "/viewer/leaflet.js",
                                        "/viewer/viewer.css", "/openapi.json"};
    struct client *guest = serve()->guest;
    for (size_t i = 0; i < COUNT(paths); i++) {
        struct reply packed = get_as(guest, paths[i], "br, gzip");
        expect_gzip_of(packed, get(guest, paths[i]));
        const char *known = text("If-None-Match: %s", header(packed, "ETag"));
        struct request again = {"GET", paths[i], .headers = {known, "Accept-Encoding: gzip"}};
        expect_header(expect_status(ask(guest, again), 304), "Vary", "Accept-Encoding");
        expect_status(ask(guest, (struct request){"GET", paths[i], .headers = {known}}), 200);
    }
}

TEST(long_json_is_compressed_for_those_who_accept_it)
{
    struct daemon *daemon = serve();
    struct client *guest = daemon->guest;
    ck_assert_ptr_null(header(get_as(guest, "/markers", "gzip"), "Content-Encoding"));
    const char *marker = text("{'x':0,'y':0,'name':'%0200d'}", 0);
    for (int i = 0; i < 8; i++)
        expect_json(put(daemon->admin, text("/markers/%d", i), json(marker)), "{}");
    static const char *const accepting[] = {"gzip", "deflate, GZIP;q=0.5", "gzip, br;q=0"};
    static const char *const refusing[] = {"identity", "gzip;q=0", "br, gzip ; Q=0.000"};
    for (size_t i = 0; i < COUNT(accepting); i++)
        expect_gzip_of(get_as(guest, "/markers", accepting[i]),
                       get_as(guest, "/markers", refusing[i]));
}

TEST(a_stream_goes_on_from_a_reading)
{
    struct daemon *daemon = serve();
    expect_json(put(daemon->admin, "/markers/before", json("{'x':0,'y':0}")), "{}");
    ck_assert_ptr_null(header(get(daemon->guest, "/markers"), "X-Event-ID"));
    struct reply reading = get(daemon->guest, "/markers?event_id=1");
    expect_json(reading, "{'markers':[{'id':'before'}]}");
    expect_json(put(daemon->admin, "/markers/after", json("{'x':0,'y':0}")), "{}");
    int64_t id = strtoll(header(reading, "X-Event-ID"), NULL, 10);
    await_event(listen_from(daemon->guest, id), "marker", "{'id':'after'}");
}

TEST(a_page_preloads_only_what_its_visitor_will_ask_for)
{
    struct client *guest =
        serve_config("{'maps':[{'id':'open'},{'id':'closed','public_layers':[]}]}")->guest;
    expect_contains(header(get(guest, "/maps/open/"), "Link"), "<info?event_id=1>; rel=preload");
    ck_assert_ptr_null(header(get(guest, "/maps/open/?token=a"), "Link"));
    ck_assert_ptr_null(header(get(guest, "/maps/closed/minimap"), "Link"));
}
