#include "core/sync/background.h"

#include "core/base/priority.h"
#include "core/base/thread.h"

#include <semaphore.h>
#include <unistd.h>

/* The two threads take turns, so each has the sink and the fields to itself while it runs. */
struct background {
    pthread_t thread;
    pid_t reader;    /* It is 0 if the system gave no thread. */
    micros deadline; /* It is NEVER once the priority is low. */
    sem_t to_caller, to_reader;

    struct sink sink;
    const struct source *source;
    const struct part *part; /* NULL ends the thread. */
    struct patch *patch;     /* It is NULL once the reading has ended. */
    struct fault *err;
    bool ok;
};

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0) /* interrupted */
        continue;
}

static void hand_over(struct background *background)
{
    sem_post(&background->to_caller);
    await(&background->to_reader);
}

static bool pass_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    struct background *background = CONTAINER(sink, struct background, sink);
    background->patch = patch;
    background->err = err;
    hand_over(background);
    return background->ok;
}

static void *read_parts(void *argument)
{
    struct background *background = argument;
    background->reader = gettid();
    for (hand_over(background); background->part; hand_over(background)) {
        const struct part *part = background->part;
        background->ok = part->read(background->source, part, &background->sink, background->err);
        background->patch = NULL;
    }
    return NULL;
}

struct background *background_new(micros deadline)
{
    struct background *background = NEW(struct background);
    background->deadline = deadline;
    sem_init(&background->to_caller, 0, 0);
    sem_init(&background->to_reader, 0, 0);
    struct fault ignored; /* Without a thread, only the priority is lost. */
    if (thread_start(&background->thread, "reader", read_parts, background, &ignored))
        await(&background->to_caller);
    return background;
}

void background_free(struct background *background)
{
    if (!background)
        return;
    background->part = NULL;
    sem_post(&background->to_reader);
    if (background->reader)
        pthread_join(background->thread, NULL);
    sem_destroy(&background->to_caller);
    sem_destroy(&background->to_reader);
    free(background);
}

static void lower_if_due(struct background *background)
{
    if (clock_now() < background->deadline)
        return;
    priority_lower(background->reader);
    background->deadline = NEVER;
}

static void let_reader_run(struct background *background)
{
    lower_if_due(background);
    sem_post(&background->to_reader);
    for (; background->deadline != NEVER; lower_if_due(background)) {
        /* The wait is on the calendar's clock, which the sanitizers know of. */
        struct timespec until =
            micros_to_timespec(clock_calendar() + background->deadline - clock_now());
        if (sem_timedwait(&background->to_caller, &until) == 0)
            return;
    }
    await(&background->to_caller);
}

bool background_read(struct background *background, const struct source *source,
                     const struct part *part, struct sink *sink, struct fault *err)
{
    if (!background->reader)
        return part->read(source, part, sink, err);
    background->source = source;
    background->part = part;
    background->err = err;
    do {
        background->sink = *sink;
        background->sink.take = pass_patch;
        let_reader_run(background);
        background->sink.take = sink->take;
        *sink = background->sink;
        if (background->patch)
            background->ok = sink->take(sink, background->patch, background->err);
    } while (background->patch);
    return background->ok;
}
