/* A 7 Days to Die save holds what each player has explored, in Player/. */
#pragma once

#include "core/source/source.h"

extern const struct source_kind seven_days_save;

/* Returns "player.<id>", made a valid name if the id is not one. */
struct name player_layer(const char *id);
