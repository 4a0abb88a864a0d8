/* Preloaded into chunkmap, this becomes SQLite's default VFS: the usual one, except that its writes
 * and syncs fail, or a reader waits, when the test says so. See disk.h. */
#include "tests/support/store/disk_state.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Lies behind the usual VFS's own data for a file. */
struct wrapping {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *usual;
    bool is_log;
};

static sqlite3_vfs *usual_vfs;
static struct disk *disk;

static bool is_due(enum disk_operation operation)
{
    if (!(disk->operations & operation) || !disk->countdown)
        return false;
    return (disk->countdown == 1 && disk->lasts) || --disk->countdown == 0;
}

static int fail_with(int result)
{
    disk->failures++;
    if (disk->error == DISK_KILLS)
        raise(SIGKILL);
    errno = disk->error;
    return result;
}

/* A write that fails is torn. */
static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    const struct wrapping *wrapping = (const struct wrapping *)file->pMethods;
    disk->unsynced_log_writes += wrapping->is_log;
    if (!is_due(wrapping->is_log ? LOG_WRITE : FILE_WRITE))
        return wrapping->usual->xWrite(file, bytes, size, offset);
    wrapping->usual->xWrite(file, bytes, size / 2, offset);
    return fail_with(disk->error == ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE);
}

static int sync_file(sqlite3_file *file, int flags)
{
    const struct wrapping *wrapping = (const struct wrapping *)file->pMethods;
    if (is_due(wrapping->is_log ? LOG_SYNC : FILE_SYNC))
        return fail_with(SQLITE_IOERR_FSYNC);
    int result = wrapping->usual->xSync(file, flags);
    if (wrapping->is_log && result == SQLITE_OK) {
        disk->log_syncs++;
        disk->unsynced_log_writes = 0;
    }
    return result;
}

/* Every read transaction begins by locking the log's index. */
static int lock_as_reader(sqlite3_file *file, int offset, int count, int flags)
{
    enum disk_hold wanted = HOLD_WANTED;
    if (flags & SQLITE_SHM_LOCK && atomic_compare_exchange_strong(&disk->hold, &wanted, HOLD_TAKEN))
        while (disk->hold == HOLD_TAKEN)
            usleep(1000);
    return ((const struct wrapping *)file->pMethods)->usual->xShmLock(file, offset, count, flags);
}

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *given)
{
    (void)vfs;
    int result = usual_vfs->xOpen(usual_vfs, name, file, flags, given);
    if (result != SQLITE_OK)
        return result;
    struct wrapping *wrapping = (struct wrapping *)((char *)file + usual_vfs->szOsFile);
    *wrapping = (struct wrapping){*file->pMethods, file->pMethods, flags & SQLITE_OPEN_WAL};
    wrapping->methods.xWrite = write_file;
    wrapping->methods.xSync = sync_file;
    if (flags & SQLITE_OPEN_READONLY)
        wrapping->methods.xShmLock = lock_as_reader;
    file->pMethods = &wrapping->methods;
    return SQLITE_OK;
}

__attribute__((constructor)) static void become_default(void)
{
    const char *path = getenv(DISK_VARIABLE);
    int state = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    disk = mmap(NULL, sizeof *disk, PROT_READ | PROT_WRITE, MAP_SHARED, state, 0);
    if (disk == MAP_FAILED)
        abort();
    close(state);

    static sqlite3_vfs vfs;
    usual_vfs = sqlite3_vfs_find(NULL);
    vfs = *usual_vfs;
    vfs.zName = "faulty";
    vfs.szOsFile += sizeof(struct wrapping);
    vfs.xOpen = open_file;
    sqlite3_vfs_register(&vfs, true);
}
