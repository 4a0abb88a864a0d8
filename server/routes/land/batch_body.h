/* The body of POST /chunks is records of int32 x, int32 y and colours, all little-endian. */
#pragma once

#include "core/store/pages/batch.h"

/* Adds the body's records to the batch, which then points into the body. */
bool batch_parse(struct batch *batch, const unsigned char *body, size_t size, struct fault *err);
