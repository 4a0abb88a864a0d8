/* No caller can take all the event streams or the room for replies, and a crowd behind one proxy
 * may use all that is free. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/sockets.h"

#define FROM(address) "X-Forwarded-For: 198.51.100.99, " address "\r\n"
#define OVERVIEW "/overview?max=4096"

enum {
    STREAMS = 6
};

static struct reply listen_as(struct daemon *daemon, int *socket, const char *headers)
{
    return read_head(send_head(*socket = dial(daemon), "GET", "/events", headers));
}

static const struct {
    const char *greedy, *same, *other;
} callers[] = {
    {FROM("192.0.2.1"), "X-Forwarded-For: 192.0.2.1\r\n", FROM("192.0.2.2")},
    {FROM("2001:db8::1"), FROM("2001:db8::2"), FROM("2001:db8:1::1")},
    {"", FROM("unknown"), AS_ADMIN},
};

TEST_ROWS(who_holds_most_streams_gives_way_down_to_an_equal_share, COUNT(callers))
{
    struct daemon *daemon = serve_config(text("{'limits':{'streams':%d}}", STREAMS));
    int held[STREAMS], socket;
    for (int i = 0; i < STREAMS; i++)
        expect_status(listen_as(daemon, &held[i], callers[row].greedy), 200);
    expect_status(listen_as(daemon, &socket, callers[row].same), 503);
    for (int i = 1; i <= STREAMS / 2; i++) {
        expect_status(listen_as(daemon, &socket, callers[row].other), 200);
        while (read_head(held[STREAMS - i]).status)
            continue;
    }
    expect_status(listen_as(daemon, &socket, callers[row].other), 503);
    expect_status(listen_as(daemon, &socket, callers[row].greedy), 503);
    expect_status(put(daemon->admin, "/markers/news", json("{'x':1,'y':2}")), 201);
    await_text(held[0], "news");
}

/* The overview is too large for the system's buffers, so a client that does not read holds it. */
static int count_unread_overviews(struct daemon *daemon, const char *headers)
{
    int count = 0;
    while (read_head(send_head(dial_narrow(daemon), "GET", OVERVIEW, headers)).status == 200)
        ck_assert_int_lt(++count, 100);
    return count;
}

TEST(unread_replies_leave_room_for_other_callers)
{
    struct daemon *daemon = serve_config("{'limits':{'in_flight_mb':64}}");
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 96, 96}, 1));
    size_t size = expect_status(get(daemon->guest, OVERVIEW), 200).body.size;
    size_t room = 48 * MIB / size;
    ck_assert_int_eq(count_unread_overviews(daemon, FROM("192.0.2.1")), 1);
    ck_assert_int_eq(count_unread_overviews(daemon, ""), room - 1);
    ck_assert_int_eq(count_unread_overviews(daemon, FROM("192.0.2.2")), 1);
}
