/* Users' text stays text, wherever it turns up. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"

#define FORGERY "a\\r\\n\\r\\nevent: reset\\ndata: {}\\n\\n<b>\\\"\\\\\\u2028\\u001b"
#define FORGERY_IN_URL "a%0D%0AForged:%201%0D%0A%0D%0A%3Cb%3E%22%FF"

TEST(text_comes_back_as_it_was_in_json_and_events)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    const char *marker =
        "{'x':1,'y':2,'name':'<b>\\\"\\\\\\u2028','data':{'" FORGERY "':'" FORGERY "'}}";
    expect_json(put(daemon->admin, "/markers/%22%3Cb%3E%5C", json(marker)), marker);
    expect_event(stream, "marker", marker);
    expect_json(get(daemon->guest, "/markers?from=0,0"), text("{'markers':[%s]}", marker));
    expect_status(del(daemon->admin, "/markers/%22%3Cb%3E%5C"), 204);
    expect_event(stream, "marker-removed", "{'id':'\\\"<b>\\\\'}");
}

TEST(text_in_a_url_forges_no_header_and_breaks_no_json)
{
    static const char *const starts[] = {"/maps/",
                                         "/viewer/",
                                         "/icons/",
                                         "/markers/",
                                         "/tiles/0/0/",
                                         "/overview?fog=",
                                         "/view?y=0&x=",
                                         "/overview?area=",
                                         "/events?layers=",
                                         "/markers?cursor=",
                                         "/markers?q=",
                                         "/markers?from=",
                                         "/chunks/0/0?layer="};
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(starts); i++) {
        struct reply reply = get(daemon->admin, text("%s%s", starts[i], FORGERY_IN_URL));
        expect_problem(reply, reply.status == 404 ? 404 : 400, "");
        expect_header(reply, "X-Content-Type-Options", "nosniff");
        ck_assert_ptr_null(header(reply, "Forged"));
    }
    expect_header(get(daemon->guest, "/maps/main?a=" FORGERY_IN_URL), "Location",
                  "./main/?a=a%0D%0AForged:%201%0D%0A%0D%0A<b>\"%FF");
}

TEST(a_content_key_is_encoded_in_its_header)
{
    struct daemon *daemon = serve();
    expect_problem(put(daemon->admin, "/content-key", json("{'key':'a\\r\\nForged: 1'}")), 400, "");
    switch_world(daemon, "Zo\u00eb 100%");
    expect_header(get(daemon->guest, "/tiles/0/0/0"), "X-Content-Key", "Zo%C3%AB 100%25");
}

/* libmicrohttpd would decode the path as a whole, and look up parameters in any letter case. */
TEST(escapes_in_a_path_are_no_separators)
{
    struct daemon *daemon = serve();
    expect_json(put(daemon->admin, "/markers/a%2Fb%3F", json("{'x':1,'y':2}")), "{'id':'a/b?'}");
    expect_problem(get(daemon->guest, "/tiles%2F0%2F0%2F0"), 404, "route");
    const char *with_nul[] = {"/info%00.png", "/tiles/0/0/0?layers=world%00secret"};
    for (size_t i = 0; i < COUNT(with_nul); i++) {
        struct reply reply = expect_status(get(daemon->guest, with_nul[i]), 400);
        if (http_library_is_0_9())
            expect_problem(reply, 400, "NUL");
    }
    expect_problem(get(daemon->guest, "/icons/..%2Fstore.db"), 404, "");
    expect_problem(del(daemon->admin, "/chunks?AREA=all"), 400, "AREA");
    expect_problem(del(daemon->admin, "/chunks?area=all&area=0,0,1,1"), 400, "twice");
}

TEST(text_forges_no_line_of_the_log_and_steers_no_terminal)
{
    write_file("save/Player/7/r.\nerror: forged\x1b[2J\xc2\x9b.7rm", bytes_of(""));
    struct daemon *daemon = serve("save", "--log-level", "debug");
    get(daemon->guest, "/" FORGERY_IN_URL "?token=secret-of-a-guest");
    stop(daemon);
    expect_contains(daemon_log(daemon), "r.\\x0aerror: forged\\x1b[2J\\xc2\\x9b.7rm");
    ck_assert_ptr_null(strstr(daemon_log(daemon), "\nerror: forged"));
    ck_assert_ptr_null(strstr(daemon_log(daemon), "secret-of-a-guest"));
}

TEST(nothing_that_a_client_wrote_becomes_a_metric_label_or_a_line_of_the_access_log)
{
    struct daemon *daemon = serve("--access-log");
    get(daemon->guest, "/" FORGERY_IN_URL);
    get(daemon->guest, "/tiles/0/0/" FORGERY_IN_URL);
    get(daemon->guest, "/tiles/0/0/0?layers=" FORGERY_IN_URL);
    ask(daemon->guest, (struct request){.method = "Forged\"", .path = "/info"});
    const char *metrics = get(daemon->admin, "/metrics").body.data;
    expect_contains(metrics, "route=\"other\",code=\"405\"} 1\n");
    ck_assert_ptr_null(strstr(metrics, "Forged"));
    stop(daemon);
    expect_contains(daemon_log(daemon), "GET /tiles/0/0/{y} 400");
    ck_assert_ptr_null(strstr(daemon_log(daemon), "Forged"));
}

TEST(pages_run_only_their_own_scripts_and_send_no_referrer)
{
    static const char *const pages[] = {"/?token=a", "/maps/main/", "/viewer/index.html"};
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','name':'<script>forged'}]}");
    for (size_t i = 0; i < COUNT(pages); i++) {
        struct reply page = expect_status(get(daemon->guest, pages[i]), 200);
        const char *policy = header(page, "Content-Security-Policy");
        expect_contains(policy, "default-src 'self'");
        expect_contains(policy, "base-uri 'none'");
        ck_assert_ptr_null(strstr(policy, "unsafe"));
        expect_header(page, "X-Content-Type-Options", "nosniff");
        expect_header(page, "Referrer-Policy", "no-referrer");
        ck_assert_ptr_null(strstr(page.body.data, "<script>forged"));
    }
    expect_header(stream_open(daemon->guest, "/events", NULL)->reply, "X-Accel-Buffering", "no");
}
