/* These functions find the regions of each dimension. Returned paths are the caller's to free. */
#pragma once

#include "core/source/source.h"

/* The path is a world, one of its dimensions, or their region folder. Returns NULL if it has no
 * regions folder. */
char *regions_folder_of(const char *path);
bool holds_overworld(const char *world);
bool regions_are_nether(const char *regions_folder);
/* Adds the Nether, the End and the dimensions of datapacks and mods, if they have been visited. */
void find_other_dimensions(const char *world, companion_list *companions);
/* Adds an omission if the world has more dimensions than get maps by themselves. */
void note_surplus_dimensions(const char *world, struct survey *survey);
/* Adds an omission if the Nether or the End is both where the game and where Bukkit keeps it. */
void note_other_copy(const char *regions_folder, struct survey *survey);

#define NETHER_ID "minecraft:the_nether"

/* A home tells where a dimension lies in its world. It is zeroed for a bare folder of regions. */
struct dimension_home {
    char *id;         /* as the game's files name it */
    char *folder;     /* It holds the regions' folder. */
    char *world;      /* It holds level.dat. */
    char *main_world; /* It holds the players, and is `world` except on a Bukkit server. */
};

struct dimension_home dimension_home_of(const char *regions_folder);
void dimension_home_clear(struct dimension_home *home);
/* Gives the id of a dimension that has a number, as all had before 1.16. */
char *dimension_id_of_number(int number);
