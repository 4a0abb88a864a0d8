/* These functions make jars and textures. */
#pragma once

#include "tests/support/pictures.h"

struct jar_file {
    const char *path;
    struct bytes content;
};

/* This takes the place of any file at `path`, and keeps no memory. */
void write_jar(const char *path, const struct jar_file *files, size_t count);
#define WRITE_JAR(path, ...)                                                                       \
    write_jar(path, (const struct jar_file[]){__VA_ARGS__},                                        \
              sizeof((const struct jar_file[]){__VA_ARGS__}) / sizeof(struct jar_file))

/* Gives a PNG of two pixels. */
struct bytes texture(pixel left, pixel right);
