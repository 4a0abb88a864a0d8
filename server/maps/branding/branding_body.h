/* Checks the `branding` of PATCH /settings. Only links to the web pass, and pictures are decoded
 * and encoded anew, so nothing that is uploaded can run as script. */
#pragma once

#include "core/image/image.h"
#include "core/store/branding.h"

enum {
    BRAND_PICTURE_SIDE_MAX = 512
};

/* Null resets all of it. The caller clears the patch, also after a failure. */
bool branding_parse(const json_t *body, struct branding_patch *patch, struct fault *err);
/* The image starts at 0,0 and lies in `pixels`. */
bool brand_picture_decode(const struct buffer *png, struct buffer *pixels, struct image *image,
                          struct fault *err);
