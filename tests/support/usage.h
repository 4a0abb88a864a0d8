/* What a daemon uses of the machine, and caps on it. */
#pragma once

#include "tests/support/daemon.h"

/* From now on it dies if it allocates this much more. The soak prints its peak at the end.
 * Sanitizers map memory in their own way, so under them there is no cap. */
struct daemon *cap_memory(struct daemon *daemon, size_t mebibytes);
/* The same for all the memory of this test, and of each process that it starts from now on. */
void cap_commands(size_t mebibytes);

int count_descriptors(const struct daemon *daemon);
void await_descriptors(const struct daemon *daemon, int at_most);
