/* One server-sent event. Once it is on the loop, it belongs there. */
#pragma once

#include "core/store/change.h"

struct event {
    int references;
    int64_t id;
    struct name map;
    struct name layer; /* "" if it is for everyone */
    size_t size;
    char text[];
};

struct event *event_of_change(const struct change *change, int64_t id);
struct event *event_reset(const struct world *world, int64_t id);
/* A comment or other line, and an id to resume from. A browser's page sees nothing of it. */
struct event *event_aside(const char *line, int64_t id);
struct event *event_retain(struct event *event);
void event_release(struct event *event);
