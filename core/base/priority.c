#include "core/base/priority.h"

#include "core/base/text.h"

#include <linux/ioprio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    NICEST = 19
};

static int chosen_niceness(void)
{
    const char *chosen = getenv("CHUNKMAP_NICE");
    int64_t niceness;
    if (!chosen || !text_to_integer(chosen, &niceness) || niceness > NICEST)
        return NICEST;
    return niceness < 0 ? 0 : (int)niceness;
}

bool priority_yields(void)
{
    return chosen_niceness();
}

/* Where the system refuses, the work merely goes on as it was. */
void priority_lower(pid_t thread)
{
    if (!priority_yields())
        return;
    setpriority(PRIO_PROCESS, thread, chosen_niceness());
    syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, thread, IOPRIO_PRIO_VALUE(IOPRIO_CLASS_IDLE, 0));
}

bool priority_is_low(void)
{
    return getpriority(PRIO_PROCESS, gettid()) > getpriority(PRIO_PROCESS, getpid());
}
