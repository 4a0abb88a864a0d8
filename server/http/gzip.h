/* The gzip content coding. */
#pragma once

#include "core/base/memory.h"

#include <stdbool.h>

/* Takes the value of Accept-Encoding, or NULL. */
bool gzip_is_accepted(const char *accepted);
struct buffer gzip_of(const void *bytes, size_t size, int level);
