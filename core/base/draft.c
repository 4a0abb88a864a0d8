#include "core/base/draft.h"

#include "core/base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

bool draft_begin(struct draft *draft, const char *final_path, unsigned mode, struct fault *err)
{
    if (faccessat(AT_FDCWD, final_path, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
        return fail(err, FAULT_CONFLICT, "%s is there already; name a new file", final_path);
    char *absolute = path_resolve(final_path); /* so that SQLite cannot take it for a URI */
    *draft = (struct draft){text_format("%s.%d.part", absolute, (int)getpid()), final_path};
    free(absolute);
    int file = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode | 0600);
    if (file >= 0)
        return close(file) == 0 || draft_end(draft, fail_errno(err, "create", final_path), err);
    fault_set_errno(err, "create", final_path);
    free(draft->path);
    return false;
}

static bool sync_path(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = file >= 0 && fsync(file) == 0;
    if (file >= 0)
        close(file);
    return ok;
}

bool draft_end(struct draft *draft, bool is_good, struct fault *err)
{
    char *folder = path_parent(draft->path);
    bool ok = is_good && ((sync_path(draft->path) && rename(draft->path, draft->final_path) == 0 &&
                           sync_path(folder)) ||
                          fail_errno(err, "write", draft->final_path));
    if (!ok)
        unlink(draft->path);
    free(folder);
    free(draft->path);
    return ok;
}
