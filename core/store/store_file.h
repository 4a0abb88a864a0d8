/* The store's file as the operating system sees it: who may write it, whether it is still there,
 * and the disk space that it can count on. */
#pragma once

#include "core/base/fault.h"

#include <stdint.h>
#include <sys/stat.h>

struct store_file {
    char *path;
    int lock_file, descriptor;
    struct stat identity, log_identity;
    /* Only the writer uses the fields below. */
    int reserve;
    int64_t allocated;
};

/* Creates an empty file if need be. `holder` is what a second writer is told. */
struct store_file *store_file_lock(const char *path, const char *holder, struct fault *err);
/* SQLite must have closed the file, or it would lose its own locks. */
void store_file_unlock(struct store_file *file);
/* SQLite must have its log open by the time that the log is noted. */
void store_file_note_log(struct store_file *file);

/* Fails if the file or its log has been deleted, moved or replaced. Any thread may call it. */
bool store_file_check_in_place(const struct store_file *file, struct fault *err);

/* Has the disk set aside room for the file to grow to this size. A commit that got its room can
 * always be moved out of the log, so a full disk never leaves the log stuck. */
bool store_file_allocate(struct store_file *file, int64_t size, struct fault *err);
/* The reserve is a few MiB held in a file without a name. Deleting takes room for the log, which a
 * full disk has only once the reserve is released. */
void store_file_take_reserve(struct store_file *file);
void store_file_release_reserve(struct store_file *file);
