#include "core/base/atomic_file.h"

#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <unistd.h>

static bool create_empty(const char *path, unsigned mode)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode | 0600);
    if (descriptor >= 0)
        close(descriptor);
    return descriptor >= 0;
}

static bool create_temporary(struct atomic_file *file, unsigned mode, struct fault *err)
{
    /* SQLite cannot take an absolute path for a URI. */
    char *absolute = path_resolve(file->path);
    file->temporary_path = text_format("%s.%08x.part", absolute, randombytes_random());
    free(absolute);
    if (create_empty(file->temporary_path, mode))
        return true;
    fault_set_errno(err, "create", file->path);
    free(file->temporary_path);
    return false;
}

static bool refuse_to_replace(const char *path, struct fault *err)
{
    return fail(err, FAULT_CONFLICT, "%s is there already; name a new file", path);
}

bool atomic_file_begin(struct atomic_file *file, const char *path, unsigned mode, struct fault *err)
{
    *file = (struct atomic_file){.path = path};
    if (faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        return refuse_to_replace(path, err);
    return create_temporary(file, mode, err);
}

static bool sync_path(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = descriptor >= 0 && fsync(descriptor) == 0;
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

static bool give_name(const struct atomic_file *file)
{
    if (file->replaces)
        return rename(file->temporary_path, file->path) == 0;
    if (renameat2(AT_FDCWD, file->temporary_path, AT_FDCWD, file->path, RENAME_NOREPLACE) == 0)
        return true;
    /* Network file systems, where backups often go, lack that flag. An empty file claims the name
     * there. */
    return errno == EINVAL && create_empty(file->path, 0) &&
           rename(file->temporary_path, file->path) == 0;
}

bool atomic_file_end(struct atomic_file *file, bool is_good, struct fault *err)
{
    char *folder = path_parent(file->temporary_path);
    bool ok =
        is_good && ((sync_path(file->temporary_path) && give_name(file) && sync_path(folder)) ||
                    (errno == EEXIST ? refuse_to_replace(file->path, err)
                                     : fail_errno(err, "write", file->path)));
    if (!ok)
        unlink(file->temporary_path);
    free(folder);
    free(file->temporary_path);
    return ok;
}

bool atomic_file_write_secret(const char *path, const char *line, struct fault *err)
{
    struct atomic_file file = {.path = path, .replaces = true};
    if (!create_temporary(&file, 0600, err))
        return false;
    int descriptor = open(file.temporary_path, O_WRONLY | O_CLOEXEC);
    bool is_written = (descriptor >= 0 && dprintf(descriptor, "%s\n", line) > 0) ||
                      fail_errno(err, "write", path);
    if (descriptor >= 0)
        close(descriptor);
    return atomic_file_end(&file, is_written, err);
}
