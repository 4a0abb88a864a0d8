/* These functions find the regions of each dimension. Returned paths are the caller's to free. */
#pragma once

#include "core/source/source.h"

/* The path is a world, one of its dimensions, or their region folder. Returns NULL if it has no
 * regions folder. */
char *regions_folder_of(const char *path);
bool regions_are_nether(const char *regions_folder);
/* Adds the Nether and the End, if they have been visited. */
void find_other_dimensions(const char *world, companion_list *companions);
/* Adds an omission if the Nether or the End is both where the game and where Bukkit keeps it. */
void note_other_copy(const char *regions_folder, struct survey *survey);
