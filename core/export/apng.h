/* An animated PNG is written a row at a time, so its size does not decide the memory that it takes.
 * libpng cannot write one. A failure to write shows in ferror() of the file. */
#pragma once

#include "core/geo/geo.h"
#include "core/image/pixel.h"

#include <stdio.h>

/* A frame redraws a part of the picture. The first one must cover all of it. */
struct apng_frame {
    struct area area;
    bool is_laid_over; /* Its transparent pixels then keep what the frame before has left. */
    int milliseconds;
};

/* The animation loops for ever. */
struct apng *apng_begin(FILE *file, struct area area, size_t frame_count);
void apng_begin_frame(struct apng *apng, struct apng_frame frame);
/* The rows of a frame go from north to south. */
void apng_add_row(struct apng *apng, const pixel *row);
/* Frees the writer, and leaves the file open. */
void apng_end(struct apng *apng);
