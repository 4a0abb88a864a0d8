/* This module finds a place's biome in a chunk of any version. */
#pragma once

#include "core/source/minecraft/sections.h"

/* x and z count from the chunk's corner, and y is the game's. The name lacks the game's own
 * namespace, and is empty if the chunk does not tell it, as for a mod's biome before 1.18. */
struct nbt_text biome_at(const struct sections *sections, int x, int y, int z);
