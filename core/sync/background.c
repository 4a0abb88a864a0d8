#include "core/sync/background.h"

#include "core/base/priority.h"
#include "core/base/thread.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

/* The two threads take turns, so each has the sink and the fields to itself while it runs. */
struct relay {
    struct sink sink;
    const struct source *source;
    const struct part *part;
    _Atomic pid_t reader;
    sem_t to_caller, to_reader;
    struct patch *patch; /* It is NULL once the reading has ended. */
    struct fault *err;
    bool ok;
};

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0) /* interrupted */
        continue;
}

static bool pass_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct relay *relay = CONTAINER(sink, struct relay, sink);
    relay->patch = patch;
    relay->err = err;
    sem_post(&relay->to_caller);
    await(&relay->to_reader);
    return relay->ok;
}

static void *read_part(void *argument)
{
    struct relay *relay = argument;
    struct fault *err = relay->err;
    relay->reader = gettid();
    bool ok = relay->part->read(relay->source, relay->part, &relay->sink, err);
    relay->ok = ok;
    relay->patch = NULL;
    sem_post(&relay->to_caller);
    await(&relay->to_reader); /* Until then, the thread's id stays its own. */
    return NULL;
}

static void await_reader(struct relay *relay, micros *deadline)
{
    while (*deadline != NEVER) {
        micros now = clock_now();
        if (now >= *deadline && relay->reader) {
            priority_lower(relay->reader);
            *deadline = NEVER;
            break;
        }
        /* The wait is on the calendar's clock, which the sanitizers know of. */
        struct timespec until = micros_to_timespec(
            clock_calendar() + (now < *deadline ? *deadline - now : MILLISECOND / 10));
        if (sem_timedwait(&relay->to_caller, &until) == 0)
            return;
    }
    await(&relay->to_caller);
}

bool background_read(const struct source *source, const struct part *part, struct sink *sink,
                     micros deadline, struct fault *err)
{
    struct relay relay = {*sink, source, part, .err = err};
    relay.sink.take = pass_patch;
    sem_init(&relay.to_caller, 0, 0);
    sem_init(&relay.to_reader, 0, 0);
    pthread_t thread;
    struct fault ignored; /* Without a thread, only the priority is lost. */
    bool has_thread = thread_start(&thread, "reader", read_part, &relay, &ignored);
    for (bool is_reading = has_thread; is_reading; sem_post(&relay.to_reader)) {
        await_reader(&relay, &deadline);
        relay.sink.take = sink->take;
        *sink = relay.sink;
        is_reading = relay.patch;
        if (is_reading)
            relay.ok = sink->take(sink, relay.patch, relay.err);
        relay.sink = *sink;
        relay.sink.take = pass_patch;
    }
    if (has_thread)
        pthread_join(thread, NULL);
    sem_destroy(&relay.to_caller);
    sem_destroy(&relay.to_reader);
    return has_thread ? relay.ok : part->read(source, part, sink, err);
}
