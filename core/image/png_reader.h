/* The reader decodes any PNG a row at a time, in bounded memory. */
#pragma once

#include "core/base/fault.h"
#include "core/image/pixel.h"

enum {
    PNG_SIDE_MAX = 32768
};

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

struct png_size {
    int32_t width, height;
};

struct png_reader *png_reader_open(const char *path, struct png_size *size, struct fault *err);
/* The reader borrows the bytes, of which there must be some. `name` is for messages. */
struct png_reader *png_reader_open_bytes(const char *name, const void *bytes, size_t count,
                                         struct png_size *size, struct fault *err);
/* The reader may be NULL. */
void png_reader_close(struct png_reader *reader);

/* Row 0 is the top one, and `row` never goes down from one call to the next. The values hold until
 * the next call. They are R G B A as the file has them, so colour may hide under an alpha of 0. */
const uint32_t *png_reader_row(struct png_reader *reader, int32_t row, struct fault *err);

/* Tells whether the file decodes to its end. */
bool png_check(const char *path, struct fault *err);
