/* This module knows how each biome tints grass, leaves and water. */
#pragma once

#include "core/source/colors.h"
#include "core/source/minecraft/nbt.h"

/* The name is one that biome_at() gives. Returns false for a mod's biome, which gets the tints of
 * the game's biome that its name suggests. */
bool biome_find_tints(struct nbt_text name, struct tints *tints);
