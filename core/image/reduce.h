/* One level coarser: each pixel is the one of its visible children that is nearest their mean.
 * That avoids the speckle of decimation, keeps thin trails, and invents no colours. */
#pragma once

#include "core/image/image.h"

enum {
    REDUCE_RUN = 32
};

/* Fills `coarse` from `fine`, which is twice as wide and high. The width of `coarse` is a multiple
 * of REDUCE_RUN. Returns whether any pixel changed. */
bool image_reduce(struct image coarse, struct image fine);
/* The same, as a processor without wide vectors does it. */
bool image_reduce_portably(struct image coarse, struct image fine);
