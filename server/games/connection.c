#include "server/games/connection.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define CONNECT_PATIENCE (5 * SECOND)

enum {
    READ_BYTES = 16384
};

/* Waits for the socket, and gives 0, ETIMEDOUT or ECANCELED. With no events it only waits. */
static int await(const struct connection *connection, short events, micros deadline)
{
    struct pollfd watched[] = {{connection->stop, POLLIN, 0},
                               {events ? connection->socket : -1, events, 0}};
    int ready;
    do {
        micros left = deadline - clock_now();
        struct timespec timeout = micros_to_timespec(MAX(left, 0));
        ready = ppoll(watched, COUNT(watched), &timeout, NULL);
    } while (ready < 0 && errno == EINTR);
    return watched[0].revents ? ECANCELED : ready > 0 ? 0 : ETIMEDOUT;
}

/* Gives 0 or an errno. */
static int connect_to(struct connection *connection, const struct addrinfo *place)
{
    connection_close(connection);
    connection->socket = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (connection->socket < 0 ||
        (connect(connection->socket, place->ai_addr, place->ai_addrlen) != 0 &&
         errno != EINPROGRESS))
        return errno;
    int error = await(connection, POLLOUT, clock_now() + CONNECT_PATIENCE);
    if (!error)
        getsockopt(connection->socket, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    return error;
}

bool connection_open(struct connection *connection, const struct address *address,
                     struct fault *err)
{
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%d", address->port);
    struct addrinfo *places;
    int unknown =
        getaddrinfo(address->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (unknown)
        return fail(err, FAULT_BUSY, "cannot find the host: %s", gai_strerror(unknown));
    int error = EHOSTUNREACH;
    for (const struct addrinfo *place = places; place && error; place = place->ai_next)
        error = connect_to(connection, place);
    freeaddrinfo(places);
    return !error || fail(err, FAULT_BUSY, "cannot connect: %s", strerror(error));
}

void connection_close(struct connection *connection)
{
    if (connection->socket >= 0)
        close(connection->socket);
    connection->socket = -1;
    buffer_clear(&connection->received);
}

static bool fail_as_lost(struct fault *err)
{
    return fail(err, FAULT_BUSY, "the game has closed the connection");
}

/* Commands are short and each awaits its answer, so the socket always has room for one. */
bool connection_send(struct connection *connection, const void *bytes, size_t size,
                     struct fault *err)
{
    return send(connection->socket, bytes, size, MSG_NOSIGNAL) == (ssize_t)size ||
           fail_as_lost(err);
}

bool connection_receive(struct connection *connection, micros deadline, struct fault *err)
{
    int error = await(connection, POLLIN, deadline);
    if (error)
        return error == ETIMEDOUT || fail(err, FAULT_BUSY, "stopped");
    ssize_t size =
        recv(connection->socket, buffer_reserve(&connection->received, READ_BYTES), READ_BYTES, 0);
    if (size > 0)
        connection->received.size += (size_t)size;
    return size > 0 || (size < 0 && errno == EAGAIN) || fail_as_lost(err);
}

void connection_consume(struct connection *connection, size_t size)
{
    struct buffer *received = &connection->received;
    received->size -= size;
    if (received->size)
        memmove(received->bytes, received->bytes + size, received->size);
}

bool connection_pause(struct connection *connection, micros until, struct fault *err)
{
    return await(connection, 0, until) != ECANCELED || fail(err, FAULT_BUSY, "stopped");
}
