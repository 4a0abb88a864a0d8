#include "core/sync/watch.h"

#include "core/base/log.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <unistd.h>

#define QUIET_TIME (25 * MILLISECOND)
#define BURST_TIME_MAX (500 * MILLISECOND)
#define EVENTS                                                                                     \
    (IN_MODIFY | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF)

struct watch {
    int changes, interruptions;
    int latest; /* The system numbers watches upwards. */
    bool has_warned;
};

struct watch *watch_new(struct fault *err)
{
    int interruptions = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (interruptions < 0) {
        fault_set_errno(err, "create", "an eventfd");
        return NULL;
    }
    struct watch *watch = NEW(struct watch);
    *watch = (struct watch){.changes = -1, .interruptions = interruptions};
    return watch;
}

void watch_free(struct watch *watch)
{
    if (watch->changes >= 0)
        close(watch->changes);
    close(watch->interruptions);
    free(watch);
}

bool watch_add(struct watch *watch, const text_list *folders)
{
    int before = watch->latest;
    list_each (folder, folders) {
        if (watch->changes < 0)
            watch->changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
        int number = watch->changes < 0 ? -1 : inotify_add_watch(watch->changes, *folder, EVENTS);
        if (number < 0 && errno != ENOENT && !watch->has_warned) {
            log_warning("cannot watch %s (%m); its changes will show at the next rescan", *folder);
            watch->has_warned = true;
        }
        watch->latest = MAX(watch->latest, number);
    }
    return watch->latest > before;
}

void watch_interrupt(struct watch *watch)
{
    eventfd_write(watch->interruptions, 1);
}

/* Which file it was does not matter: stamps tell. */
static bool drain(int descriptor)
{
    enum {
        READS_MAX = 64
    }; /* A folder may never fall quiet. */
    char events[4096];
    int reads = 0;
    while (reads < READS_MAX && read(descriptor, events, sizeof events) > 0)
        reads++;
    return reads > 0;
}

bool watch_wait(struct watch *watch, micros deadline)
{
    struct pollfd waits[] = {{watch->changes, POLLIN, 0}, {watch->interruptions, POLLIN, 0}};
    bool changed = false;
    for (micros until = deadline;;) {
        struct timespec patience = micros_to_timespec(MAX(until - clock_now(), 0));
        ppoll(waits, COUNT(waits), &patience, NULL);
        bool more = drain(watch->changes);
        if (more && !changed)
            deadline = clock_now() + BURST_TIME_MAX;
        changed |= more;
        if (drain(watch->interruptions) || !more || clock_now() >= deadline)
            return changed;
        until = clock_now() + QUIET_TIME;
    }
}
