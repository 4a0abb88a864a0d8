#include "core/base/file.h"
#include "tests/support/api.h"
#include "tests/support/events.h"

#include <sys/stat.h>

#define READER "'role':'read','layers':['player.7','team.*']"
#define WRITER "'role':'write','layers':['player.7']"

static const char *member(json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);
    expect(value, "there is no \"%s\"", name);
    return json_is_integer(value) ? text("%lld", json_integer_value(value))
                                  : json_string_value(value);
}

static json_t *issue(struct daemon *daemon, const char *fields)
{
    return json_of(expect_status(post(daemon->admin, "/tokens", json(text("{%s}", fields))), 201));
}

static const char *token_in(const char *link)
{
    expect_contains(link, "token=");
    const char *start = strstr(link, "token=") + strlen("token=");
    return text("%.*s", (int)strcspn(start, "&#\r\n"), start);
}

static int read_status(struct client *client, const char *layer)
{
    return get(client, text("/tiles/0/0/0?layers=%s", layer)).status;
}

static int write_status(struct client *client, const char *layers)
{
    return put(client, text("/chunks/0/0?layers=%s", layers), rgb555_body(plain(0, 0, RED))).status;
}

TEST(a_read_token_reads_its_layers_and_the_public_ones)
{
    struct client *reader = grant(serve(), READER);
    static const char *const allowed[] = {"world", "player.7", "team.red", "team.a,player.7"};
    static const char *const refused[] = {"player.70", "player.", "team", "teams", "team.a,b"};
    for (size_t i = 0; i < COUNT(allowed); i++)
        expect(read_status(reader, allowed[i]) == 200, "%s is refused", allowed[i]);
    for (size_t i = 0; i < COUNT(refused); i++)
        expect(read_status(reader, refused[i]) == 403, "%s is not refused", refused[i]);
    ck_assert_int_eq(write_status(reader, "player.7"), 403);
}

TEST(a_write_token_writes_its_own_layers_and_no_public_one)
{
    struct daemon *daemon = serve();
    struct client *writer = grant(daemon, WRITER);
    ck_assert_int_eq(write_status(writer, "player.7,world"), 403);
    expect_status(post(writer, "/markers",
                       json("[{'x':0,'y':0,'layer':'player.7'},{'x':0,'y':0,'layer':'world'}]")),
                  403);
    expect_json(get(daemon->admin, "/markers"), "{'markers':[]}");
    expect_only(daemon->admin, "player.7", NO_CHUNKS);

    ck_assert_int_eq(write_status(writer, "player.7"), 200);
    expect_only(writer, "player.7", CHUNKS(plain(0, 0, RED)));
    expect_status(put(writer, "/markers/bed?layer=player.7", json("{'x':0,'y':0}")), 201);
    expect_status(post(writer, "/invalidate?layers=player.7", bytes_of("")), 200);
    expect_problem(post(writer, "/tokens", json("{" READER "}")), 403, "admin");
}

TEST(a_share_link_opens_the_viewer_and_only_read_tokens_have_one)
{
    struct daemon *daemon = serve();
    json_t *reader = issue(daemon, "'role':'read','layers':['player.7']");
    const char *link = member(reader, "link"), *token = member(reader, "token");
    ck_assert_str_eq(link, text("maps/main/?token=%s&layers=player.7", token));
    expect_contains(
        header(expect_status(get(daemon->guest, text("/%s", link)), 200), "Content-Type"),
        "text/html");
    struct reply tile = get(daemon->guest, text("/tiles/0/0/0?layers=player.7&token=%s", token));
    expect_contains(header(expect_status(tile, 200), "Cache-Control"), "private");
    listen_to(daemon->guest, text("layers=player.7&token=%s", token));

    json_t *writer = issue(daemon, WRITER);
    ck_assert(json_matches(writer, "{'link':null}"));
    expect_problem(get(daemon->guest, text("/info?token=%s", member(writer, "token"))), 401,
                   "token");
}

static void expect_nowhere_in(const char *path, const char *secret)
{
    struct bytes content = file_exists(path) ? read_file(path) : bytes_of("");
    expect(!memmem(content.data, content.size, secret, strlen(secret)), "%s holds a token", path);
}

TEST(a_token_outlives_a_restart_but_is_never_listed_stored_or_logged)
{
    struct daemon *daemon = serve("--log-level", "debug");
    json_t *issued = issue(daemon, READER ",'name':'Zoë','map':'main'");
    const char *secret = member(issued, "token");
    ck_assert_uint_ge(strlen(secret), 22);
    ck_assert_str_ne(secret, grant(daemon, READER)->token);
    struct reply list = expect_json(get(daemon->admin, "/tokens"), "{'tokens':[{},{}]}");
    ck_assert_ptr_null(strstr(list.body.data, secret));

    static const char *const uses[] = {"/info?token=", "/nowhere?token=", "/tiles/a/b/c?token=",
                                       "/markers?layers=other&token=", "/info?token=x"};
    for (size_t i = 0; i < COUNT(uses); i++)
        get(daemon->guest, text("%s%s", uses[i], secret));
    hang_up(listen_to(daemon->guest, text("token=%s", secret)));
    expect_nowhere_in(STORE "-wal", secret);
    stop(daemon);
    expect_nowhere_in(STORE, secret);
    expect_nowhere_in(daemon->process.log_path, secret);
    expect_nowhere_in(daemon->process.log_path, ADMIN_TOKEN);

    ck_assert_int_eq(read_status(client_new(serve()->origin, secret), "team.1"), 200);
}

TEST(the_list_says_what_each_token_may_do)
{
    struct daemon *daemon = serve();
    const char *id = member(issue(daemon, READER ",'name':'Zoë','map':'main'"), "id");
    struct reply list =
        expect_json(get(daemon->admin, "/tokens"),
                    "{'tokens':[{" READER ",'name':'Zoë','map':'main','expires':null}]}");
    json_t *entry = json_array_get(json_object_get(json_of(list), "tokens"), 0);
    ck_assert_str_eq(member(entry, "id"), id);
    ck_assert_ptr_nonnull(json_object_get(entry, "created"));
}

TEST(revoking_ends_a_token_and_its_streams_for_good)
{
    struct daemon *daemon = serve();
    json_t *issued = issue(daemon, READER);
    struct client *reader = client_new(daemon->origin, member(issued, "token"));
    struct stream *stream = listen_to(reader, ""), *other = listen_to(grant(daemon, READER), "");
    ck_assert_int_eq(read_status(reader, "player.7"), 200);

    const char *path = text("/tokens/%s", member(issued, "id"));
    expect_status(del(daemon->admin, path), 204);
    write_chunks(daemon, "player.7", CHUNKS(plain(0, 0, RED)));
    ck_assert_int_eq(read_status(reader, "player.7"), 401);
    ck_assert_ptr_null(next_event(stream).type);
    expect_event(other, "tiles", "{'layer':'player.7'}");
    expect_problem(del(daemon->admin, path), 404, "token");
    stop(daemon);
    ck_assert_int_eq(read_status(client_new(serve()->origin, reader->token), "player.7"), 401);
}

TEST(expiry_ends_a_token_and_its_streams)
{
    struct daemon *daemon = serve();
    struct client *lasting = grant(daemon, READER ",'expires_in':3600");
    struct client *brief = grant(daemon, READER ",'expires_in':0.3");
    /* On a slow machine it has expired already, and the refusal ends the same way. */
    ck_assert_ptr_null(next_event(stream_open(brief, "/events", NULL)).type);
    ck_assert_int_eq(read_status(brief, "player.7"), 401);
    ck_assert_int_eq(read_status(lasting, "player.7"), 200);
    stop(daemon);
    ck_assert_int_eq(read_status(client_new(serve()->origin, brief->token), "player.7"), 401);
}

TEST(a_token_for_one_map_opens_no_other)
{
    stop(serve("--map", "east"));
    struct daemon *daemon = serve("--map", "west");
    struct client *reader = grant(daemon, READER ",'map':'east'");
    expect_status(get(reader, "/maps/east/tiles/0/0/0?layers=player.7"), 200);
    expect_status(get(reader, "/maps/west/tiles/0/0/0?layers=player.7"), 403);
}

TEST(a_bad_request_for_a_token_is_told_why)
{
    static const struct {
        const char *fields, *cause;
    } cases[] = {
        {"'layers':['a']", "role"},
        {"'role':'admin','layers':['a']", "role"},
        {"'role':'read'", "layers"},
        {"'role':'read','layers':'a'", "layers"},
        {"'role':'read','layers':['a b']", "layer"},
        {"'role':'read','layers':[7]", "layer"},
        {READER ",'expires_in':-1", "expires_in"},
        {READER ",'expires_in':'1h'", "expires_in"},
        {READER ",'expire_in':60", "expire_in"},
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_problem(post(daemon->admin, "/tokens", json(text("{%s}", cases[i].fields))), 400,
                       cases[i].cause);
    expect_json(get(daemon->admin, "/tokens"), "{'tokens':[]}");
}

TEST(the_operators_link_reads_every_layer_and_is_kept_from_others)
{
    struct daemon *daemon = serve("--private");
    struct stat status;
    ck_assert_int_eq(stat(STORE ".link", &status), 0);
    ck_assert_int_eq(status.st_mode & 0777, 0600);
    const char *link = read_file(STORE ".link").data, *token = token_in(link);
    expect_contains(link, daemon->origin);
    expect_status(get(daemon->guest, text("/tiles/0/0/0?layers=world,any&token=%s", token)), 200);
    ck_assert_int_eq(write_status(client_new(daemon->origin, token), "world"), 403);
    expect_contains(daemon_log(daemon), STORE ".link");
    expect_nowhere_in(daemon->process.log_path, token);
}

TEST(on_a_terminal_the_operators_link_is_printed_instead)
{
    struct process process =
        process_start_on_terminal(ARGUMENTS("serve", "--db", STORE, "--listen", "127.0.0.1:0"));
    char line[512] = "";
    while (!strstr(line, "token="))
        expect(fgets(line, sizeof line, process.output), "no link: %s", process_log(&process));
    expect_contains(line, "http://127.0.0.1:");
    const char *origin = strstr(line, "http://");
    origin = text("%.*s", (int)(strchr(origin + strlen("http://"), '/') - origin), origin);
    ck_assert_int_eq(read_status(client_new(origin, token_in(line)), "any"), 200);
    char admin_line[512] = "";
    expect(fgets(admin_line, sizeof admin_line, process.output), "no link to the admin page");
    expect_contains(admin_line, text("%s/admin#token=", origin));
    expect_status(get(client_new(origin, token_in(admin_line)), "/settings"), 200);

    kill(process.pid, SIGTERM);
    ck_assert_int_eq(process_wait(&process).status, 0);
    ck_assert(!file_exists(STORE ".link"));
    expect_nowhere_in(process.log_path, token_in(line));
}

TEST(the_log_says_which_layers_are_public)
{
    struct daemon *daemon = serve();
    expect_contains(daemon_log(daemon), "map main: public layers: world");
    stop(daemon);
    expect_contains(daemon_log(serve("--private")), "map main: no public layers");
}

TEST(on_a_private_map_a_token_opens_only_its_own_layers)
{
    struct daemon *daemon = serve("--private");
    write_chunks(daemon, "world,player.7", CHUNKS(plain(0, 0, RED)));
    expect_json(get(daemon->guest, "/info"), "{'layers':[]}");
    expect_problem(get(daemon->guest, "/markers"), 401, "token");
    expect_problem(get(daemon->guest, "/events"), 401, "token");

    struct client *reader = grant(daemon, READER);
    expect_json(get(reader, "/info"), "{'layers':[{'name':'player.7'}]}");
    ck_assert_int_eq(read_status(reader, "world"), 403);
    expect_problem(post(grant(daemon, WRITER), "/reveal?layers=player.7", bytes_of("")), 403,
                   "layer");
}

TEST(a_token_outlives_a_change_of_its_layers)
{
    struct daemon *daemon = serve("--private");
    json_t *issued =
        json_of(post(daemon->admin, "/tokens",
                     json("{'role':'read','layers':['a'],'name':'Party','expires_in':600}")));
    struct client *party =
        client_new(daemon->origin, json_string_value(json_object_get(issued, "token")));
    struct request change = {"PATCH",
                             text("/tokens/%s", json_string_value(json_object_get(issued, "id"))),
                             .body = json("{'layers':['b'],'expires_in':null}")};
    struct stream *stream = listen_to(party, "");
    expect_status(ask(party, change), 403);
    expect_json(ask(daemon->admin, change), "{'layers':['b'],'name':'Party','expires':null}");
    expect_event(stream, "reset", "{}");
    expect_status(get(party, "/markers?layers=a"), 403);

    change.body = json("{'role':'write'}");
    expect_problem(ask(daemon->admin, change), 400, "role");
    stop(daemon);
    daemon = serve("--private");
    expect_status(get(client_new(daemon->origin, party->token), "/markers?layers=b"), 200);
}

TEST(a_token_for_a_layer_that_does_not_exist_gets_a_warning)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "player.7", CHUNKS(plain(0, 0, RED)));
    json_t *issued = json_of(
        post(daemon->admin, "/tokens", json("{'role':'read','layers':['player.7','team.*']}")));
    ck_assert_ptr_null(json_object_get(issued, "warning"));
    issued = json_of(post(daemon->admin, "/tokens", json("{'role':'read','layers':['player.l']}")));
    expect_contains(json_string_value(json_object_get(issued, "warning")), "player.l");
}
