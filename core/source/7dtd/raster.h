/* A raster is one of a world's PNGs, of whatever resolution, stretched over its blocks. */
#pragma once

#include "core/image/png_reader.h"

/* Fails unless the file decodes to its end, so that a half-written one replaces nothing. */
struct raster *raster_open(const char *path, struct area world, struct fault *err);
/* The raster may be NULL. */
void raster_close(struct raster *raster);
/* Returns a value for each block from the west, as png_reader_row() gives them. `y` never goes
 * up. */
const uint32_t *raster_row(struct raster *raster, int32_t y, struct fault *err);

/* Masks mark a block by a bright channel: 0 is red, 1 green. Their alpha means nothing. */
static inline bool is_marked(uint32_t value, int channel)
{
    return pixel_channel(value, channel) > 127;
}
