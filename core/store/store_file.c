#include "core/store/store_file.h"

#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define RESERVE_BYTES (4 * MIB)

static bool take_lock(const struct store_file *file, int descriptor, const char *path,
                      struct fault *err)
{
    if (descriptor < 0)
        return fail_errno(err, "create", path);
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        return fail_errno(err, "lock", path);
    char holder[200] = "";
    bool is_known =
        descriptor == file->lock_file && pread(descriptor, holder, sizeof holder - 1, 0) > 0;
    return fail(err, FAULT_CONFLICT, "%s is in use by %s; one process writes a store at a time",
                file->path,
                is_known ? holder : "another chunkmap process, perhaps under another name");
}

/* The lock file says who holds the store. The lock on the store itself covers its hard links. */
struct store_file *store_file_lock(const char *path, const char *holder, struct fault *err)
{
    struct store_file *file = NEW(struct store_file);
    char *lock_path = text_format("%s.lock", path);
    *file =
        (struct store_file){text_copy(path), open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0644),
                            .descriptor = -1, .reserve = -1};
    bool ok = take_lock(file, file->lock_file, lock_path, err);
    free(lock_path);
    if (ok)
        file->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (!ok || !take_lock(file, file->descriptor, path, err)) {
        store_file_unlock(file);
        return NULL;
    }
    fstat(file->descriptor, &file->identity);
    /* The note is a courtesy: a full disk must not keep the store shut. */
    if (ftruncate(file->lock_file, 0) == 0)
        dprintf(file->lock_file, "%s (pid %d)", holder, (int)getpid());
    return file;
}

void store_file_unlock(struct store_file *file)
{
    if (!file)
        return;
    store_file_release_reserve(file);
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->lock_file >= 0)
        close(file->lock_file);
    free(file->path);
    free(file);
}

static struct stat identity_of(const struct store_file *file, const char *ending)
{
    struct stat status = {0};
    char *path = text_format("%s%s", file->path, ending);
    stat(path, &status);
    free(path);
    return status;
}

void store_file_note_log(struct store_file *file)
{
    file->log_identity = identity_of(file, "-wal");
}

bool store_file_check_in_place(const struct store_file *file, struct fault *err)
{
    const char *gone = identity_of(file, "").st_ino != file->identity.st_ino ? "file"
                       : identity_of(file, "-wal").st_ino != file->log_identity.st_ino
                           ? "log (-wal)"
                           : NULL;
    return !gone || fail(err, FAULT_SYSTEM,
                         "the store's %s has been deleted, moved or replaced under the running "
                         "chunkmap, so nothing can be written; move it back, or restart chunkmap",
                         gone);
}

bool store_file_allocate(struct store_file *file, int64_t size, struct fault *err)
{
    /* A file system that cannot do this only leaves the old risk. */
    if (size > file->allocated &&
        fallocate(file->descriptor, FALLOC_FL_KEEP_SIZE, file->allocated, size - file->allocated) !=
            0 &&
        errno_means_full(errno))
        return fail(err, FAULT_DISK_FULL, "the disk is full");
    file->allocated = size;
    return true;
}

void store_file_take_reserve(struct store_file *file)
{
    if (file->reserve >= 0)
        return;
    char *folder = path_parent(file->path);
    file->reserve = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    free(folder);
    if (file->reserve >= 0 && fallocate(file->reserve, 0, 0, RESERVE_BYTES) != 0)
        store_file_release_reserve(file);
}

void store_file_release_reserve(struct store_file *file)
{
    if (file->reserve >= 0)
        close(file->reserve);
    file->reserve = -1;
}
