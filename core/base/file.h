/* These functions handle files and paths. Returned strings are the caller's to free. */
#pragma once

#include "core/base/fault.h"
#include "core/base/text.h"

/* Appends a regular file of at most `limit` bytes to `content`, with an uncounted NUL after it. */
bool file_read(const char *path, size_t limit, struct buffer *content, struct fault *err);
/* `size` is at most 64. */
bool file_starts_with(const char *path, const void *start, size_t size);
bool file_exists(const char *path);
bool files_are_same(const char *a, const char *b);
bool folder_exists(const char *path);
/* Makes the folder and those above it. */
bool folder_make(const char *path, unsigned mode, struct fault *err);

/* Lists the names in a folder, sorted and without hidden ones. */
bool folder_list(const char *path, text_list *names, struct fault *err);
/* Tells whether any name in the folder has this ending, in any letter case. */
bool folder_holds(const char *folder, const char *ending);
/* Gives the path of the entry with this name in any letter case, or NULL. */
char *folder_find(const char *path, const char *name);

char *path_join(const char *folder, const char *name);
char *path_parent(const char *path);
const char *path_base(const char *path);
/* Makes the path absolute, and resolves links as far as the path exists. */
char *path_resolve(const char *path);
