/* A store opened for writing: one SQLite file, its lock and its writer. */
#pragma once

#include "core/store/reader.h"
#include "core/store/writer.h"

struct store {
    char *path;
    struct writer *writer;
    struct live_markers *live_markers;
    struct db *db; /* the writer's */
    int lock_file;
};

/* Creates or upgrades it as needed. `holder` is what a second writer is told, like "chunkmap
 * serve". */
struct store *store_open(const char *path, const char *holder, struct fault *err);
/* Close its readers first. */
void store_close(struct store *store);

/* For the commands that must not create one. */
bool store_check_exists(const char *path, struct fault *err);
