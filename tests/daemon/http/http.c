/* What all routes share, and the routes that only state facts. */
#include "tests/support/api.h"
#include "tests/support/config.h"

static const char *const reads[] = {"/tiles/0/0/0", "/overview",  "/info",   "/chunks/0/0",
                                    "/markers",     "/markers/a", "/health", "/ready"};

static struct daemon *serve_something(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(-2, 3, RED)));
    expect_status(put(daemon->admin, "/markers/a", json("{'x':1,'y':2}")), 201);
    return daemon;
}

TEST(info_describes_the_map)
{
    static const char facts[] = "{'id':'main','content_key':'initial','scale':1,"
                                "'tile':{'pixels':256,'border':1,'max_level':17},"
                                "'layers':[{'name':'world','chunks':2,'bounds':[-32,0,16,64]}]}";
    struct daemon *daemon = serve_something();
    struct reply info = expect_json(get(daemon->guest, "/info"), facts);
    ck_assert(json_is_string(json_object_get(json_of(info), "name")));
    expect_json(get(daemon->guest, "/maps/main/info"), facts);
}

TEST(the_viewer_is_built_in)
{
    struct reply page = expect_status(get(serve()->guest, "/"), 200);
    expect_contains(header(page, "Content-Type"), "text/html");
    expect_contains(page.body.data, "<script");
}

TEST(head_gives_the_headers_of_get_and_no_body)
{
    struct daemon *daemon = serve_something();
    for (size_t i = 0; i < COUNT(reads); i++) {
        struct reply head =
            ask(daemon->guest, (struct request){.method = "HEAD", .path = reads[i]});
        /* On the same connection, so a stray body would spoil it. */
        struct reply whole = expect_status(get(daemon->guest, reads[i]), 200);
        expect_status(head, 200);
        expect_header(head, "Content-Length", text("%zu", whole.body.size));
        ck_assert_pstr_eq(header(head, "Content-Type"), header(whole, "Content-Type"));
        ck_assert_pstr_eq(header(head, "ETag"), header(whole, "ETag"));
    }
}

static struct reply get_from_elsewhere(struct client *client, const char *path)
{
    return ask(client, (struct request){"GET", path, .headers = {"Origin: https://example.org"}});
}

TEST(a_page_of_another_origin_may_read)
{
    static const char *const exposed[] = {"ETag", "X-Content-Key", "X-Map-Level", "X-Map-Bounds",
                                          "X-Tile-Stale"};
    struct daemon *daemon = serve_something();
    for (size_t i = 0; i < COUNT(reads); i++)
        expect_header(get_from_elsewhere(daemon->guest, reads[i]), "Access-Control-Allow-Origin",
                      "*");
    expect_header(get_from_elsewhere(daemon->guest, "/tiles/99/0/0"), "Access-Control-Allow-Origin",
                  "*");
    struct reply overview = get_from_elsewhere(daemon->guest, "/overview");
    for (size_t i = 0; i < COUNT(exposed); i++)
        expect_contains(header(overview, "Access-Control-Expose-Headers"), exposed[i]);
}

TEST(a_preflight_allows_a_token)
{
    struct request preflight = {"OPTIONS", "/tiles/0/0/0?layers=player.7",
                                .headers = {"Origin: https://example.org",
                                            "Access-Control-Request-Method: GET",
                                            "Access-Control-Request-Headers: authorization"}};
    struct reply reply = expect_status(ask(serve("--private")->guest, preflight), 204);
    expect_header(reply, "Access-Control-Allow-Origin", "*");
    expect_contains(header(reply, "Access-Control-Allow-Headers"), "Authorization");
}

static struct reply ask_from(struct client *client, const char *method, const char *origin)
{
    return ask(client,
               (struct request){method,
                                "/markers/a",
                                text_equal(method, "PUT") ? json("{'x':1,'y':1}") : NO_BYTES,
                                {text("Origin: %s", origin)}});
}

TEST(only_the_origins_of_the_config_are_let_write)
{
    static const char *const named[] = {"https://game.example", "http://[::1]:8080"};
    static const char *const others[] = {"http://game.example", "https://game.example.org",
                                         "http://[::1]", "null"};
    struct daemon *daemon =
        serve_config("{'write_origins':['https://Game.example:443/','http://[::1]:8080']}");
    for (size_t i = 0; i < COUNT(named); i++) {
        struct reply preflight = ask_from(daemon->guest, "OPTIONS", named[i]);
        expect_contains(header(preflight, "Access-Control-Allow-Methods"), "PUT");
        expect_header(preflight, "Vary", "Origin");
        expect_header(ask_from(daemon->admin, "PUT", named[i]), "Access-Control-Allow-Origin",
                      named[i]);
        expect_header(expect_status(ask_from(daemon->guest, "PUT", named[i]), 401),
                      "Access-Control-Allow-Origin", named[i]);
        expect_header(ask_from(daemon->guest, "GET", named[i]), "Access-Control-Allow-Origin", "*");
    }
    for (size_t i = 0; i < COUNT(others); i++) {
        expect_header(ask_from(daemon->guest, "OPTIONS", others[i]), "Access-Control-Allow-Methods",
                      "GET, HEAD");
        ck_assert_ptr_null(
            header(ask_from(daemon->admin, "PUT", others[i]), "Access-Control-Allow-Origin"));
    }
    expect_contains(reload_config(daemon, "{'write_origins':['https://game.example/panel']}"),
                    "without a path");
    expect_contains(reload_config(daemon, "{'write_origins':['game.example']}"),
                    "must be an origin");
    reload_config(daemon, "{}");
    expect_header(ask_from(daemon->guest, "OPTIONS", named[0]), "Access-Control-Allow-Methods",
                  "GET, HEAD");
}

TEST(a_wrong_method_is_told_the_right_ones)
{
    static const struct {
        const char *method, *path, *allowed;
    } cases[] = {
        {"PUT", "/tiles/0/0/0", "GET"},   {"DELETE", "/info", "HEAD"},
        {"POST", "/chunks/0/0", "PUT"},   {"GET", "/chunks", "DELETE"},
        {"GET", "/invalidate", "POST"},   {"POST", "/content-key", "PUT"},
        {"POST", "/markers/a", "DELETE"}, {"BREW", "/health", "GET"},
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct request request = {.method = cases[i].method, .path = cases[i].path};
        struct reply reply = expect_problem(ask(daemon->admin, request), 405, cases[i].allowed);
        expect_contains(header(reply, "Allow"), cases[i].allowed);
        ck_assert_ptr_null(strstr(header(reply, "Allow"), cases[i].method));
    }
}

TEST(an_unknown_path_is_a_problem_too)
{
    static const char *const paths[] = {"/nowhere", "/tiles/0/0", "/tiles/0/0/0/0", "/%FF%FE",
                                        "/viewer/../store.db"};
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(paths); i++)
        expect_problem(get(daemon->guest, paths[i]), 404, "");
}

TEST(a_connection_stays_open)
{
    struct daemon *daemon = serve_something();
    for (size_t i = 0; i < COUNT(reads); i++)
        ck_assert_pstr_ne(header(get(daemon->guest, reads[i]), "Connection"), "close");
}
