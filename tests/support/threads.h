/* A test can take threads away, as a container at its limit of processes does. */
#pragma once

/* From now on, neither this process nor those that it starts can start a thread. */
void forbid_threads(void);
