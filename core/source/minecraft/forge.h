/* Before 1.13, Forge gave the blocks of mods numbers, which differ from world to world. */
#pragma once

#include "core/source/colors.h"
#include "core/source/minecraft/nbt_value.h"

/* Reads a world's level.dat, or the game's copy of the one before. Without either, or if the world
 * is NULL, the root is empty. */
struct nbt_value level_read(const char *world, struct buffer *plain);
/* Names the numbers that level.dat lists, except those that have a colour as legacy:<number>. */
void forge_name_numbers(struct nbt_value level, struct colors *colors);
