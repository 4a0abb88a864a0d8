/* The encoder is made for speed: it uses a palette when the colours fit, and deflates all rows in
 * one call. It keeps its buffers between pictures and belongs to one thread. */
#pragma once

#include "core/base/memory.h"
#include "core/image/image.h"

struct png_encoder *png_encoder_new(void);
void png_encoder_free(struct png_encoder *encoder);
/* Appends the image, north up, to `out`. Equal pixels give equal bytes. */
void png_encode(struct png_encoder *encoder, struct image image, struct buffer *out);
