/* Signing in from the game, and out again. */
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/players.h"

struct attempt {
    const char *code;
    struct client *browser;
};

static const char *member(json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static struct attempt begin(struct daemon *daemon)
{
    json_t *begun = json_of(expect_status(post(daemon->guest, "/sign-in", bytes_of("")), 201));
    expect_contains(member(begun, "say"), member(begun, "code"));
    ck_assert(json_matches(begun, "{'expires_in':300}"));
    return (struct attempt){member(begun, "code"),
                            client_new(daemon->origin, member(begun, "secret"))};
}

static struct reply vouch(struct client *game, const char *code, const char *player)
{
    return post(game, text("/sign-in/%s", code), json(text("{'player':'%s'}", player)));
}

TEST(a_browser_gets_its_token_once_the_game_has_vouched)
{
    struct daemon *daemon = serve("--private");
    expect_json(get(daemon->admin, "/info"), "{'sign_in':false}");
    struct client *game = grant(daemon, "'role':'game'");
    expect_json(get(daemon->admin, "/info"), "{'sign_in':true}");
    push_player(daemon, "ann", "'name':'Ann'");

    struct attempt attempt = begin(daemon);
    expect_status(get(attempt.browser, "/sign-in"), 202);
    expect_status(vouch(game, attempt.code, "ann"), 200);
    expect_status(ask(attempt.browser, (struct request){.method = "HEAD", .path = "/sign-in"}),
                  200);
    struct reply done =
        expect_json(get(attempt.browser, "/sign-in"), "{'player':'ann','name':'Ann'}");
    expect_contains(header(done, "Cache-Control"), "no-store");
    expect_problem(get(attempt.browser, "/sign-in"), 404, "used");

    const char *token = member(json_of(done), "token");
    expect_json(get(client_new(daemon->origin, token), "/info"),
                "{'you':{'role':'player','player':'ann','name':'Ann'}}");
    expect_json(get(daemon->guest, text("/info?token=%s", token)), "{'you':{'player':'ann'}}");
    expect_problem(del(daemon->guest, text("/sign-in?token=%s", token)), 401, "only read tokens");
    ck_assert_ptr_null(strstr(daemon_log(daemon), token));
    ck_assert_ptr_null(strstr(daemon_log(daemon), attempt.browser->token));
}

TEST(a_code_is_used_once)
{
    struct daemon *daemon = serve();
    struct attempt attempt = begin(daemon);
    expect_status(vouch(daemon->admin, attempt.code, "ann"), 200);
    expect_problem(vouch(daemon->admin, attempt.code, "eve"), 404, "used");
    expect_json(get(attempt.browser, "/sign-in"), "{'player':'ann'}");
    expect_problem(vouch(daemon->admin, attempt.code, "eve"), 404, "used");
}

TEST(reading_a_code_in_the_chat_is_of_no_use)
{
    struct daemon *daemon = serve();
    struct attempt attempt = begin(daemon), own = begin(daemon);
    expect_status(vouch(daemon->admin, attempt.code, "ann"), 200);
    const char *guesses[] = {attempt.code, text("%s.", attempt.code),
                             text("%s%s", attempt.code, strchr(own.browser->token, '.'))};
    for (size_t i = 0; i < COUNT(guesses); i++)
        expect_status(get(client_new(daemon->origin, guesses[i]), "/sign-in"), 404);
    expect_problem(get(daemon->guest, "/sign-in"), 401, "secret");
    expect_status(get(own.browser, "/sign-in"), 202);
    expect_status(get(attempt.browser, "/sign-in"), 200);
}

TEST(only_the_game_vouches)
{
    struct daemon *daemon = serve();
    struct attempt attempt = begin(daemon);
    expect_status(vouch(daemon->guest, attempt.code, "ann"), 401);
    expect_status(vouch(attempt.browser, attempt.code, "ann"), 401);
    expect_status(vouch(sign_in_as(daemon, "eve"), attempt.code, "ann"), 403);
    expect_status(vouch(grant(daemon, "'role':'write','layers':['*']"), attempt.code, "ann"), 403);
    expect_status(get(attempt.browser, "/sign-in"), 202);
}

TEST(a_player_who_guesses_is_stopped_and_others_are_not)
{
    struct daemon *daemon = serve();
    struct attempt attempt = begin(daemon);
    for (int i = 1; i <= 10; i++)
        expect_status(vouch(daemon->admin, text("%d", i), "eve"), 404);
    expect_problem(vouch(daemon->admin, attempt.code, "eve"), 503, "too many codes");
    expect_status(vouch(daemon->admin, attempt.code, "ann"), 200);
}

TEST(a_flood_of_sign_ins_pushes_none_out_and_repeats_no_code)
{
    struct daemon *daemon = serve();
    struct attempt first = begin(daemon);
    json_t *codes = json_object();
    int count = test_size(1000, 50000);
    for (int i = 0; i < count; i++)
        json_object_set_new(codes, begin(daemon).code, json_true());
    ck_assert_int_eq(json_object_size(codes), count);
    json_decref(codes);
    expect_status(vouch(daemon->admin, first.code, "ann"), 200);
    expect_status(get(first.browser, "/sign-in"), 200);
}

TEST(a_code_is_for_one_game)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'one'},{'id':'two'}]}");
    struct attempt attempt = begin(daemon);
    expect_status(
        post(daemon->admin, text("/maps/two/sign-in/%s", attempt.code), json("{'player':'ann'}")),
        404);
    expect_status(vouch(grant(daemon, "'role':'game','map':'two'"), attempt.code, "ann"), 403);
    expect_status(get(attempt.browser, "/sign-in"), 202);
}

TEST(signing_out_ends_one_device_or_all)
{
    struct daemon *daemon = serve();
    struct client *phone = sign_in_as(daemon, "ann"), *desk = sign_in_as(daemon, "ann"),
                  *tablet = sign_in_as(daemon, "ann"), *bob = sign_in_as(daemon, "bob");
    expect_status(del(phone, "/sign-in"), 204);
    expect_status(get(phone, "/info"), 401);

    struct stream *stream = listen_to(tablet, "");
    expect_status(del(desk, "/sign-in?everywhere=1"), 204);
    ck_assert_ptr_null(next_event(stream).type);
    stop(daemon);
    daemon = serve();
    expect_status(get(client_new(daemon->origin, tablet->token), "/info"), 401);
    expect_status(get(client_new(daemon->origin, bob->token), "/info"), 200);
}

TEST(a_21st_device_signs_the_oldest_out)
{
    struct daemon *daemon = serve();
    struct client *devices[21];
    for (size_t i = 0; i < COUNT(devices); i++)
        devices[i] = sign_in_as(daemon, "ann");
    expect_status(get(devices[0], "/info"), 401);
    expect_status(get(devices[1], "/info"), 200);
}

TEST_ROWS(signing_out_everywhere_voids_a_code_that_is_typed_but_not_collected, 2)
{
    struct daemon *daemon = serve();
    struct client *ann = sign_in_as(daemon, "ann");
    struct attempt anns = begin(daemon), bobs = begin(daemon);
    expect_status(vouch(daemon->admin, anns.code, "ann"), 200);
    expect_status(vouch(daemon->admin, bobs.code, "bob"), 200);
    expect_status(
        row ? del(daemon->admin, "/players/ann/tokens") : del(ann, "/sign-in?everywhere=1"), 204);
    expect_status(get(ann, "/info"), 401);
    expect_status(get(anns.browser, "/sign-in"), 404);
    expect_status(get(bobs.browser, "/sign-in"), 200);
}

static void expect_waiting(struct attempt attempt, const char *problem)
{
    struct reply reply = expect_status(get(attempt.browser, "/sign-in"), 202);
    expect(json_matches(json_of(reply), text("{'problem':%s}", problem)), "%s", reply.body.data);
}

TEST(a_browser_that_waits_is_told_of_a_wrong_code_and_of_a_lock_out)
{
    struct daemon *daemon = serve();
    struct attempt attempt = begin(daemon);
    expect_waiting(attempt, "null");
    for (int i = 1; i <= 10; i++)
        expect_status(vouch(daemon->admin, text("%d", i), "ann"), 404);
    expect_waiting(attempt, "'wrong_code'");
    expect_waiting(begin(daemon), "null");
    expect_status(vouch(daemon->admin, attempt.code, "ann"), 503);
    expect_waiting(attempt, "'locked_out'");
}
