#include "tests/support/games/generator.h"

#include "core/image/png_encoder.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

struct mock *mock_new(void)
{
    struct mock *mock = scratch(sizeof *mock);
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    mock->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    expect(mock->listener >= 0 && bind(mock->listener, (struct sockaddr *)&address, size) == 0 &&
               listen(mock->listener, SOMAXCONN) == 0 &&
               getsockname(mock->listener, (struct sockaddr *)&address, &size) == 0,
           "cannot listen: %m");
    mock->origin = text("http://127.0.0.1:%d", ntohs(address.sin_port));
    mock->template = text("%s/{level}/{x}/{y}", mock->origin);
    return mock;
}

struct asked mock_next(struct mock *mock)
{
    enum {
        HEAD_MAX = 2048
    };
    struct asked asked = {.socket = accept4(mock->listener, NULL, NULL, SOCK_CLOEXEC)};
    char *head = scratch(HEAD_MAX + 1);
    for (ssize_t size = 0, got; !strstr(head, "\r\n\r\n"); size += got)
        expect((got = read(asked.socket, head + size, HEAD_MAX - size)) > 0, "no request came");
    asked.head = head;
    asked.target = text("%.*s", (int)strcspn(head + strlen("GET "), " "), head + strlen("GET "));
    char *end;
    asked.tile.level = (int)strtol(asked.target + 1, &end, 10);
    asked.tile.x = (int32_t)strtol(end + 1, &end, 10);
    asked.tile.y = (int32_t)strtol(end + 1, &end, 10);
    mock->requests++;
    return asked;
}

struct asked mock_expect(struct mock *mock, int level, int32_t x, int32_t y)
{
    struct asked asked = mock_next(mock);
    expect(asked.tile.level == level && asked.tile.x == x && asked.tile.y == y,
           "%s was asked for, not %d/%d/%d", asked.target, level, x, y);
    return asked;
}

void mock_expect_rest(const struct mock *mock)
{
    expect(!poll(&(struct pollfd){.fd = mock->listener, .events = POLLIN}, 1, 0),
           "the generator got a request");
}

/* The daemon may hang up on a reply that it refuses. */
void answer_with(struct asked asked, int status, const char *headers, struct bytes body)
{
    const char *head = text("HTTP/1.1 %d X\r\nConnection: close\r\n%s\r\n", status, headers);
    send(asked.socket, head, strlen(head), MSG_NOSIGNAL);
    send(asked.socket, body.data, body.size, MSG_NOSIGNAL);
    close(asked.socket);
}

void answer(const struct mock *mock, struct asked asked)
{
    answer_with(asked, 200, "",
                png_of(mock_land(mock->edition, tile_window(asked.tile, TILE_BORDER))));
}

void answer_until(struct mock *mock, int descriptor)
{
    struct pollfd watched[] = {{.fd = descriptor, .events = POLLIN},
                               {.fd = mock->listener, .events = POLLIN}};
    while (poll(watched, COUNT(watched), -1) > 0 && !watched[0].revents)
        answer(mock, mock_next(mock));
}

struct reply mock_serve(struct mock *mock, const struct daemon *daemon, const char *method,
                        const char *path)
{
    int socket = send_head(dial(daemon), method, path, AS_ADMIN);
    answer_until(mock, socket);
    return read_reply(socket);
}

struct image mock_land(int edition, struct window window)
{
    struct image image = blank_image(window.area);
    for (int32_t y = window.area.south; y < window.area.north; y++)
        for (int32_t x = window.area.west; x < window.area.east; x++)
            *image_at(image, x, y) =
                RGB(x & 255, y & 255,
                    ((x >> 8) + 3 * (y >> 8) + 9 * window.level + 64 * edition) & 255);
    return image;
}

struct bytes png_of(struct image image)
{
    struct buffer png = {0};
    struct png_encoder *encoder = png_encoder_new();
    png_encode(encoder, image, &png);
    png_encoder_free(encoder);
    return bytes_from(&png);
}

struct reply expect_land(struct reply reply, int edition, struct tile_id tile)
{
    struct window window = tile_window(tile, TILE_BORDER);
    expect_status(reply, 200);
    expect_same_image(decode_png(reply.body, window.area.west, window.area.south),
                      mock_land(edition, window), "the tile");
    return reply;
}
