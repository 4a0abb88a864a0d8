/* Signs that opt in, and named banners if they are wanted, become markers. */
#pragma once

#include "core/source/minecraft/markers/marking.h"

/* Adds the markers of a chunk's list of block entities, and returns whether it has any. */
bool signs_add(const struct marking *marking, struct nbt block_entities, const struct part *part,
               struct sink *sink);
