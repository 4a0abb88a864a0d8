/* Long work steps aside for the game on the same machine. A thread cannot get its priority back,
 * and those that it starts inherit it. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Gives a thread of this process the lowest share of the CPU and the disk. CHUNKMAP_NICE may name
 * another niceness than 19, and 0 leaves the thread as it is. */
void priority_lower(pid_t thread);
/* Tells whether long work steps aside at all. */
bool priority_yields(void);
/* Tells whether the calling thread has less priority than the process's first. */
bool priority_is_low(void);
