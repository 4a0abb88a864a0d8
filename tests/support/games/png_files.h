/* PNG files to serve as sources and icons. */
#pragma once

#include "tests/support/pictures.h"

struct png_form {
    int color_type, depth;
    bool is_interlaced, has_trns;
};

/* Random pixels in that form. Returns what they mean, by the PNG specification, lying at `area`. */
struct image write_png(const char *path, struct area area, struct png_form form, uint64_t seed);
/* Opaque, 8-bit RGB. */
struct image write_picture(const char *path, struct area area, uint64_t seed);
