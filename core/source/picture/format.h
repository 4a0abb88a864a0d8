/* A format decodes the rows of one kind of picture file, in the order in which it stores them. */
#pragma once

#include "core/base/memory.h"
#include "core/image/png_reader.h"

struct picture_header {
    struct png_size size;
    struct buffer exif; /* It starts with EXIF_MARK, or is empty. */
    /* If the decoder holds the whole picture in memory, this says what kind of file it is. */
    const char *held_as;
};

#define EXIF_MARK "Exif\0"

struct picture_format {
    const char *signature;
    /* Gives a decoder that has read only the header, or NULL. */
    void *(*open)(const char *path, struct picture_header *header, struct fault *err);
    /* The rules are those of png_reader_row(). */
    const uint32_t *(*row)(void *decoder, int32_t row, struct fault *err);
    void (*close)(void *decoder);
    /* Tells whether the file decodes to its end. It is NULL if reading the last row shows that. */
    bool (*check)(const char *path, struct fault *err);
};

extern const struct picture_format jpeg_format, webp_format;
