/* A LevelDB database of our own making, which is written in the same steps as the game's. */
#pragma once

#include "tests/support/files.h"

struct leveldb *leveldb_create(const char *folder);

/* Changes gather in a batch, which the third function appends to the log. */
void leveldb_put(struct leveldb *db, struct bytes key, struct bytes value);
void leveldb_delete(struct leveldb *db, struct bytes key);
void leveldb_commit(struct leveldb *db);

/* Turns the log into a table, and begins another. */
void leveldb_flush(struct leveldb *db);
/* Flushes, and merges all tables into new ones that have only the live entries. */
void leveldb_compact(struct leveldb *db);
/* Flushes, and begins a new manifest, as the game does when it starts. */
void leveldb_reopen(struct leveldb *db);

const char *leveldb_log_path(const struct leveldb *db);
const char *leveldb_manifest_path(const struct leveldb *db);
const char *leveldb_last_table_path(const struct leveldb *db);

/* These two keep no memory. The first frames one record, for a file that has `offset` bytes. The
 * second makes a table of one block, which is also given without compression. */
void leveldb_frame_record(struct buffer *out, size_t offset, struct bytes record);
void leveldb_frame_table(struct buffer *out, struct bytes block, struct bytes last_key);
