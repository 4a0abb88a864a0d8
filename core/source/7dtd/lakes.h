/* dtm.raw has the beds of lakes. Their surface is the blue channel of splat4.png, in blocks. */
#pragma once

#include "core/source/source.h"

/* Raises the patch's heights to the surface, where that is higher. A file that cannot be used
 * leaves them as they are, with a warning to the sink. */
void lakes_fill(const char *path, struct area world, struct patch *patch, struct sink *sink);
