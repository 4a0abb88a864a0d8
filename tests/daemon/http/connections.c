/* Crowds of connections, slow ones, and the ways in which libmicrohttpd would mishandle them. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/sockets.h"
#include "tests/support/usage.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define TILE "/tiles/0/0/0"

static const int crowds[] = {127, 128, 129, 256};

/* The library takes 128 events at a time. With a full batch, its own loop waits for more. */
TEST_ROWS(requests_that_arrive_together_are_all_answered, COUNT(crowds))
{
    struct daemon *daemon = serve();
    int *crowd = scratch(crowds[row] * sizeof *crowd);
    for (int i = 0; i < crowds[row]; i++)
        expect_status(read_reply(send_get(crowd[i] = dial(daemon), TILE)), 200);
    for (int round = 0; round < 3; round++) {
        freeze(daemon);
        for (int i = 0; i < crowds[row]; i++)
            send_get(crowd[i], round == 1 ? "/info" : TILE);
        thaw(daemon);
        for (int i = 0; i < crowds[row]; i++)
            expect_status(read_reply(crowd[i]), 200);
    }
}

/* A stray resume would cancel the wait of the next request on the connection. */
TEST(pipelined_requests_that_wait_are_answered_in_order)
{
    int client = dial(serve());
    for (int i = 0; i < 50; i++)
        send_get(send_get(client, text("/tiles/0/%d/0", i / 2)), text("/chunks/%d/0", i));
    for (int i = 0; i < 50; i++) {
        expect_status(read_reply(client), 200);
        expect_problem(read_reply(client), 404, text("chunk %d,0", i));
    }
}

TEST(replies_without_a_body_leave_the_connection_clean)
{
    struct daemon *daemon = serve();
    struct reply tile = get(daemon->guest, TILE);
    int client = dial(daemon);
    expect_status(read_head(send_head(client, "HEAD", "/events", "")), 200);
    struct reply same = read_head(
        send_head(client, "GET", TILE, text("If-None-Match: %s\r\n", header(tile, "ETag"))));
    expect_header(expect_status(same, 304), "Content-Length", text("%zu", tile.body.size));
    expect_status(read_reply(send_get(client, "/health")), 200);
}

TEST(a_port_in_use_is_refused)
{
    const char *address = text("127.0.0.1:%d", serve()->port);
    expect_contains(run_chunkmap(1, "serve", "--db", "other.db", "--listen", address).log,
                    "in use");
}

static int open_stream(struct daemon *daemon, int socket)
{
    expect_status(read_head(send_get(socket_connect(socket, daemon), "/events")), 200);
    return socket;
}

TEST(streams_up_to_the_limit_all_hear_and_the_next_is_refused)
{
    int count = test_size(1100, 10000), *streams = scratch(count * sizeof *streams);
    struct daemon *daemon = serve_config(text("{'limits':{'streams':%d}}", count));
    cap_memory(daemon, 16 + count / (http_library_is_0_9() ? 35 : 16));
    int descriptors = count_descriptors(daemon);
    for (int i = 0; i < count; i++)
        streams[i] = open_stream(daemon, socket_new());
    expect_busy(get(daemon->admin, "/events"), text("%d event streams", count));
    expect_status(get(daemon->guest, "/health"), 200);
    expect_status(put(daemon->admin, "/markers/news", json("{'x':1,'y':2}")), 201);
    for (int i = 0; i < count; i++) {
        await_text(streams[i], "\"news\"");
        close(streams[i]);
    }
    await_descriptors(daemon, descriptors + 1);
    listen_to(daemon->guest, "");
}

TEST(a_stream_that_is_not_read_holds_up_nobody_and_catches_up)
{
    struct daemon *daemon = cap_memory(serve(), 64);
    int stalled[50];
    for (size_t i = 0; i < COUNT(stalled); i++)
        expect_status(read_head(send_get(stalled[i] = dial_narrow(daemon), "/events")), 200);
    struct stream *attentive = listen_to(daemon->guest, "");
    const char *filling = bytes_repeated('x', 4000).data;
    for (int i = 0; i < test_size(500, 20000); i++) {
        const char *marker = text("{'x':%d,'y':0,'ttl':600,'data':{'a':'%s'}}", i, filling);
        expect_json(put(daemon->admin, "/markers/a", json(marker)), "{}");
        if (i % 100 == 0)
            await_event(attentive, "marker", text("{'x':%d}", i));
    }
    switch_world(daemon, "next");
    await_text(stalled[0], "event: reset");
}

TEST(past_the_limit_a_connection_gets_one_answer)
{
    struct daemon *daemon = serve_config("{'limits':{'connections':20}}");
    int busy[20];
    /* The test's own idle connection makes room for the last. */
    for (size_t i = 0; i < COUNT(busy); usleep(POLL_MICROSECONDS))
        if (read_head(send_get(busy[i] = dial(daemon), "/events")).status == 200)
            i++;
        else
            close(busy[i]);
    struct reply refusal = get(daemon->guest, "/info");
    expect_busy(refusal, "20 connections");
    expect_header(refusal, "Connection", "close");
    expect_status(get(daemon->guest, "/health"), 200);
    expect_status(get(daemon->guest, TILE), 200);

    int descriptors = count_descriptors(daemon);
    for (size_t i = 0; i < COUNT(busy); i++)
        close(busy[i]);
    await_descriptors(daemon, descriptors - 10);
    expect_status(get(daemon->guest, "/info"), 200);
}

static void await_service(struct daemon *daemon)
{
    struct client *newcomer = client_new(daemon->origin, NULL);
    struct reply reply;
    while ((reply = get(newcomer, "/info")).status == 503)
        usleep(POLL_MICROSECONDS);
    expect_status(reply, 200);
}

TEST(connections_that_never_finish_asking_make_room)
{
    struct daemon *daemon = serve_config("{'limits':{'connections':20}}");
    for (int i = 0; i < 70; i++)
        send_bytes(dial(daemon), bytes_of(i % 2 ? "GET /inf" : ""));
    expect_status(read_reply(send_get(dial(daemon), "/health")), 200);
    await_service(daemon);
}

static int *make_sockets(int count)
{
    int *sockets = scratch(count * sizeof *sockets);
    for (int i = 0; i < count; i++)
        sockets[i] = socket_new();
    return sockets;
}

TEST(connections_leave_descriptors_for_the_store)
{
    int *crowd = make_sockets(300), accepted = 0;
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){256, 256}), 0);
    struct daemon *daemon = serve("--workers", "2");
    expect_contains(daemon_log(daemon), "256 file descriptors");
    for (int i = 0; i < 300; i++) {
        int status = read_head(send_get(socket_connect(crowd[i], daemon), "/events")).status;
        expect(status == 200 || status == 503, "stream %d got %d", i, status);
        accepted += status == 200;
    }
    expect(accepted > 0 && accepted < 256, "%d streams were accepted", accepted);
    expect_status(get(daemon->guest, "/health"), 200);
    await_service(daemon);
    for (int i = 0; i < 300; i++)
        close(crowd[i]);
    await_descriptors(daemon, 64);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_chunk(daemon->guest, "world", plain(0, 0, RED));
}

TEST(when_descriptors_run_out_all_the_same_newcomers_wait)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    rlim_t limit = count_descriptors(daemon) + 10;
    ck_assert_int_eq(
        prlimit(daemon->process.pid, RLIMIT_NOFILE, &(struct rlimit){limit, limit}, NULL), 0);
    int crowd[40];
    for (size_t i = 0; i < COUNT(crowd); i++)
        crowd[i] = send_get(dial(daemon), "/ready");
    while (count_descriptors(daemon) < (int)limit)
        usleep(POLL_MICROSECONDS);
    expect_status(get(daemon->guest, "/health"), 200);
    expect_status(get(daemon->guest, TILE), 200);
    write_chunks(daemon, "world", CHUNKS(plain(1, 0, RED)));
    for (size_t i = 0; i < COUNT(crowd); i++) {
        expect_status(read_reply(crowd[i]), 200);
        close(crowd[i]);
    }
    await_descriptors(daemon, (int)limit - 10);
}

TEST(trickles_hold_up_nobody_and_are_cut_off)
{
    static const char *const openings[] = {
        "GET /",
        "GET /info HTTP/1.1\r\nHost: test\r\nSlow: ",
        "GET /ready HTTP/1.1\r\nHost: test\r\n\r\nGET /info HTTP/1.1\r\nSlow: ",
        "POST /chunks HTTP/1.1\r\nHost: test\r\n" AS_ADMIN "Content-Length: 52000\r\n\r\n",
        "POST /chunks HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n" AS_ADMIN
        "\r\nffff\r\n",
    };
    struct daemon *daemon = cap_memory(serve(), 48);
    int crowd[500], stream = open_stream(daemon, socket_new());
    for (size_t i = 0; i < COUNT(crowd); i++)
        crowd[i] = send_bytes(dial(daemon), bytes_of(openings[i % COUNT(openings)]));
    expect_status(get(daemon->guest, "/info"), 200);
    micros patience = clock_now() + CUT_OFF_PATIENCE;
    for (size_t first = 0; first < COUNT(crowd);) {
        expect(clock_now() < patience, "this is still open: %s", openings[first % COUNT(openings)]);
        if (is_cut(crowd[first], 500))
            first++;
        else
            for (size_t i = first; i < COUNT(crowd); i++)
                send(crowd[i], "x", 1, MSG_DONTWAIT);
    }
    await_text(stream, ": heartbeat");
    ck_assert(!is_cut(stream, 0));
    expect_only(daemon->guest, "world", NO_CHUNKS);
}

TEST(a_client_that_never_reads_is_cut_off)
{
    struct daemon *daemon = cap_memory(serve(), 32);
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 8, 8}, 1));
    /* The tile is small enough for the shortest deadline, and its copies overfill the kernel. */
    size_t copies = 12 * MIB / expect_status(get(daemon->guest, TILE), 200).body.size;
    int descriptors = count_descriptors(daemon), deaf = dial_narrow(daemon);
    micros patience = clock_now() + CUT_OFF_PATIENCE;
    while (copies--)
        send_get(deaf, TILE);
    expect_status(read_head(deaf), 200);
    expect_status(get(daemon->guest, TILE), 200);
    for (; count_descriptors(daemon) > descriptors; usleep(100 * MILLISECOND))
        expect(clock_now() < patience, "the connection is still open");
}
