#include "core/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_whole(int file, const char *path, size_t limit, struct buffer *content,
                       struct fault *err)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return fail_errno(err, "read", path);
    if (!S_ISREG(status.st_mode))
        return fail(err, FAULT_INVALID, "%s is not a regular file", path);
    size_t left = (size_t)status.st_size;
    if (left > limit)
        return fail(err, FAULT_TOO_LARGE, "%s has %zu bytes; the limit for such a file is %zu",
                    path, left, limit);
    unsigned char *end = buffer_reserve(content, left + 1);
    for (ssize_t got; left > 0 && (got = read(file, end, left)) != 0;) {
        if (got < 0)
            return fail_errno(err, "read", path);
        end += got;
        left -= (size_t)got;
        content->size += (size_t)got;
    }
    *end = '\0';
    return true;
}

bool file_read(const char *path, size_t limit, struct buffer *content, struct fault *err)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return fail_errno(err, "open", path);
    bool ok = read_whole(file, path, limit, content, err);
    close(file);
    return ok;
}

bool file_starts_with(const char *path, const void *start, size_t size)
{
    char found[64];
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool matches =
        pread(file, found, sizeof found, 0) >= (ssize_t)size && !memcmp(found, start, size);
    close(file);
    return matches;
}

bool file_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool files_are_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path, unsigned mode, struct fault *err)
{
    if (folder_exists(path))
        return true;
    char *parent = path_parent(path);
    bool ok = text_equal(parent, path) || folder_make(parent, mode, err);
    free(parent);
    return ok && (mkdir(path, mode) == 0 || (errno == EEXIST && folder_exists(path)) ||
                  fail_errno(err, "make the folder", path));
}

bool folder_list(const char *path, text_list *names, struct fault *err)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return fail_errno(err, "list", path);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            *list_add(names) = text_copy(entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool folder_holds(const char *folder, const char *ending)
{
    text_list names = {0};
    struct fault ignored;
    bool found = false;
    folder_list(folder, &names, &ignored);
    list_each (name, &names)
        found |= text_has_ending(*name, ending);
    text_list_clear(&names);
    return found;
}

char *folder_find(const char *path, const char *name)
{
    text_list names = {0};
    struct fault ignored;
    const char *match = NULL;
    folder_list(path, &names, &ignored);
    list_each (entry, &names)
        if (match ? text_equal(*entry, name) : strcasecmp(*entry, name) == 0)
            match = *entry;
    char *found = match ? path_join(path, match) : NULL;
    text_list_clear(&names);
    return found;
}

char *path_join(const char *folder, const char *name)
{
    if (name[0] == '/')
        return text_copy(name);
    return text_format("%s%s%s", folder, text_has_ending(folder, "/") ? "" : "/", name);
}

char *path_parent(const char *path)
{
    char *copy = text_copy(path), *parent = text_copy(dirname(copy));
    free(copy);
    return parent;
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_resolve(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;
    char *parent = path_parent(path), *copy = text_copy(path);
    if (text_equal(parent, path)) {
        free(parent);
        return copy;
    }
    char *folder = path_resolve(parent);
    resolved = path_join(folder, basename(copy));
    free(folder);
    free(copy);
    free(parent);
    return resolved;
}
