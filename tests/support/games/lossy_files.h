/* JPEG and WebP files of four quarters. As they are stored, those are red and green above, and blue
 * and white below. */
#pragma once

#include "tests/support/pictures.h"

struct lossy_form {
    enum {
        BASELINE,
        PROGRESSIVE,
        CMYK,
        YCCK,
        WEBP,
        LOSSLESS_WEBP,
        LOSSY_KINDS
    } kind;
    int orientation; /* as EXIF numbers it, or 0 for no EXIF */
};

struct bytes quartered_picture(int width, int height, struct lossy_form form);
