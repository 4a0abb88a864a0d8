/* A flood of one kind of read does not stand in front of another kind. How much it slows the other
 * down is for the benchmark to say. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/metrics.h"
#include "tests/support/sockets.h"

#include <sys/socket.h>
#include <unistd.h>

#define STACK "layers=world,a,b,c"
#define VIEW "/view?" STACK "&x=256&y=256&span=512"

/* Each of a flood's requests ends with its own number. A flood takes seconds to work off. */
static const struct {
    const char *path;
    int count;
    const char *queue, *other_path;
} floods[] = {
    {VIEW "&width=512&height=512&rotation=", 600, "views", "/tiles/0/0/0"},
    {VIEW "&width=2048&height=2048&rotation=", 30, "large_views", "/overview?max=64"},
    {"/overview?" STACK "&max=4096&area=0,0,4000,4000.", 30, "large", VIEW "&width=513&height=513"},
    {"/markers?q=absent", 900, "searches", "/info"},
    {"/markers?q=absent", 900, "searches", "/markers?limit=1"},
};

static struct daemon *serve_land(const char *limits)
{
    struct daemon *daemon = serve_config(
        text("{'workers':1,'limits':{%s},'maps':[{'id':'main','public_layers':['*']}]}", limits));
    write_chunks(daemon, "world,a,b,c", speckled_block((struct area){0, 0, 32, 32}, 1));
    return daemon;
}

static int *send_flood(struct daemon *daemon, const char *path, int count)
{
    int *flood = scratch(count * sizeof *flood);
    for (int i = 0; i < count; i++)
        expect_status(read_reply(send_get(flood[i] = dial(daemon), "/ready")), 200);
    freeze(daemon);
    for (int i = 0; i < count; i++)
        send_get(flood[i], text("%s%d", path, i + 1));
    thaw(daemon);
    return flood;
}

TEST_ROWS(another_kind_is_answered_first_and_clients_that_hang_up_cost_nothing, COUNT(floods))
{
    struct daemon *daemon = serve_land("'in_flight_mb':1024");
    if (text_starts_with(floods[row].path, "/markers"))
        expect_status(post(daemon->admin, "/markers", numbered_markers("", 15000, "")), 200);
    const char *queue = text("queue_length{queue=\"%s\"}", floods[row].queue);
    int *flood = send_flood(daemon, floods[row].path, floods[row].count);
    while (metric(daemon, queue) == 0)
        usleep(POLL_MICROSECONDS);

    expect_status(get(daemon->guest, floods[row].other_path), 200);
    freeze(daemon);
    for (int i = 0; i < floods[row].count; i++)
        close(flood[i]);
    thaw(daemon);
    while (metric(daemon, queue) > 0)
        usleep(POLL_MICROSECONDS);
    /* These were still queued when the other request had been answered. */
    ck_assert_double_gt(metric(daemon, "abandoned_reads_total"), floods[row].count / 4.0);
}

TEST(large_views_leave_room_for_other_large_replies)
{
    struct daemon *daemon = serve_land("'in_flight_mb':64");
    int *flood = send_flood(daemon, VIEW "&width=2048&height=2048&rotation=", 3), refused = 0;
    for (int i = 0; i < 3; i++)
        refused += read_head(flood[i]).status == 503;
    ck_assert_int_eq(refused, 1);
    expect_status(get(daemon->guest, "/overview"), 200);
}

/* libmicrohttpd answers such a client only while no older connection is open, so this daemon is
 * not asked whether it is ready. On a busy machine a request may wait until it counts as gone. */
TEST(a_client_that_only_closes_its_sending_side_gets_its_view)
{
    setenv("CHUNKMAP_TOKEN", ADMIN_TOKEN, true);
    struct daemon *daemon = launch("--db", STORE);
    for (int tries = 0;; tries++) {
        int client = send_get(dial(daemon), "/view?x=0&y=0");
        shutdown(client, SHUT_WR);
        struct reply reply = read_reply(client);
        if (reply.status == 200)
            break;
        expect(tries < 20, "it keeps getting %d: %s", reply.status, reply.body.data);
    }
}
