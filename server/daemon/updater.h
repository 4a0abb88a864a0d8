/* The thread that gives a running service new settings: when the config is read again, when the
 * store's settings change, and when a source or a dimension appears. Looking at a source can take
 * long, and the loop goes on answering meanwhile. */
#pragma once

#include "server/config/options.h"
#include "server/daemon/service.h"

/* A waiter is told, on the updater's thread, when what the store says has taken effect. */
struct update_waiter {
    void (*done)(struct update_waiter *waiter, const struct fault *fault); /* or NULL */
    struct update_waiter *prev, *next;
};

/* Applies the service's first settings, and sets its `updater`. The options must outlive that. */
bool updater_start(struct service *service, const struct options *options, struct fault *err);
/* Reads the config again, and logs the outcome. */
void updater_reload(struct updater *updater);
/* Describes the maps anew. It fails once the updater is stopping. */
bool updater_refresh(struct updater *updater, struct update_waiter *waiter, struct fault *err);
/* The loop must go on turning until the updater has ended, for an update may be under way. */
void updater_stop(struct updater *updater);
bool updater_has_ended(const struct updater *updater);
/* Waits for an updater that has been stopped. */
void updater_free(struct updater *updater);
