/* This module follows each Minecraft block from its state file, through its model and that model's
 * parents, to the texture on its top. */
#pragma once

#include "core/source/textures/jars.h"
#include "core/source/textures/swatches.h"

/* The game's own blocks are left out if the built-in table has them. */
void swatches_add_jars(struct swatches *swatches, const struct jars *jars);
