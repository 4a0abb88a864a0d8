/* On a map whose game calls north or south `z`, a marker may be written in the game's own x, y and
 * z, where y is the height. */
#pragma once

#include "server/config/settings.h"

/* Turns the fields of a marker or a patch that has a "z" into ours. */
bool game_position_convert(const struct map_settings *map, json_t *fields, struct fault *err);
