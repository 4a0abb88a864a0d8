#include "server/http/linger.h"

#include "core/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#define LINGER_TIME (10 * SECOND)

struct lingerer {
    int socket;
    micros deadline; /* The deadline is 0 in a free slot. */
};

struct lingerers {
    struct loop_watch watch;
    struct lingerer slots[LINGERERS_MAX];
};

static void close_lingerer(struct lingerers *lingerers, struct lingerer *lingerer)
{
    epoll_ctl(lingerers->watch.descriptor, EPOLL_CTL_DEL, lingerer->socket, NULL);
    close(lingerer->socket);
    lingerer->deadline = 0;
}

static void discard_input(struct loop_watch *watch)
{
    static char sink[1 << 18];
    struct epoll_event events[LINGERERS_MAX];
    for (int i = epoll_wait(watch->descriptor, events, LINGERERS_MAX, 0); i-- > 0;) {
        struct lingerer *lingerer = events[i].data.ptr;
        ssize_t got = recv(lingerer->socket, sink, sizeof sink, MSG_TRUNC | MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EAGAIN))
            close_lingerer(CONTAINER(watch, struct lingerers, watch), lingerer);
    }
}

struct lingerers *lingerers_new(struct loop *loop, struct fault *err)
{
    struct lingerers *lingerers = NEW(struct lingerers);
    lingerers->watch = (struct loop_watch){epoll_create1(EPOLL_CLOEXEC), discard_input};
    if (loop_watch(loop, &lingerers->watch, "closing connections", err))
        return lingerers;
    free(lingerers);
    return NULL;
}

void lingerers_free(struct lingerers *lingerers)
{
    lingerers_expire(lingerers, NEVER);
    close(lingerers->watch.descriptor);
    free(lingerers);
}

void lingerers_add(struct lingerers *lingerers, int socket)
{
    struct lingerer *slot = lingerers->slots, *end = slot + LINGERERS_MAX;
    while (slot < end && slot->deadline)
        slot++;
    int copy = slot < end ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy < 0)
        return;
    *slot = (struct lingerer){copy, clock_now() + LINGER_TIME};
    if (epoll_ctl(lingerers->watch.descriptor, EPOLL_CTL_ADD, copy,
                  &(struct epoll_event){EPOLLIN, {.ptr = slot}}) != 0)
        close_lingerer(lingerers, slot);
}

void lingerers_expire(struct lingerers *lingerers, micros now)
{
    for (struct lingerer *slot = lingerers->slots; slot < lingerers->slots + LINGERERS_MAX; slot++)
        if (slot->deadline && slot->deadline <= now)
            close_lingerer(lingerers, slot);
}
