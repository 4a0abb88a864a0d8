#pragma once

#include "core/base/memory.h"

#include <stdbool.h>

/* Returns false unless the file is a PNG that is small enough for an icon. */
bool icon_read(const char *path, struct buffer *png);
