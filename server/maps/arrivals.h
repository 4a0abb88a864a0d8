/* A source may arrive after the start, and a dimension may first be visited then. */
#pragma once

#include "server/config/settings.h"

/* Tells whether it is worth looking at all. */
bool maps_await_arrivals(const struct settings *given);
/* Names what the settings would have if they were loaded now, or gives NULL. The caller frees it.
 */
char *maps_find_arrivals(const struct settings *given);
