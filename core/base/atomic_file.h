/* An atomic file is written under a temporary name, and takes its real name only once it is whole
 * and synced. */
#pragma once

#include "core/base/fault.h"

struct atomic_file {
    char *temporary_path; /* This file starts empty, and the caller fills it. */
    const char *path;
    bool replaces;
};

/* The file never replaces another, not even one that appears before atomic_file_end(). */
bool atomic_file_begin(struct atomic_file *file, const char *path, unsigned mode,
                       struct fault *err);
/* Names the file if `is_good`, and otherwise deletes it. Returns whether it has its name. */
bool atomic_file_end(struct atomic_file *file, bool is_good, struct fault *err);

/* Writes one line that only its owner can read, in place of any file at `path`. */
bool atomic_file_write_secret(const char *path, const char *line, struct fault *err);
