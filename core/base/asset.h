/* An asset is a file that deploy/embed builds into the binary. A table of them ends with an entry
 * that has no name. */
#pragma once

#include <stddef.h>

struct asset {
    const char *name;
    const char *bytes; /* A NUL follows, which `size` leaves out. */
    size_t size;
};
