/* --access-log and --log-level. A line is written before its reply is sent. */
#include "tests/support/api.h"
#include "tests/support/config.h"

TEST(each_request_gets_a_line_with_its_client_route_and_status)
{
    struct daemon *daemon = serve("--access-log");
    get(daemon->guest, "/tiles/2/-3/4.png?fog=soft");
    get(daemon->guest, "/maps/main/chunks/5/6");
    put(daemon->admin, "/markers/1234", json("{'x':1,'y':1}"));
    get(daemon->guest, "/nothing");
    const char *log = daemon_log(daemon);
    expect_contains(log, "\naccess: 127.0.0.1 GET /tiles/2/-3/4 200 ");
    expect_contains(log, "\naccess: 127.0.0.1 GET /maps/main/chunks/5/6 404 ");
    expect_contains(log, "\naccess: 127.0.0.1 PUT /markers/{id} 201 ");
    expect_contains(log, "\naccess: 127.0.0.1 - - 404 ");
}

static size_t count_lines(const struct daemon *daemon)
{
    size_t count = 0;
    for (const char *at = daemon_log(daemon); (at = strstr(at, "\naccess: ")); at++)
        count++;
    return count;
}

TEST_ROWS(no_token_is_logged_however_it_is_sent, 2)
{
    static const char *const paths[] = {
        "/info?token=%s",  "/info?%%74oken=%s", "/info?%s",      "/tiles/0/0/0?layers=%s",
        "/tiles/0/0/%s",   "/info&token=%s",    "/%s",           "/maps/%s/info",
        "/markers/%s",     "/markers?q=%s",     "/icons/%s.png", "/chunks/0/0?layer=%s",
        "/maps/main?t=%s", "/tokens/%s",        "/viewer/%s",    "/info?token=%s%%00"};
    static const char *const headers[] = {"Authorization: Bearer %s", "Authorization: %s",
                                          "X-SDTD-API-SECRET: %s", "Referer: /?token=%s",
                                          "User-Agent: %s"};
    struct daemon *daemon = serve("--access-log", "--log-level", "debug");
    struct client *owner = row ? daemon->admin : grant(daemon, "'role':'read','layers':['*']");
    const char *token = owner->token;
    size_t before = count_lines(daemon);
    for (size_t i = 0; i < COUNT(paths); i++) {
        get(daemon->guest, text(paths[i], token));
        get(owner, text(paths[i], token));
    }
    for (size_t i = 0; i < COUNT(headers); i++)
        ask(daemon->guest,
            (struct request){"GET", "/map/0/0/0.png", .headers = {text(headers[i], token)}});
    ask(daemon->guest, (struct request){.method = token, .path = "/info"});
    ck_assert_uint_eq(count_lines(daemon) - before, 2 * COUNT(paths) + COUNT(headers) + 1);
    expect(!strstr(daemon_log(daemon), token), "a token is in the log: %s", daemon_log(daemon));
}

TEST(it_is_off_until_the_config_asks_for_it)
{
    struct daemon *daemon = serve_config("{}");
    get(daemon->guest, "/health");
    ck_assert_uint_eq(count_lines(daemon), 0);
    reload_config(daemon, "{'access_log':true}");
    get(daemon->guest, "/health");
    ck_assert_uint_eq(count_lines(daemon), 1);
}

TEST(a_higher_level_hides_notes_but_not_the_access_log)
{
    struct daemon *daemon = serve();
    expect_contains(daemon_log(daemon), "public layers");
    stop(daemon);
    daemon = serve("--log-level", "warning", "--access-log");
    expect(!strstr(daemon_log(daemon), "public layers"), "the log is: %s", daemon_log(daemon));
    expect_contains(daemon_log(daemon), "GET /ready 200");
    expect_contains(run_chunkmap(2, "serve", "--log-level", "loud").log, "error, warning, info");
}
