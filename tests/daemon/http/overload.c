/* More work than the daemon can do: it says so, stays within its memory, and recovers. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/sockets.h"
#include "tests/support/store/disk.h"
#include "tests/support/usage.h"

#include <poll.h>
#include <unistd.h>

#define POOLED "/tiles/0/0/0"
#define STACK "world,a,b,c,d,e,f,g"
#define COSTLY_TILE ("/tiles/1/0/0?layers=" STACK ",absent")
#define LARGE_VIEW "/view?x=512&y=512&span=1024&width=2048&height=2048"

/* Noise, which no picture of it can compress. */
static struct daemon *serve_noise(const char *config, const char *layers, int32_t chunks_across)
{
    struct daemon *daemon = serve_config(config);
    write_chunks(daemon, layers,
                 speckled_block((struct area){0, 0, chunks_across, chunks_across}, 1));
    expect_status(get(daemon->guest, POOLED), 200);
    return daemon;
}

static void expect_vital_signs(struct daemon *daemon)
{
    expect_status(get(daemon->guest, "/health"), 200);
    ck_assert_ptr_null(header(expect_status(get(daemon->guest, POOLED), 200), "X-Tile-Stale"));
}

/* Each asks for `path` followed by its own number. */
static int *send_crowd(struct daemon *daemon, int count, const char *path)
{
    int *crowd = scratch(count * sizeof *crowd);
    for (int i = 0; i < count; i++)
        expect_status(read_reply(send_get(crowd[i] = dial(daemon), "/ready")), 200);
    freeze(daemon);
    for (int i = 0; i < count; i++)
        send_get(crowd[i], text("%s%d", path, i + 1));
    thaw(daemon);
    return crowd;
}

struct flood {
    const char *config;
    int32_t chunks_across;
    const char *path;
    int room; /* the most requests that may wait, with the one being drawn */
    const char *refusal;
};

/* Reads and closes `wanted` of the crowd's sockets as they get their replies, which must refuse. */
static void await_refusals(struct pollfd *crowd, int count, int wanted, const char *cause)
{
    while (wanted) {
        ck_assert_int_gt(poll(crowd, count, -1), 0);
        for (int i = 0; i < count && wanted; i++)
            if (crowd[i].revents) {
                expect_busy(read_reply(crowd[i].fd), cause);
                close(crowd[i].fd);
                crowd[i].fd = -1;
                wanted--;
            }
    }
}

/* One that has waited may still meet its deadline, or the limit on replies in flight. */
static int count_served(const struct pollfd *crowd, int count)
{
    int served = 0;
    for (int i = 0; i < count; i++) {
        if (crowd[i].fd < 0)
            continue;
        struct reply reply = read_reply(crowd[i].fd);
        if (reply.status == 200)
            served++;
        else
            expect_busy(reply, "limit");
        close(crowd[i].fd);
    }
    return served;
}

/* The worker is held at its first request, so the queue fills however fast the machine is. */
static void expect_shedding(struct flood flood, int count, size_t mebibytes)
{
    struct disk *disk = disk_attach();
    struct daemon *daemon =
        cap_memory(serve_noise(flood.config, "world", flood.chunks_across), mebibytes);
    disk_hold_next_reader(disk);
    int *sockets = send_crowd(daemon, count, flood.path);
    struct pollfd *crowd = scratch(count * sizeof *crowd);
    for (int i = 0; i < count; i++)
        crowd[i] = (struct pollfd){sockets[i], POLLIN, 0};
    disk_await_held_reader(disk);
    await_refusals(crowd, count, count - flood.room, flood.refusal);
    expect_vital_signs(daemon);

    disk_release_reader(disk);
    write_chunks(daemon, "other", speckled_block((struct area){0, 0, 32, 32}, 2));
    ck_assert_int_gt(count_served(crowd, count), 0);
    expect_status(get(daemon->admin, text("%s0", flood.path)), 200);
}

TEST(a_flood_of_misses_is_shed)
{
    int count = test_size(1200, 11000);
    struct flood flood = {"{'workers':1}", 8, "/tiles/1/0/0?layers=world,absent", 1025,
                          "limit of 1024"};
    expect_shedding(flood, count, 32 + count / 30);
}

#define LITTLE_MEMORY "{'pool_mb':8,'limits':{'in_flight_mb':48}}"

static const struct flood large_floods[] = {
    {LITTLE_MEMORY, 64, "/overview?area=0,0,1024,1024&layers=world,absent", 33, "limit of 32"},
    {LITTLE_MEMORY, 64, LARGE_VIEW "&rotation=", 2, "48 MiB"},
};

TEST_ROWS(a_flood_of_large_pictures_is_shed, COUNT(large_floods))
{
    expect_shedding(large_floods[row], test_size(100, 1000), 128);
}

TEST(uploads_past_the_bytes_in_flight_wait_their_turn)
{
    enum {
        FITTING = 8
    };
    struct bytes batch = records(speckled_block((struct area){64, 0, 128, 62}, 1), rgb555_body);
    struct daemon *daemon =
        serve_noise("{'limits':{'chunk_batch_mb':2,'in_flight_mb':16}}", "world", 1);
    cap_memory(daemon, 64);
    int uploads[FITTING];
    for (int i = 0; i < FITTING; i++) {
        expect_status(offer_body(uploads[i] = dial(daemon), "/chunks", batch.size), 100);
        send_bytes(uploads[i], (struct bytes){batch.data, batch.size - 1});
    }
    for (int i = 0; i < test_size(100, 5000); i++) {
        int late = dial(daemon);
        expect_busy(offer_body(late, "/chunks", batch.size), "16 MiB");
        close(late);
    }
    /* One that sends without asking first, and one that does not tell its size. */
    const char *manners[] = {"Expect:", "Transfer-Encoding: chunked"};
    for (size_t i = 0; i < COUNT(manners); i++)
        expect_busy(ask(daemon->admin, (struct request){"POST", "/chunks", batch, {manners[i]}}),
                    "16 MiB");
    expect_vital_signs(daemon);
    write_chunks(daemon, "other", CHUNKS(plain(0, 0, RED)));

    socket_reset(uploads[0]);
    for (int i = 1; i < FITTING; i++)
        expect_status(
            read_reply(send_bytes(uploads[i], (struct bytes){batch.data + batch.size - 1, 1})),
            200);
    for (int i = 0; i < FITTING; i++)
        expect_status(offer_body(dial(daemon), "/chunks", batch.size), 100);
}

TEST(the_body_of_a_read_is_not_kept)
{
    enum {
        CROWD = 1500,
        BODY = 64 * 1024
    };
    struct daemon *daemon = cap_memory(serve_noise("{}", "world", 1), 56);
    struct bytes most = bytes_repeated('x', BODY - 1);
    int crowd[CROWD];
    for (int i = 0; i < CROWD; i++)
        crowd[i] = send_bytes(
            send_head(dial(daemon), "GET", POOLED, text("Content-Length: %d\r\n", BODY)), most);
    expect_vital_signs(daemon);
    for (int i = 0; i < CROWD; i++)
        expect_status(read_reply(send_bytes(crowd[i], bytes_of("x"))), 200);
}

TEST(replies_that_nobody_reads_count_as_in_flight)
{
    /* About 7 MiB, more than the kernel takes off the daemon's hands. */
    struct daemon *daemon = serve_noise("{'limits':{'in_flight_mb':40}}", "world", 96);
    cap_memory(daemon, 96);
    int descriptors = count_descriptors(daemon), stalled[8];
    size_t count = 0;
    for (; read_head(send_get(stalled[count] = dial_narrow(daemon), "/overview")).status == 200;)
        ck_assert_uint_lt(++count, COUNT(stalled));
    expect_busy(get(daemon->admin, "/overview"), "40 MiB");
    expect_vital_signs(daemon);
    write_chunks(daemon, "other", speckled_block((struct area){0, 0, 64, 64}, 2));

    for (size_t i = 0; i <= count; i++)
        close(stalled[i]);
    await_descriptors(daemon, descriptors);
    expect_status(get(daemon->guest, "/overview"), 200);
}

TEST(clients_that_hang_up_leave_nothing_behind)
{
    static const char *const paths[] = {COSTLY_TILE, "/overview?max=1",
                                        "/view?x=0&y=0&span=", "/events?n=", "/markers?limit="};
    struct daemon *daemon = cap_memory(serve_noise("{'workers':1}", STACK, 16), 64);
    int descriptors = count_descriptors(daemon);
    for (int round = 0; round < test_size(1, 20); round++)
        for (size_t path = 0; path < COUNT(paths); path++) {
            int *crowd = send_crowd(daemon, 50, paths[path]);
            for (int i = 0; i < 50; i++)
                if (i % 2)
                    socket_reset(crowd[i]);
                else
                    close(crowd[i]);
        }
    await_descriptors(daemon, descriptors);
    expect_vital_signs(daemon);
}

TEST(a_stop_under_every_kind_of_load_is_clean)
{
    struct daemon *daemon = serve_noise("{'workers':1}", STACK, 16);
    int *streams = send_crowd(daemon, 300, "/events?n=");
    for (int i = 0; i < 300; i++)
        expect_status(read_head(streams[i]), 200);
    expect_status(offer_body(dial(daemon), "/chunks", MIB), 100);
    send_get(dial_narrow(daemon), LARGE_VIEW);
    int *misses = send_crowd(daemon, 500, COSTLY_TILE);
    stop(daemon);
    for (int i = 0; i < 300; i++)
        await_text(streams[i], "\r\n0\r\n\r\n");
    for (int i = 0; i < 500; i++) {
        struct reply reply = read_reply(misses[i]); /* whole, if there is one */
        if (reply.status && reply.status != 200)
            expect_busy(reply, "");
    }
}
