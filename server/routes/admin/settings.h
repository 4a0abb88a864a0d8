/* What the routes that change a map's settings share. */
#pragma once

#include "server/routes/dispatch/routes.h"

/* Merges checked choices into those that the store keeps. A null removes one. */
void choices_save(struct db *db, const char *map, const json_t *choices);
/* Checks choices for a map, and drops those that only repeat what a flag or the config has fixed.
 */
bool choices_check(json_t *choices, const struct settings *settings, const struct map_settings *map,
                   struct fault *err);
/* Waits until what the call has stored is in force. */
bool call_await_settings(struct call *call, call_step *next, struct fault *err);
/* Moves the call to the settings in force, and to that map, or the default one if it is gone. */
void call_take_new_settings(struct call *call, const char *id);
