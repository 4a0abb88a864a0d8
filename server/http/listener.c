#include "server/http/listener.h"

#include "core/base/text.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

bool address_parse(struct address *address, const char *text, struct fault *err)
{
    const char *colon = strrchr(text, ':');
    int64_t port;
    if (!colon || colon == text || colon - text >= (int)sizeof address->host ||
        !text_to_integer(colon + 1, &port) || port < 0 || port > UINT16_MAX)
        return fail(
            err, FAULT_INVALID,
            "\"%.300s\" is not HOST:PORT, such as 127.0.0.1:8190, 0.0.0.0:8190 or [::]:8190", text);
    int brackets = text[0] == '[' && colon[-1] == ']';
    snprintf(address->host, sizeof address->host, "%.*s", (int)(colon - text) - 2 * brackets,
             text + brackets);
    address->port = (int)port;
    return true;
}

char *address_url(const struct address *address)
{
    bool is_ipv6 = strchr(address->host, ':');
    return text_format("http://%s%s%s:%d/", is_ipv6 ? "[" : "", address->host, is_ipv6 ? "]" : "",
                       address->port);
}

static int listen_on(const struct addrinfo *place)
{
    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), yes = 1;
    if (listener < 0)
        return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (bind(listener, place->ai_addr, place->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static int port_of(int listener)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char port[NI_MAXSERV] = "";
    getsockname(listener, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    return (int)strtol(port, NULL, 10);
}

int listener_open(struct address *address, struct fault *err)
{
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%d", address->port);
    struct addrinfo *places;
    int unknown =
        getaddrinfo(address->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    int listener = unknown ? -1 : listen_on(places);
    if (listener < 0)
        fault_set(err, FAULT_SYSTEM, "cannot listen on port %s of %s: %s", port, address->host,
                  unknown ? gai_strerror(unknown) : strerror(errno));
    else
        address->port = port_of(listener);
    if (!unknown)
        freeaddrinfo(places);
    return listener;
}
