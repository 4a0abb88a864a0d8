/* Each column loses its roof on its own. So the floor of a narrow cleft in the roof would stand on
 * a spike of rock, high above the land around it. Such clefts are left out with the roof, and so
 * are the thin fins where a floor rises to meet it. */
#pragma once

#include "core/source/blocks/volume.h"

/* Adds to the slices' `cut`, in and beside the middle tile. It opens nothing. */
void clefts_cut(struct slice *first, const struct stack_window *window);
