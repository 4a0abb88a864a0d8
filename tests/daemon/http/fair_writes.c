/* One token's writes do not keep another's waiting. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/sockets.h"

#include <poll.h>

#define FOUR_LAYERS "/chunks?layers=a,b,c,world"

enum {
    QUEUED = 24
};

static struct client *writer_of(struct daemon *daemon)
{
    return grant(daemon, "'role':'write','layers':['*']");
}

/* The first chunk lies at 0,0. Each of the others has pages of its own at twelve levels. */
static struct bytes scattered(int count, uint64_t seed)
{
    struct chunk *chunks = scratch(count * sizeof *chunks);
    for (int i = 0; i < count; i++)
        chunks[i] = speckled(i % 16 * 8192, i / 16 * 8192, seed);
    return records((struct chunks){chunks, count}, rgb555_body);
}

static const char *to_32_layers(void)
{
    const char *path = "/chunks?layers=world";
    for (int i = 1; i < 32; i++)
        path = text("%s,p%d", path, i);
    return path;
}

static const char *head_of(const struct client *client, size_t size)
{
    return text("Authorization: Bearer %s\r\nContent-Length: %zu\r\n", client->token, size);
}

static int send_post(int socket, const struct client *client, const char *path, struct bytes body)
{
    return send_bytes(send_head(socket, "POST", path, head_of(client, body.size)), body);
}

static int dial_and_wait(struct daemon *daemon)
{
    int socket = dial(daemon);
    expect_status(read_reply(send_get(socket, "/ready")), 200);
    return socket;
}

/* It leaves the daemon frozen, so that all the requests will reach it at once. */
static int *queue_posts(struct daemon *daemon, const struct client *client, const char *path,
                        struct bytes (*body)(int))
{
    int *sockets = scratch(QUEUED * sizeof *sockets);
    for (int i = 0; i < QUEUED; i++)
        sockets[i] = dial_and_wait(daemon);
    freeze(daemon);
    for (int i = 0; i < QUEUED; i++)
        send_post(sockets[i], client, path, body(i));
    return sockets;
}

TEST(a_batch_that_would_hold_the_writer_for_long_is_refused_whole)
{
    struct daemon *daemon = serve();
    expect_problem(post(writer_of(daemon), to_32_layers(), scattered(250, 1)), 422,
                   "limits.batch_pages");
    expect_problem(post(daemon->admin, "/markers", numbered_markers("", 15001, "")), 422,
                   "limits.batch_markers");
    expect_only(daemon->admin, "world", NO_CHUNKS);
    expect_json(get(daemon->admin, "/markers"), "{'markers':[]}");
}

/* A square of 8x8 chunks has 4 pages at level 0, and one at each of the 17 levels above. */
TEST(the_limit_counts_pages_and_the_operator_sets_it)
{
    struct daemon *daemon = serve_config("{'limits':{'batch_pages':1024}}");
    struct bytes small = records(speckled_block((struct area){0, 0, 8, 8}, 1), rgb555_body);
    struct bytes large = records(speckled_block((struct area){0, 0, 16, 16}, 1), rgb555_body);
    expect_json(post(daemon->admin, to_32_layers(), small), "{'changed':2048}");
    expect_problem(post(daemon->admin, to_32_layers(), large), 422, "touches 1152 pages");
}

TEST(a_view_distance_of_16_chunks_for_32_players_is_within_the_default)
{
    struct bytes land = records(speckled_block((struct area){-16, -16, 17, 17}, 1), rgb555_body);
    expect_status(post(serve()->admin, to_32_layers(), land), 200);
}

static struct bytes heavy_batch(int number)
{
    return scattered(50, 100 + number);
}

static void await_first_reply(const int *sockets)
{
    struct pollfd waits[QUEUED];
    for (int i = 0; i < QUEUED; i++)
        waits[i] = (struct pollfd){.fd = sockets[i], .events = POLLIN};
    ck_assert_int_gt(poll(waits, QUEUED, -1), 0);
}

/* Every batch writes chunk 0,0, whose colours therefore tell whose write came last. */
TEST(a_write_overtakes_those_that_another_token_has_queued)
{
    struct daemon *daemon = serve();
    struct client *other = writer_of(daemon);
    int *queued = queue_posts(daemon, writer_of(daemon), FOUR_LAYERS, heavy_batch);
    thaw(daemon);
    await_first_reply(queued);

    struct bytes red = rgb555_body(plain(0, 0, RED));
    expect_json(put(other, "/chunks/0/0", red), "{'changed':1}");
    for (int i = 0; i < QUEUED; i++)
        expect_status(read_reply(queued[i]), 200);
    ck_assert(!bytes_equal(expect_status(get(daemon->guest, "/chunks/0/0"), 200).body, red));
}

static struct bytes many_markers(int number)
{
    return numbered_markers("", 1000, text(",'name':'%d'", number));
}

TEST(markers_overtake_the_large_bodies_that_another_token_has_sent)
{
    struct daemon *daemon = serve();
    struct client *other = writer_of(daemon);
    int *queued = queue_posts(daemon, writer_of(daemon), "/markers", many_markers);
    thaw(daemon);
    await_first_reply(queued);

    expect_status(post(other, "/markers", numbered_markers("", 1001, ",'name':'other'")), 200);
    for (int i = 0; i < QUEUED; i++)
        expect_json(read_reply(queued[i]), "{'written':1000}");
    expect_json(get(daemon->guest, "/markers?q=other"), "{'markers':[{'id':'1000'}]}");
}

static struct bytes bad_markers(int number)
{
    return numbered_markers("", 1000, number % 2 ? ",'ttl':0" : ",");
}

TEST(large_bodies_that_are_refused_or_abandoned_hold_up_none_behind_them)
{
    struct daemon *daemon = serve();
    int *queued = queue_posts(daemon, daemon->admin, "/markers", bad_markers);
    thaw(daemon);
    for (int i = 0; i < QUEUED; i++)
        if (i % 3)
            expect_problem(read_reply(queued[i]), 400, "");
        else
            socket_reset(queued[i]);
    expect_status(post(daemon->admin, "/markers", many_markers(0)), 200);
}

TEST(revoking_a_token_stops_the_writes_that_it_has_queued)
{
    struct daemon *daemon = serve();
    struct client *writer = writer_of(daemon);
    json_t *tokens = json_object_get(json_of(get(daemon->admin, "/tokens")), "tokens");
    const char *id = json_string_value(json_object_get(json_array_get(tokens, 0), "id"));
    int admin = dial_and_wait(daemon);
    int *queued = queue_posts(daemon, writer, FOUR_LAYERS, heavy_batch);
    /* The padding makes this request the last to arrive. */
    struct bytes body = json(text("{%s}", bytes_repeated(' ', 60000).data));
    send_bytes(
        send_head(admin, "DELETE", text("/tokens/%s", id), head_of(daemon->admin, body.size)),
        body);
    thaw(daemon);

    expect_status(read_reply(admin), 204);
    int refused = 0;
    for (int i = 0; i < QUEUED; i++) {
        struct reply reply = read_reply(queued[i]);
        refused += reply.status != 200 && expect_problem(reply, 401, "revoked").status;
    }
    ck_assert_int_gt(refused, 0);
}

static struct reply offer_mebibyte(struct daemon *daemon, const struct client *client)
{
    return read_reply(send_head(dial(daemon), "POST", "/chunks",
                                text("Expect: 100-continue\r\n%s", head_of(client, MIB))));
}

TEST(one_token_holds_half_of_the_bytes_in_flight_at_most)
{
    struct daemon *daemon = serve_config("{'limits':{'chunk_batch_mb':1,'in_flight_mb':4}}");
    struct client *first = writer_of(daemon), *second = writer_of(daemon);
    expect_status(offer_mebibyte(daemon, first), 100);
    expect_status(offer_mebibyte(daemon, first), 100);
    expect_busy(offer_mebibyte(daemon, first), "one token's uploads");
    expect_status(offer_mebibyte(daemon, second), 100);
}
