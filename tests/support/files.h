/* Bytes, and files that hold them. Anything that goes wrong fails the test. */
#pragma once

#include "tests/support/test.h"

#include <time.h>

struct bytes {
    char *data; /* followed by a NUL that `size` leaves out */
    size_t size;
};

#define NO_BYTES ((struct bytes){0})

struct bytes bytes_of(const char *string);
struct bytes bytes_repeated(char byte, size_t size);
/* Takes over what the buffer holds. */
struct bytes bytes_from(struct buffer *buffer);
bool bytes_equal(struct bytes a, struct bytes b);

struct bytes read_file(const char *path);
/* Makes the folders above it. */
void write_file(const char *path, struct bytes content);
void set_file_time(const char *path, time_t modified);
void remove_tree(const char *path);
