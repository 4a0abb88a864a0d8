/* This module turns rows of pixels into patches, for sources that make them from north to south. */
#pragma once

#include "core/source/source.h"

/* Fills the pixels of `area` at this y, from the west. Each call has a lower y than the last. */
typedef bool row_maker(void *context, int32_t y, pixel *row, struct fault *err);

/* Makes the layer's chunks in the area, as far as the sink wants them, a page's height at a time.
 * Transparent chunks are written too, which deletes them. */
bool strips_read(struct sink *sink, const struct name *layer, struct area area, row_maker *make,
                 void *context, struct fault *err);
