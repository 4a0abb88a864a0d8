#pragma once

#include "core/source/luanti/block.h"

/* Shades as minetestmapper does: ground is lighter where it lies above its western and northern
 * neighbours, and darker below them. A neighbouring chunk that is missing is NULL. */
void top_view_shade(const struct top_view *view, const struct top_view *west,
                    const struct top_view *north, pixel *pixels);
