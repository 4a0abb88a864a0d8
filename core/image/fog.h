/* With soft fog, chunks fade towards their missing neighbours. */
#pragma once

#include "core/image/image.h"

/* Returns the area that must be drawn to soften a window: its chunks, and their neighbours. */
struct area fog_context(struct window window);
/* Fades an image of a fog_context(). Its outermost chunks are only looked at. */
void fog_soften(struct image image, int level);
