/* Waiting until something changes in a set of folders. */
#pragma once

#include "core/base/clock.h"
#include "core/base/file.h"

struct watch;

struct watch *watch_new(struct fault *err);
void watch_free(struct watch *watch);

/* Tells whether a file of that name matters. */
typedef bool watch_filter(const char *name);

/* Returns whether any of them is new: what happened there until now went unseen. Every file matters
 * without a filter, and in a folder that is added with two. */
bool watch_add(struct watch *watch, const text_list *folders, watch_filter *filter);
/* Ends the present or next wait. For any thread. */
void watch_interrupt(struct watch *watch);
/* Returns whether files changed. It lets a burst of changes end first. */
bool watch_wait(struct watch *watch, micros deadline);
