#include "core/base/file.h"
#include "tests/support/api.h"

#include <sys/stat.h>

static struct daemon *serve_a_secret(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    write_chunks(daemon, "secret", CHUNKS(plain(0, 0, BLUE), plain(50, 50, BLUE)));
    expect_status(put(daemon->admin, "/markers/loot?layer=secret", json("{'x':1,'y':2}")), 201);
    return daemon;
}

TEST(no_write_passes_without_the_admin_token)
{
    struct daemon *daemon = serve_a_secret();
    expect_status(put(daemon->admin, "/markers/home", json("{'x':1,'y':2}")), 201);
    switch_world(daemon, "spare");
    switch_world(daemon, "initial");
    struct request writes[] = {
        {"PUT", "/chunks/0/0", .body = rgb555_body(plain(0, 0, GREEN))},
        {"POST", "/chunks", .body = records(CHUNKS(plain(0, 0, GREEN)), rgb555_body)},
        {"DELETE", "/chunks?area=all", .body = NO_BYTES},
        {"DELETE", "/maps/main/chunks?area=all", .body = NO_BYTES},
        {"POST", "/invalidate", .body = bytes_of("")},
        {"PUT", "/content-key", .body = json("{'key':'next'}")},
        {"DELETE", "/content-keys/spare", .body = NO_BYTES},
        {"PUT", "/markers/new", .body = json("{'x':1,'y':2}")},
        {"DELETE", "/markers/home", .body = NO_BYTES},
    };
    const char *tokens[] = {NULL, "wrong", ADMIN_TOKEN "s", "admin-token"};
    for (size_t t = 0; t < COUNT(tokens); t++)
        for (size_t w = 0; w < COUNT(writes); w++) {
            struct reply reply = ask(client_new(daemon->origin, tokens[t]), writes[w]);
            expect_contains(header(expect_problem(reply, 401, "token"), "WWW-Authenticate"),
                            "Bearer");
        }

    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'id':'home'}]}");
    expect_json(get(daemon->admin, "/content-keys"),
                "{'current':'initial','content_keys':[{},{}]}");
}

static const char *const layer_reads[] = {
    "/tiles/0/0/0?layers=", "/tiles/0/0/0?layers=world,", "/overview?layers=",
    "/chunks/0/0?layer=",   "/markers?layers=",           "/markers/loot?layer=",
};

TEST(another_layer_is_refused_alike_whether_it_exists_or_not)
{
    struct daemon *daemon = serve_a_secret();
    for (size_t i = 0; i < COUNT(layer_reads); i++) {
        const char *real = text("%ssecret", layer_reads[i]);
        expect_status(get(daemon->admin, real), 200);
        struct bytes refusal = expect_problem(get(daemon->guest, real), 401, "token").body;
        struct reply other = get(daemon->guest, text("%sabsent", layer_reads[i]));
        ck_assert_uint_eq(expect_problem(other, 401, "token").body.size, refusal.size);
    }
}

TEST(a_guest_learns_nothing_of_other_layers)
{
    struct daemon *daemon = serve_a_secret();
    ck_assert_ptr_null(strstr(get(daemon->guest, "/info").body.data, "secret"));
    expect_json(get(daemon->guest, "/info"),
                "{'layers':[{'name':'world','chunks':1,'bounds':[0,0,16,16]}]}");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[]}");
    expect_header(get(daemon->guest, "/overview"), "X-Map-Bounds", "-2,-2,18,18");
    ck_assert_ptr_nonnull(layer_info(daemon->admin, "secret"));
}

TEST(the_admin_token_does_not_work_in_a_url)
{
    struct daemon *daemon = serve_a_secret();
    expect_problem(get(daemon->guest, "/tiles/0/0/0?layers=secret&token=" ADMIN_TOKEN), 401,
                   "token");
    ck_assert_ptr_null(strstr(daemon_log(daemon), ADMIN_TOKEN));
}

TEST(a_wrong_token_is_refused_even_where_none_is_needed)
{
    expect_problem(get(client_new(serve()->origin, "wrong"), "/tiles/0/0/0"), 401, "token");
}

TEST(every_reply_to_a_token_is_private)
{
    static const char *const paths[] = {"/tiles/0/0/0", "/overview",   "/info",
                                        "/chunks/0/0",  "/chunks/9/9", "/markers",
                                        "/health",      "/nowhere",    "/"};
    struct daemon *daemon = serve_a_secret();
    for (size_t i = 0; i < COUNT(paths); i++)
        expect_contains(header(get(daemon->admin, paths[i]), "Cache-Control"), "private");
    expect_header(get(daemon->guest, "/tiles/0/0/0"), "Cache-Control", "no-cache");
}

TEST(a_private_daemon_shows_a_guest_no_layer)
{
    stop(serve_a_secret());
    struct daemon *daemon = serve("--private");
    for (size_t i = 0; i < COUNT(layer_reads); i++)
        expect_problem(get(daemon->guest, text("%sworld", layer_reads[i])), 401, "token");
    expect_problem(get(daemon->guest, "/tiles/0/0/0"), 401, "token");
    ck_assert_ptr_null(strstr(get(daemon->guest, "/info").body.data, "\"chunks\""));
    expect_status(get(daemon->guest, "/health"), 200);
    expect_chunk(daemon->admin, "world", plain(0, 0, RED));
}

static int status_of_write(struct daemon *daemon, const char *token)
{
    return del(client_new(daemon->origin, token), "/chunks?area=all").status;
}

TEST(a_token_is_generated_once_for_its_owners_eyes)
{
    unsetenv("CHUNKMAP_TOKEN");
    struct daemon *daemon = launch("--db", STORE);
    struct stat status;
    ck_assert_int_eq(stat(STORE ".token", &status), 0);
    ck_assert_int_eq(status.st_mode & 0777, 0600);
    char *token = read_file(STORE ".token").data;
    token[strcspn(token, "\n")] = '\0';
    ck_assert_uint_ge(strlen(token), 22);
    ck_assert_int_eq(status_of_write(daemon, token), 200);
    expect_contains(daemon_log(daemon), STORE ".token");
    ck_assert_ptr_null(strstr(daemon_log(daemon), token));
    stop(daemon);

    ck_assert_int_eq(status_of_write(launch("--db", STORE), token), 200);
    ck_assert_int_eq(status_of_write(launch("--db", "other.db"), token), 401);
}

TEST(a_token_file_may_be_written_by_hand)
{
    unsetenv("CHUNKMAP_TOKEN");
    write_file(STORE ".token", bytes_of("typed-in-a-windows-editor\r\n"));
    ck_assert_int_eq(status_of_write(launch("--db", STORE), "typed-in-a-windows-editor"), 200);
}

TEST(a_token_from_the_environment_is_not_written_down)
{
    ck_assert_int_eq(status_of_write(serve(), ADMIN_TOKEN), 200);
    ck_assert(!file_exists(STORE ".token"));
}

TEST(a_token_sent_without_its_scheme_is_told_so)
{
    struct request request = {"GET", "/info", .headers = {"Authorization: " ADMIN_TOKEN}};
    expect_problem(ask(serve()->guest, request), 401, "Bearer");
}
