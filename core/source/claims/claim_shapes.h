/* A claim's figure becomes a marker's position and shape, in our coordinates. */
#pragma once

#include "core/source/claims/claim.h"

/* Gives an array of objects with "x", "y" and perhaps "shape". There are several only if an outline
 * has more points than a marker may. `area` is in blocks, and 0 for a point or a line. */
json_t *claim_shapes(const struct claim *claim, bool z_runs_south, double *area);
