/* What a test shares with faulty-vfs.so inside its daemon, through a mapped file. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#define DISK_VARIABLE "FAULTY_VFS_STATE"

enum {
    DISK_KILLS = -1 /* in place of an errno: the process dies in the middle of the operation */
};

enum disk_operation {
    LOG_WRITE = 1,
    LOG_SYNC = 2,
    FILE_WRITE = 4, /* of any file but the write-ahead log */
    FILE_SYNC = 8,
    ANY_OPERATION = 15,
};

enum disk_hold {
    HOLD_NONE,
    HOLD_WANTED,
    HOLD_TAKEN,
};

struct disk {
    atomic_int countdown; /* the operation that takes it to 0 fails; at 0 none does */
    atomic_int operations, error;
    atomic_bool lasts;
    atomic_int failures;
    atomic_int log_syncs, unsynced_log_writes;
    _Atomic enum disk_hold hold;
};
