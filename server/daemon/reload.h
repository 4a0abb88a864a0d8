/* Reading the configuration again. It runs on a thread of its own, since looking at a source can
 * take long, and the loop goes on answering meanwhile. */
#pragma once

#include "server/config/options.h"
#include "server/daemon/service.h"

/* `at_start` are the settings that the daemon started with. All three must outlive the reload.
 * If no thread can be started, this logs why and gives NULL. */
struct reload *reload_start(struct service *service, const struct options *options,
                            const struct settings *at_start);
/* The loop asks on every turn. A reload that has ended is freed, and gives true. */
bool reload_has_ended(struct reload *reload);
