/* This module makes swatches of whatever a user names: Minecraft's jars and resource packs, and
 * folders that hold those or Luanti's games and mods. */
#pragma once

#include "core/source/textures/swatches.h"

/* Fails if a path cannot be read. What is wrong inside a folder or a jar is only skipped. */
bool swatches_gather(struct swatches *swatches, char *const *paths, int count, struct fault *err);
