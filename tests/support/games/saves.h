/* The explored-map files of 7 Days to Die. */
#pragma once

#include "tests/support/pictures.h"

/* The time that every file gets: one that has long settled. */
#define SAVED_AT ((time_t)1600000000)

/* A `<player>.map` of version 1, 2 or 3. */
void write_map_file(const char *path, int version, struct chunks chunks);
/* Replaces each `r.<x>.<y>.7rm` of a player's folder that the chunks fall in. */
void write_regions(const char *folder, struct chunks chunks);
