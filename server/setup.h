/* Bringing settings and a store together, for the commands that write. */
#pragma once

#include "server/settings.h"

/* Refuses sources that are missing, unknown or at odds before anything is created. Then opens the
 * store, creates the settings' maps in it, and adds its other maps to the settings. */
struct store *setup_open_store(struct settings *settings, const char *holder, struct fault *err);
