/* A SQLite VFS that opens a game's database and its -wal, -shm and -journal files for reading only.
 * SQLite's own creates a missing -wal and -shm even for a reader, and a game that runs as another
 * user cannot write to those. */
#pragma once

#include <sqlite3.h>
#include <stdbool.h>

/* Registers the VFS on first use, and returns its name. */
const char *read_only_vfs(void);
/* Tells whether a read has failed since the last call because the game opened the database during
 * the transaction. That happens at most once to a connection, and the next transaction works. */
bool read_only_vfs_take_interruption(sqlite3 *sqlite);
