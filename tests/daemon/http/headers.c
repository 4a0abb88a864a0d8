/* These requests have heads that are large, or that repeat a header. */
#include "tests/support/api.h"
#include "tests/support/sockets.h"
#include "tests/support/usage.h"

#include <unistd.h>

#define TILE "/tiles/0/0/0"

enum {
    HEAD_BYTES_MAX = 16 * 1024,
    BROWSER_HEADERS = 30
};

static const char *repeat(const char *piece, size_t size)
{
    char *all = scratch(size + 1);
    for (size_t i = 0; i < size; i++)
        all[i] = piece[i % strlen(piece)];
    return all;
}

TEST(an_etag_counts_on_any_line_of_if_none_match)
{
    struct daemon *daemon = serve();
    const char *known = text("if-none-match: %s", header(get(daemon->guest, TILE), "ETag"));
    const char *other = "If-None-Match: \"other\"";
    expect_status(ask(daemon->guest, (struct request){"GET", TILE, .headers = {other, known}}),
                  304);
    expect_status(ask(daemon->guest, (struct request){"GET", TILE, .headers = {known, other}}),
                  304);
    expect_status(ask(daemon->guest, (struct request){"GET", TILE, .headers = {other, other}}),
                  200);
}

static struct bytes head_with_cookies(const char *path, const char *cookie, size_t size)
{
    const char *start = text("GET %s HTTP/1.1\r\nHost: test\r\n%sCookie: ", path,
                             repeat("A: 1\r\n", BROWSER_HEADERS * strlen("A: 1\r\n")));
    return bytes_of(text("%s%s\r\n\r\n", start, repeat(cookie, size - strlen(start) - 4)));
}

/* The first row has one long cookie, and the second has over a hundred. */
TEST_ROWS(cookies_may_fill_the_head_up_to_its_limit, 2)
{
    static const char *const paths[] = {"/", "/overview?max=64&layers=world", "/info"};
    const char *cookie = row ? text("a=%s; b", repeat("x", 100)) : "x";
    struct daemon *daemon = serve();
    int client = dial(daemon);
    for (size_t i = 0; i < COUNT(paths); i++)
        for (size_t size = HEAD_BYTES_MAX / 2; size <= HEAD_BYTES_MAX; size += 1024)
            expect_status(read_reply(send_bytes(client, head_with_cookies(paths[i], cookie, size))),
                          200);
    expect_problem(
        read_reply(send_bytes(client, head_with_cookies("/", cookie, HEAD_BYTES_MAX + 1))), 431,
        "16 KiB");
}

TEST(a_head_of_any_size_past_the_limit_is_answered)
{
    struct daemon *daemon = serve();
    for (size_t size = HEAD_BYTES_MAX + 1; size < HEAD_BYTES_MAX + 4096; size += 64) {
        int client = send_bytes(dial(daemon), head_with_cookies("/info", "x", size));
        int status = read_reply(client).status;
        expect(status == 431, "%zu bytes gave %d", size, status);
        close(client);
    }
}

/* This holds whatever libmicrohttpd is installed to what hide_query() assumes of it. */
TEST(countless_parameters_are_refused_and_their_connection_is_closed)
{
    struct daemon *daemon = serve();
    int descriptors = count_descriptors(daemon);
    for (size_t size = 200; size < HEAD_BYTES_MAX; size *= 2) {
        int client = send_get(dial(daemon), text("/info?%s", repeat("a&", size)));
        int status = read_reply(client).status;
        expect(status == 422 || status == 414 || status == 431, "%zu bytes gave %d", size, status);
        close(client);
    }
    await_descriptors(daemon, descriptors);
}
