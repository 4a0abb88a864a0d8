/* An event is one server-sent event. Once it has reached the loop, only the loop uses it. */
#pragma once

#include "core/store/change.h"

struct event {
    int references;
    int64_t id;
    struct name map;
    struct name layer; /* The layer is "" if the event is for everyone. */
    struct audience audience;
    enum event_subject {
        SUBJECT_LAND,    /* also for a marker that is known through an explorer's land */
        SUBJECT_MARKERS, /* of the layer itself */
        SUBJECT_HISTORY
    } subject;
    micros published;
    bool is_superseded; /* It tells where a live marker was, and a later event tells otherwise. */
    size_t size;
    char text[];
};

struct event *event_of_change(const struct change *change, int64_t id);
struct event *event_reset(const struct season *season, int64_t id);
/* A control event is lines that tell of no change, such as a comment, with an id to resume from. */
struct event *event_control(const char *lines, int64_t id);
struct event *event_retain(struct event *event);
void event_release(struct event *event);
