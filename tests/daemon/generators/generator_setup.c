/* How an operator names a generator, and what is told of its URL. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/games/generator.h"
#include "tests/support/games/png_files.h"

#define SECRET "s3cret"
#define ORIGIN ((struct tile_id){0})

static const char *with_secrets(const struct mock *mock)
{
    return text("http://ann:" SECRET "@%s?key=" SECRET, mock->template + strlen("http://"));
}

static void expect_discretion(const char *told)
{
    expect(!strstr(told, SECRET), "the secret is in: %s", told);
}

static const struct {
    const char *template, *cause;
} mistakes[] = {
    {"ftp://ann:" SECRET "@127.0.0.1/{level}/{x}/{y}", "http:// or https://"},
    {"file:///" SECRET "/{level}/{x}/{y}", "http:// or https://"},
    {"http://127.0.0.1/{z}/{x}/{y}?" SECRET, "in place of {z}"},
    {"http://127.0.0.1/{level}/{x}/{y}?{" SECRET "}", "starts none of"},
    {"http://127.0.0.1/{level}/{x}/{y?" SECRET, "starts none of"},
    {"http://127.0.0.1/{x}/{y}?" SECRET, "must name a tile"},
    {"http://{key}/{level}/{x}/{y}?" SECRET, "path or query"},
    {"http://ann:" SECRET "/x@127.0.0.1/{level}/{x}/{y}", "malformed"},
    {"http://127.0.0.1/{level}/{x}/{y}#" SECRET, "never sent"},
    {"http:///" SECRET "/{level}/{x}/{y}", "no host"},
};

TEST_ROWS(a_mistake_in_the_url_is_named_without_quoting_it, COUNT(mistakes))
{
    struct outcome outcome = run_chunkmap(1, "serve", mistakes[row].template, "--db", STORE);
    expect_contains(outcome.log, mistakes[row].cause);
    expect_discretion(outcome.log);
}

TEST(credentials_reach_the_generator_and_nobody_else)
{
    struct mock *mock = mock_new(), *proxy = mock_new();
    setenv("http_proxy", proxy->origin, true);
    setenv("no_proxy", "", true);
    setenv("NO_PROXY", "", true);
    setenv("CHUNKMAP_TOKEN", ADMIN_TOKEN, true);
    setenv("XDG_STATE_HOME", text("%s/state", (char *)at_end(free, get_current_dir_name())), true);
    struct daemon *daemon = launch(with_secrets(mock), "--log-level", "debug", "--access-log");
    unsetenv("http_proxy");
    int socket = send_get(dial(daemon), "/tiles/0/0/0");
    struct asked asked = mock_next(mock);
    expect_contains(asked.head, "Authorization: Basic YW5uOnMzY3JldA==");
    ck_assert_str_eq(asked.target, "/0/0/0?key=" SECRET);
    answer_with(asked, 401, "", bytes_of(SECRET));
    expect_discretion(read_reply(socket).body.data);
    static const char *const paths[] = {"/info", "/maps", "/metrics", "/tilejson.json"};
    for (size_t i = 0; i < COUNT(paths); i++)
        expect_discretion(read_reply(send_head(dial(daemon), "GET", paths[i], AS_ADMIN)).body.data);
    expect_json(
        read_reply(send_head(dial(daemon), "GET", "/info", AS_ADMIN)),
        text("{'sources':[{'path':'%s','kind':'generator','state':'waiting'}]}", mock->origin));
    ck_assert_ptr_null(strstr(get(daemon->guest, "/info").body.data, "127.0.0.1"));
    stop(daemon);
    expect_contains(daemon_log(daemon), "check the credentials");
    expect_discretion(daemon_log(daemon));
    run_shell("if grep -r " SECRET " state || find state | grep " SECRET "; then exit 1; fi");
    mock_expect_rest(proxy);
}

TEST_ROWS(check_asks_for_one_tile, 2)
{
    struct mock *mock = mock_new();
    struct process process = process_start(
        ARGUMENTS("check", with_secrets(mock), "--bounds", "1000,0,2000,10", "--db", STORE));
    struct asked asked = mock_expect(mock, 0, 5, 0);
    if (row)
        answer_with(asked, 200, "", bytes_of("GIF89a"));
    else
        answer(mock, asked);
    struct outcome outcome = process_wait(&process);
    ck_assert_int_eq(outcome.status, row);
    expect_contains(row ? outcome.log : outcome.output, row ? "not a PNG" : "0/5/0 is sound");
    expect_discretion(text("%s%s", outcome.output, outcome.log));
}

TEST(it_shares_neither_its_layer_nor_the_options_of_other_kinds)
{
    const char *template = mock_new()->template;
    expect_contains(run_chunkmap(1, "check", template, template).log, "two generators");
    expect_contains(run_chunkmap(1, "check", template, "--colors", "x").log, "is a generator");
    expect_contains(run_chunkmap(1, "import", template, "--db", STORE).log, "nothing to import");
    write_picture("plan.png", (struct area){0, 0, 16, 16}, 1);
    expect_contains(run_chunkmap(1, "check", "plan.png", template, "--layer", "world").log,
                    "two sources would fill");
}

static const char *config_with(const char *source)
{
    return text("{'maps':[{'id':'main','public_layers':['*'],'sources':[%s]}]}", source);
}

TEST(a_reload_adds_keeps_replaces_and_removes_it)
{
    struct mock *first = mock_new(), *second = mock_new();
    struct daemon *daemon = serve_config(config_with(""));
    const char *path = "/tiles/0/0/0?layers=land";
    expect_status(get(daemon->guest, path), 200);
    const char *source =
        text("{'path':' %s\\n','layer':'land','title':'Cellar','floor':[-9,0]}", first->template);
    for (int i = 0; i < 2; i++) {
        reload_config(daemon, config_with(source));
        expect_land(mock_serve(first, daemon, "GET", path), 0, ORIGIN);
    }
    ck_assert_int_eq(first->requests, 1);
    expect(json_matches(layer_info(daemon->guest, "land"), "{'title':'Cellar','floor':[-9,0]}"),
           "the layer lacks its title or floor");

    int waiting = send_get(dial(daemon), "/tiles/0/1/0?layers=land");
    mock_next(first);
    second->edition = 1;
    reload_config(daemon, config_with(text("{'path':'%s','layer':'land','bounds':[-1,-1,257,257]}",
                                           second->template)));
    expect_busy(read_reply(waiting), "no longer asked");
    expect_land(mock_serve(second, daemon, "GET", path), 1, ORIGIN);

    expect_contains(reload_config(daemon, config_with("'http://127.0.0.1/'")),
                    "maps[0].sources[0]");
    expect_land(get(daemon->guest, path), 1, ORIGIN);
    reload_config(daemon, config_with(""));
    ck_assert_int_eq(count_visible(get_tile(daemon->guest, ORIGIN, "layers=land")), 0);
    ck_assert_ptr_null(layer_info(daemon->admin, "land"));
}
