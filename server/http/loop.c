#include "server/http/loop.h"

#include "core/base/hash_table.h"
#include "core/base/memory.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    WATCHES_MAX = 8
};

struct loop {
    struct loop_watch wakeup;
    struct loop_watch *watches[WATCHES_MAX];
    size_t watch_count;

    pthread_mutex_t lock; /* The lock guards the messages. */
    struct loop_message *messages;
};

static void handle_messages(struct loop_watch *wakeup)
{
    struct loop *loop = CONTAINER(wakeup, struct loop, wakeup);
    eventfd_t count;
    eventfd_read(wakeup->descriptor, &count);
    pthread_mutex_lock(&loop->lock);
    struct loop_message *messages = loop->messages, *message, *next;
    loop->messages = NULL;
    pthread_mutex_unlock(&loop->lock);
    DL_FOREACH_SAFE (messages, message, next)
        message->handle(message);
}

struct loop *loop_new(struct fault *err)
{
    struct loop *loop = NEW(struct loop);
    pthread_mutex_init(&loop->lock, NULL);
    loop->wakeup = (struct loop_watch){eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), handle_messages};
    if (loop_watch(loop, &loop->wakeup, "waking the event loop", err))
        return loop;
    free(loop);
    return NULL;
}

void loop_free(struct loop *loop)
{
    close(loop->wakeup.descriptor);
    free(loop);
}

void loop_post(struct loop *loop, struct loop_message *message)
{
    pthread_mutex_lock(&loop->lock);
    bool is_first = !loop->messages;
    DL_APPEND(loop->messages, message);
    pthread_mutex_unlock(&loop->lock);
    if (is_first)
        eventfd_write(loop->wakeup.descriptor, 1);
}

bool loop_watch(struct loop *loop, struct loop_watch *watch, const char *purpose, struct fault *err)
{
    if (watch->descriptor < 0)
        return fail_errno(err, "create a descriptor for", purpose);
    assert(loop->watch_count < WATCHES_MAX);
    loop->watches[loop->watch_count++] = watch;
    return true;
}

void loop_turn(struct loop *loop, micros deadline)
{
    struct pollfd waits[WATCHES_MAX];
    size_t count = loop->watch_count;
    for (size_t i = 0; i < count; i++)
        waits[i] = (struct pollfd){.fd = loop->watches[i]->descriptor, .events = POLLIN};
    struct timespec timeout = micros_to_timespec(MAX(deadline - clock_now(), 0));
    ppoll(waits, count, &timeout, NULL);
    for (size_t i = 0; i < count; i++)
        if (waits[i].revents && loop->watches[i]->ready)
            loop->watches[i]->ready(loop->watches[i]);
}
