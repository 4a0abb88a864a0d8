/* What the routes on seasons share. */
#pragma once

#include "server/routes/dispatch/routes.h"

/* Tells whether the map is the call's own or, with `is_for_game`, another of its game. */
bool call_concerns_map(const struct call *call, const struct map_settings *map, bool is_for_game);
void call_wake_sources(const struct call *call, const char *map, bool follows_another_season);
/* A flag that the body lacks is false. */
bool season_flag_parse(const json_t *body, const char *name, bool *value, struct fault *err);
