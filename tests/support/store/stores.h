/* A store's file, handled from outside the daemon. */
#pragma once

#include "tests/support/files.h"

#include <sqlite3.h>

/* To be closed by the caller. It creates the file if need be. */
sqlite3 *sql_open(const char *path);
/* Returns the first column of the last row, or 0. */
int64_t sql_run(sqlite3 *sqlite, const char *statements);
int64_t sql_run_on(const char *path, const char *statements);

/* By `chunkmap check`: SQLite's structure, every page, and every level against level 0. */
void expect_sound(const char *path);
/* With its write-ahead log. */
void remove_store(const char *path);
/* 0 if it is missing. */
size_t file_size(const char *path);
