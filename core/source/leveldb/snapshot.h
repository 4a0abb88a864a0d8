/* A snapshot is a LevelDB database as it stood at one time. It is read while the game writes and
 * compacts, and nothing is written or locked. It never changes, so threads share it. Its logs are
 * in memory, and its tables are opened when they are needed. */
#pragma once

#include "core/source/leveldb/manifest.h"

#include <stdatomic.h>

struct snapshot_log {
    uint64_t number;
    struct records records;
};

struct stamped_file {
    char *path;
    int64_t stamp;
};

struct snapshot {
    atomic_int references;
    char *folder;
    LIST(struct stamped_file) changing; /* The folder, and the files that grow or are replaced. */
    struct manifest manifest;
    LIST(struct snapshot_log) logs;
    LIST(struct entry) logged; /* by key, and then the latest first */
    uint64_t last_logged;      /* the highest sequence among those, or 0 */
    uint64_t sequence;         /* the highest of all */
    char *doubt;               /* It names a log that is missing or cut short, or is NULL. */
};

/* Fails with a message that names the file if any is missing, cut short or damaged. */
struct snapshot *snapshot_new(const char *folder, struct fault *err);
struct snapshot *snapshot_keep(struct snapshot *snapshot);
void snapshot_release(struct snapshot *snapshot);
/* The first function costs the same for any size of database. The second looks at every table. */
bool snapshot_is_current(const struct snapshot *snapshot);
bool snapshot_check_tables(const struct snapshot *snapshot, struct fault *err);

enum changes {
    CHANGES_COMPLETE,
    CHANGES_MAY_LACK_DELETIONS, /* Compaction has dropped entries that were never seen. */
    CHANGES_UNKNOWN             /* The database was replaced, or is an older one. */
};

/* Visits the keys that were written or deleted between two snapshots, some more than once. It reads
 * tables only if a log has gone meanwhile, and then only new ones. */
enum changes snapshot_list_changes(const struct snapshot *earlier, const struct snapshot *later,
                                   void (*visit)(void *context, struct slice key), void *context);
