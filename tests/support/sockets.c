#include "tests/support/sockets.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FIRST_SOCKET = 256,
    HEAD_MAX = 4096,
};

int socket_new(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    int low = socket(AF_INET, SOCK_STREAM, 0), high = fcntl(low, F_DUPFD_CLOEXEC, FIRST_SOCKET);
    expect(high >= 0, "cannot make a socket: %m; `ulimit -Hn` is %ju", (uintmax_t)limit.rlim_max);
    close(low);
    return high;
}

int socket_connect(int socket, const struct daemon *daemon)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(daemon->port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    expect(connect(socket, (struct sockaddr *)&address, sizeof address) == 0, "cannot connect: %m");
    return socket;
}

int dial(const struct daemon *daemon)
{
    return socket_connect(socket_new(), daemon);
}

int dial_narrow(const struct daemon *daemon)
{
    int socket = socket_new();
    setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &(int){HEAD_MAX}, sizeof(int));
    return socket_connect(socket, daemon);
}

void socket_reset(int socket)
{
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    close(socket);
}

int send_bytes(int socket, struct bytes bytes)
{
    expect(write(socket, bytes.data, bytes.size) == (ssize_t)bytes.size, "cannot send: %m");
    return socket;
}

int send_head(int socket, const char *method, const char *path, const char *headers)
{
    return send_bytes(
        socket, bytes_of(text("%s %s HTTP/1.1\r\nHost: test\r\n%s\r\n", method, path, headers)));
}

int send_get(int socket, const char *path)
{
    return send_head(socket, "GET", path, AS_ADMIN);
}

struct reply offer_body(int socket, const char *path, size_t size)
{
    return read_reply(
        send_head(socket, "POST", path,
                  text(AS_ADMIN "Content-Length: %zu\r\nExpect: 100-continue\r\n", size)));
}

struct reply read_head(int socket)
{
    char head[HEAD_MAX] = "";
    struct reply reply = {"a bare request", 0, bytes_of(""), bytes_of("")};
    for (size_t size = 0; !strstr(head, "\r\n\r\n");) {
        ssize_t got = recv(socket, head + size, sizeof head - 1 - size, MSG_PEEK);
        if (got <= 0)
            return reply;
        char *end = strstr(head, "\r\n\r\n");
        if (end)
            end[4] = '\0';
        size += recv(socket, head + size, strlen(head + size), 0);
    }
    expect(text_starts_with(head, "HTTP/1.1 "), "a reply starts with: %s", head);
    reply.status = (int)strtol(head + strlen("HTTP/1.1 "), NULL, 10);
    reply.headers = bytes_of(head);
    return reply;
}

struct reply read_reply(int socket)
{
    struct reply reply = read_head(socket);
    const char *length = header(reply, "Content-Length");
    size_t size = length ? strtoul(length, NULL, 10) : 0;
    reply.body = (struct bytes){scratch(size), size};
    expect(!size || recv(socket, reply.body.data, size, MSG_WAITALL) == (ssize_t)size,
           "a body of %zu bytes is cut short", size);
    return reply;
}

void await_text(int socket, const char *part)
{
    struct buffer seen = {0};
    size_t from = 0, length = strlen(part);
    do {
        from = seen.size > length ? seen.size - length : 0;
        ssize_t got = read(socket, buffer_reserve(&seen, HEAD_MAX), HEAD_MAX);
        expect(got > 0, "the connection ended before \"%s\"", part);
        seen.size += got;
    } while (!memmem(seen.bytes + from, seen.size - from, part, length));
    buffer_clear(&seen);
}

bool is_cut(int socket, int milliseconds)
{
    return poll(&(struct pollfd){socket, POLLRDHUP, 0}, 1, milliseconds) > 0;
}

void expect_busy(struct reply reply, const char *cause)
{
    expect_header(expect_problem(reply, 503, cause), "Retry-After", "1");
}

void freeze(const struct daemon *daemon)
{
    kill(daemon->process.pid, SIGSTOP);
    waitpid(daemon->process.pid, NULL, WUNTRACED);
}

void thaw(const struct daemon *daemon)
{
    kill(daemon->process.pid, SIGCONT);
}
