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
    LIST(watch_filter *) filters; /* by the number of the watch, which the system counts upwards */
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
    free(watch->filters.items);
    free(watch);
}

bool watch_add(struct watch *watch, const text_list *folders, watch_filter *filter)
{
    size_t before = watch->filters.count;
    list_each (folder, folders) {
        if (watch->changes < 0)
            watch->changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
        int number = watch->changes < 0 ? -1 : inotify_add_watch(watch->changes, *folder, EVENTS);
        if (number < 0 && errno != ENOENT && !watch->has_warned) {
            log_warning("cannot watch %s (%m); its changes will show at the next rescan", *folder);
            watch->has_warned = true;
        }
        if (number < 0)
            continue;
        while (watch->filters.count <= (size_t)number)
            *list_add(&watch->filters) = filter;
        if (watch->filters.items[number] != filter)
            watch->filters.items[number] = NULL;
    }
    return watch->filters.count > before;
}

void watch_interrupt(struct watch *watch)
{
    eventfd_write(watch->interruptions, 1);
}

/* Folders always matter. So does a name without a dot that comes or goes, since an event does not
 * tell a link to a folder from a file. */
static bool matters(const struct watch *watch, const struct inotify_event *event)
{
    watch_filter *filter =
        (size_t)event->wd < watch->filters.count ? watch->filters.items[event->wd] : NULL;
    return !filter || !event->len || event->mask & IN_ISDIR || filter(event->name) ||
           (event->mask & (IN_CREATE | IN_DELETE | IN_MOVE) && !strchr(event->name, '.'));
}

/* Tells whether any of the events matters. Stamps then tell which files have changed. */
static bool take_events(const struct watch *watch)
{
    enum {
        READS_MAX = 64
    }; /* A folder may never fall quiet. */
    _Alignas(struct inotify_event) char events[4096];
    bool any = false;
    ssize_t size;
    for (int i = 0; i < READS_MAX && (size = read(watch->changes, events, sizeof events)) > 0; i++)
        for (const char *next = events; next < events + size;) {
            const struct inotify_event *event = (const struct inotify_event *)next;
            any |= matters(watch, event);
            next += sizeof *event + event->len;
        }
    return any;
}

bool watch_wait(struct watch *watch, micros deadline)
{
    struct pollfd waits[] = {{watch->changes, POLLIN, 0}, {watch->interruptions, POLLIN, 0}};
    bool changed = false;
    for (micros until = deadline;;) {
        struct timespec patience = micros_to_timespec(MAX(until - clock_now(), 0));
        ppoll(waits, COUNT(waits), &patience, NULL);
        if (take_events(watch)) {
            deadline = changed ? deadline : clock_now() + BURST_TIME_MAX;
            until = MIN(deadline, clock_now() + QUIET_TIME);
            changed = true;
        }
        eventfd_t interruptions;
        if (eventfd_read(watch->interruptions, &interruptions) == 0 || clock_now() >= until)
            return changed;
    }
}
