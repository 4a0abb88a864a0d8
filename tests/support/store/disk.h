/* A disk that fails on demand, under the real chunkmap. */
#pragma once

#include "tests/support/store/disk_state.h"

#include <errno.h>

struct disk_fault {
    int error;      /* an errno, or DISK_KILLS */
    bool lasts;     /* until disk_mend(), and not just once */
    int operations; /* those that count and fail */
};

/* Every process that the test starts from now on has its SQLite files on this disk. */
struct disk *disk_attach(void);
/* Fails the nth operation from now, counting from 1. */
void disk_break(struct disk *disk, int nth, struct disk_fault fault);
/* Returns whether anything has failed since disk_break(). */
bool disk_mend(struct disk *disk);

/* The next thread that begins to read the store waits there, until disk_release_reader(). */
void disk_hold_next_reader(struct disk *disk);
void disk_await_held_reader(struct disk *disk);
void disk_release_reader(struct disk *disk);
