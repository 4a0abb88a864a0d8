/* A text component is the game's formatted text: plain up to 1.7, then JSON in a string, and NBT
 * from 1.21.5. */
#pragma once

#include "core/source/minecraft/nbt_value.h"

/* Gives its words as one trimmed line without formatting, for the caller to free. What the game
 * would translate is left out. */
char *text_component_read(struct nbt_value component);
