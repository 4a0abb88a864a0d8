/* Bringing settings and a store together, for the commands that write. */
#pragma once

#include "core/store/store.h"
#include "server/config/settings.h"

/* Creates its folder if need be. */
struct store *setup_open_store(struct settings *settings, const char *holder, struct fault *err);
/* Creates the settings' maps and scales their seasons. A store without maps gets `main`. */
bool setup_maps(struct store *store, struct settings *settings, struct fault *err);
