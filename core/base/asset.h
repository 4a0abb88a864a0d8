/* Files built into the binary by deploy/embed. A table ends with an entry that has no name. */
#pragma once

#include <stddef.h>

struct asset {
    const char *name;
    const char *bytes; /* followed by a NUL that `size` leaves out */
    size_t size;
};
