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
    struct loop_watch bell;
    struct loop_watch *watches[WATCHES_MAX];
    size_t watch_count;

    pthread_mutex_t lock; /* guards the letters */
    struct letter *letters;
};

static void open_letters(struct loop_watch *bell)
{
    struct loop *loop = CONTAINER(bell, struct loop, bell);
    eventfd_t rings;
    eventfd_read(bell->descriptor, &rings);
    pthread_mutex_lock(&loop->lock);
    struct letter *letters = loop->letters, *letter, *next;
    loop->letters = NULL;
    pthread_mutex_unlock(&loop->lock);
    DL_FOREACH_SAFE (letters, letter, next)
        letter->open(letter);
}

struct loop *loop_new(void)
{
    struct loop *loop = NEW(struct loop);
    pthread_mutex_init(&loop->lock, NULL);
    loop->bell = (struct loop_watch){eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), open_letters};
    loop_watch(loop, &loop->bell);
    return loop;
}

void loop_free(struct loop *loop)
{
    close(loop->bell.descriptor);
    free(loop);
}

void loop_post(struct loop *loop, struct letter *letter)
{
    pthread_mutex_lock(&loop->lock);
    bool is_first = !loop->letters;
    DL_APPEND(loop->letters, letter);
    pthread_mutex_unlock(&loop->lock);
    if (is_first)
        eventfd_write(loop->bell.descriptor, 1);
}

void loop_watch(struct loop *loop, struct loop_watch *watch)
{
    assert(loop->watch_count < WATCHES_MAX);
    loop->watches[loop->watch_count++] = watch;
}

void loop_turn(struct loop *loop, micros deadline)
{
    struct pollfd waits[WATCHES_MAX];
    size_t count = loop->watch_count;
    for (size_t i = 0; i < count; i++)
        waits[i] = (struct pollfd){.fd = loop->watches[i]->descriptor, .events = POLLIN};
    struct timespec patience = micros_to_timespec(MAX(deadline - clock_now(), 0));
    ppoll(waits, count, &patience, NULL);
    for (size_t i = 0; i < count; i++)
        if (waits[i].revents && loop->watches[i]->ready)
            loop->watches[i]->ready(loop->watches[i]);
}
