/* A store opened for writing: one SQLite file, its lock and its writer. */
#pragma once

#include "core/store/reader.h"
#include "core/store/writer.h"

struct store {
    char *path;
    struct writer *writer;
    struct live_markers *live_markers;
    struct db *db; /* The connection is the writer's. */
    struct store_file *file;
};

/* Creates or upgrades it as needed. `holder` is what a second writer is told, like "chunkmap
 * serve". */
struct store *store_open(const char *path, const char *holder, const struct write_rules *rules,
                         struct fault *err);
/* The store's readers must be closed first. */
void store_close(struct store *store);

/* Does all the work of maintenance.h, until `stopping` is set. That may be NULL. */
bool store_maintain(struct store *store, const atomic_bool *stopping, struct fault *err);
/* Does the same, and frees space in a twentieth of the time that passes. It needs the flag. */
bool store_maintain_gently(struct store *store, const atomic_bool *stopping, struct fault *err);

/* This check is for the commands that must not create a store. */
bool store_check_exists(const char *path, struct fault *err);
