/* The manifest says which tables and logs make up the database. */
#pragma once

#include "core/source/leveldb/records.h"
#include "core/source/leveldb/table.h"

struct manifest {
    char *path;
    int64_t file_size;
    struct records records;
    LIST(struct table) tables; /* by level, and then by first key */
    uint64_t log_number, previous_log_number;
    uint64_t last_sequence; /* It may be ahead of the tables. */
};

/* Fills a zeroed manifest from the one that the folder's file CURRENT names. */
bool manifest_read(struct manifest *manifest, const char *folder, struct fault *err);
void manifest_clear(struct manifest *manifest);
/* Tells whether the game has neither added to the manifest nor begun another since it was read. */
bool manifest_is_current(const struct manifest *manifest, const char *folder);
