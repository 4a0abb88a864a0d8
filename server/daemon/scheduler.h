/* The thread that takes moments when they are due, thins them out, keeps history under its cap, and
 * finishes the store's maintenance where a request could not. */
#pragma once

#include "core/store/store.h"
#include "server/config/settings.h"

/* A scheduler does nothing until it is configured. */
struct scheduler *scheduler_start(struct store *store, struct fault *err);
void scheduler_stop(struct scheduler *scheduler);

/* Copies what it needs. */
void scheduler_configure(struct scheduler *scheduler, const struct settings *settings);
