/* A picture file is a PNG, JPEG or WebP, which is read upright, a row at a time. */
#pragma once

#include "core/image/png_reader.h"

/* What cannot be read a row at a time is held in memory, and may have this many pixels. */
#define WHOLE_PICTURE_PIXELS_MAX (8192 * 8192)

bool picture_file_recognise(const char *path);
/* Reads only the header. */
bool picture_file_measure(const char *path, struct png_size *size, struct fault *err);
/* Fails unless the file decodes to its end. */
struct picture_file *picture_file_open(const char *path, struct png_size *size, struct fault *err);
/* The file may be NULL. */
void picture_file_close(struct picture_file *file);
/* The rules are those of png_reader_row(). */
const uint32_t *picture_file_row(struct picture_file *file, int32_t row, struct fault *err);
