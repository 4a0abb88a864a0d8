#pragma once

#include <stdint.h>
#include <time.h>

/* Times are microseconds, on a clock that never steps back. */
typedef int64_t micros;

#define MILLISECOND ((micros)1000)
#define SECOND (1000 * MILLISECOND)
#define NEVER INT64_MAX

static inline micros micros_of(struct timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec / 1000;
}

static inline struct timespec micros_to_timespec(micros time)
{
    return (struct timespec){time / SECOND, time % SECOND * 1000};
}

static inline micros clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return micros_of(now);
}

/* Gives the time since 1970. */
static inline micros clock_calendar(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return micros_of(now);
}

static inline void clock_sleep(micros time)
{
    struct timespec span = micros_to_timespec(time);
    nanosleep(&span, NULL);
}
