/* Markers with a ttl take memory, and no token or map can use up another's. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/metrics.h"

#define TTL ",'ttl':600"
#define COUNT_OF_MAIN "live_markers{map=\"main\"}"
#define BYTES_OF_MAIN "live_marker_bytes{map=\"main\"}"

/* These count ordinary markers. */
enum {
    TOKEN_BUDGET = 256,
    MAP_BUDGET = 1024
};

#define LIMITS "'limits':{'live_markers_mb':1,'token_live_markers_mb':0.25}"

static struct client *writer_of(struct daemon *daemon)
{
    return grant(daemon, "'role':'write','layers':['world']");
}

static struct reply add(struct client *client, const char *prefix, int count)
{
    return post(client, "/markers", numbered_markers(prefix, count, TTL));
}

TEST(at_the_default_limits_a_token_that_stores_all_it_can_leaves_room_for_others)
{
    struct daemon *daemon = serve();
    struct client *greedy = writer_of(daemon);
    const char *large = text(TTL ",'data':'%s'", bytes_repeated('x', 4000).data);
    struct reply reply;
    int batches = 0;
    while ((reply = post(greedy, "/markers", numbered_markers(text("%d-", batches), 200, large)))
               .status == 200)
        ck_assert_int_lt(++batches, 10);
    expect_problem(reply, 422, "token_live_markers_mb");
    expect_status(add(writer_of(daemon), "zombie", 8000), 200);
}

TEST(a_token_at_its_limit_can_still_move_its_markers_and_make_room)
{
    struct daemon *daemon = serve_config("{" LIMITS "}");
    struct client *player = writer_of(daemon);
    expect_problem(add(player, "a", TOKEN_BUDGET + 1), 422, "one token's");
    expect_metric(daemon, COUNT_OF_MAIN, 0);
    expect_status(add(player, "a", TOKEN_BUDGET), 200);
    expect_problem(add(player, "b", 1), 422, "0.25 MiB");
    expect_metric(daemon, COUNT_OF_MAIN, TOKEN_BUDGET);
    expect_metric(daemon, BYTES_OF_MAIN, TOKEN_BUDGET * 1024);

    expect_status(ask(player, (struct request){"PATCH", "/markers/a0",
                                               .body = json("{'x':-1234.5678,'heading':90}")}),
                  200);
    expect_status(put(player, "/markers/lasting", json("{'x':0,'y':0}")), 201);
    expect_problem(
        ask(player, (struct request){"PATCH", "/markers/lasting", .body = json("{'ttl':9}")}), 422,
        "one token's");
    expect_json(del(player, "/markers?live=1&area=all"), text("{'changed':%d}", TOKEN_BUDGET));
    expect_metric(daemon, BYTES_OF_MAIN, 0);
    expect_status(add(player, "b", TOKEN_BUDGET), 200);
}

TEST(a_marker_is_charged_to_whoever_wrote_it_last_until_it_expires)
{
    struct daemon *daemon = serve_config("{" LIMITS "}");
    struct client *first = writer_of(daemon), *second = writer_of(daemon);
    expect_status(add(first, "a", TOKEN_BUDGET), 200);
    expect_status(add(second, "a", TOKEN_BUDGET), 200);
    expect_status(add(first, "b", TOKEN_BUDGET), 200);
    expect_problem(add(second, "c", 1), 422, "one token's");

    struct stream *stream = listen_to(daemon->guest, "");
    expect_status(put(second, "/markers/a0", json("{'x':0,'y':0,'ttl':0.01}")), 200);
    await_event(stream, "marker-removed", "{'id':'a0'}");
    expect_status(add(second, "c", 1), 200);
}

TEST(a_few_tokens_cannot_fill_a_map)
{
    struct daemon *daemon = serve_config("{" LIMITS "}");
    for (int i = 0; i < 3; i++)
        expect_status(add(writer_of(daemon), text("%d-", i), TOKEN_BUDGET), 200);
    struct client *late = writer_of(daemon);
    expect_problem(add(late, "late", TOKEN_BUDGET), 422, "last quarter");
    expect_status(add(late, "late", 64), 200);
    expect_status(add(daemon->admin, "admin", TOKEN_BUDGET - 64), 200);
    expect_problem(add(daemon->admin, "more", 1), 422, "live_markers_mb");
}

TEST(a_full_map_leaves_other_maps_alone)
{
    struct daemon *daemon = serve_config("{" LIMITS ",'maps':[{'id':'main'},{'id':'other'}]}");
    struct bytes most = numbered_markers("a", MAP_BUDGET, TTL);
    expect_status(post(daemon->admin, "/maps/main/markers", most), 200);
    expect_status(post(daemon->admin, "/maps/other/markers", most), 200);
    expect_problem(post(daemon->admin, "/maps/main/markers", numbered_markers("b", 1, TTL)), 422,
                   "a map's");
    expect_metric(daemon, "live_markers{map=\"other\"}", MAP_BUDGET);
    expect_metric(daemon, "live_marker_limit_bytes", MIB);
}

TEST(a_new_world_starts_with_its_whole_budget_and_a_deleted_one_frees_its_markers)
{
    struct daemon *daemon = serve_config("{" LIMITS "}");
    struct client *player = writer_of(daemon);
    expect_status(add(player, "a", TOKEN_BUDGET), 200);
    switch_world(daemon, "next");
    expect_status(add(player, "a", 10), 200);
    expect_metric(daemon, COUNT_OF_MAIN, TOKEN_BUDGET + 10);
    expect_status(del(daemon->admin, "/content-keys/initial"), 204);
    expect_metric(daemon, COUNT_OF_MAIN, 10);
}
