/* Where a world keeps the regions of each dimension. Returned paths are the caller's to free. */
#pragma once

#include "core/source/source.h"

/* For a world, one of its dimensions, or their region folder. NULL if there is none. */
char *regions_folder_of(const char *path);
bool regions_are_nether(const char *regions_folder);
/* The Nether and the End, if they have been visited. */
void find_other_dimensions(const char *world, companion_list *companions);
/* Adds an omission if the Nether or the End is both where the game and where Bukkit keeps it. */
void note_other_copy(const char *regions_folder, struct survey *survey);
