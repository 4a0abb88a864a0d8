/* The locks are those of any SQLite reader (sqlite.org/lockingv3.html and walformat.html), but they
 * belong to the open file and not to the process. So they survive when another thread closes the
 * same file, and each connection sees for itself that the game is waiting to write.
 *
 * In WAL mode a reader keeps checkpoints from overwriting its snapshot with a lock in the -shm
 * file. A closed database has no such file. A writer must create it first, though, and cannot
 * remove it while we hold the database's shared lock. So what we read is sound if there is still no
 * -shm file afterwards. */
#include "core/source/read_only_vfs.h"

#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* These bytes of the database are locked. */
enum {
    PENDING_BYTE = 0x40000000,
    RESERVED_BYTE,
    SHARED_FIRST,
    SHARED_SIZE = 510
};

/* These bytes of the -shm file are locked. Every connection that uses it holds IN_USE_BYTE. */
enum {
    SHM_LOCKS_FIRST = 120,
    FIRST_READER_LOCK = 3,
    IN_USE_BYTE = SHM_LOCKS_FIRST + SQLITE_SHM_NLOCK
};

struct mapping {
    char *start;
    size_t size;
};

struct file {
    sqlite3_file base;
    const char *path;
    int descriptor;        /* -1 for a -wal file that does not exist yet */
    struct file *database; /* the file itself, or the one that it belongs to */

    /* Only a database has the fields below. */
    char *shm_path;
    int shm;
    bool uses_shm;    /* the -shm file is being kept up to date, and we hold IN_USE_BYTE */
    bool is_unlocked; /* the transaction began without a -shm file to lock */
    bool is_interrupted;
    LIST(struct mapping) mappings; /* of the -shm file; the last is the longest */
};

static sqlite3_vfs *system_vfs, vfs;

/* A file that does not exist is no failure, and leaves the descriptor at -1. */
static bool open_if_present(const char *path, int *descriptor)
{
    if (*descriptor < 0)
        *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return *descriptor >= 0 || errno == ENOENT;
}

static int set_lock(int descriptor, short type, off_t start, off_t length)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    if (fcntl(descriptor, F_OFD_SETLK, &lock) == 0)
        return SQLITE_OK;
    return errno == EAGAIN || errno == EACCES ? SQLITE_BUSY : SQLITE_IOERR_LOCK;
}

/* Tells whether someone else holds a lock on the byte that would keep us from one of this type. */
static bool is_contested(int descriptor, short type, off_t byte)
{
    struct flock lock = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static int read_bytes(sqlite3_file *base, void *bytes, int size, sqlite3_int64 offset)
{
    struct file *file = (struct file *)base, *database = file->database;
    if (!open_if_present(file->path, &file->descriptor))
        return SQLITE_IOERR_READ;
    ssize_t got = file->descriptor < 0 ? 0 : pread(file->descriptor, bytes, size, offset);
    if (got < 0)
        return SQLITE_IOERR_READ;
    if (database->is_unlocked && access(database->shm_path, F_OK) == 0) {
        database->is_interrupted = true;
        return SQLITE_IOERR_READ;
    }
    memset((char *)bytes + got, 0, size - got);
    return got == size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

static int get_size(sqlite3_file *base, sqlite3_int64 *size)
{
    struct file *file = (struct file *)base;
    struct stat status = {0};
    bool ok = open_if_present(file->path, &file->descriptor) &&
              (file->descriptor < 0 || fstat(file->descriptor, &status) == 0);
    *size = status.st_size;
    return ok ? SQLITE_OK : SQLITE_IOERR_FSTAT;
}

static int lock(sqlite3_file *base, int level)
{
    int descriptor = ((struct file *)base)->descriptor;
    if (level > SQLITE_LOCK_SHARED || is_contested(descriptor, F_RDLCK, PENDING_BYTE))
        return SQLITE_BUSY;
    return set_lock(descriptor, F_RDLCK, SHARED_FIRST, SHARED_SIZE);
}

static int unlock(sqlite3_file *base, int level)
{
    return level == SQLITE_LOCK_NONE
               ? set_lock(((struct file *)base)->descriptor, F_UNLCK, SHARED_FIRST, SHARED_SIZE)
               : SQLITE_OK;
}

static int check_reserved(sqlite3_file *base, int *is_reserved)
{
    *is_reserved = is_contested(((struct file *)base)->descriptor, F_RDLCK, RESERVED_BYTE);
    return SQLITE_OK;
}

static size_t shm_size(const struct file *file)
{
    struct stat status;
    return fstat(file->shm, &status) == 0 ? (size_t)status.st_size : 0;
}

/* A -shm file that nobody uses may be stale. SQLITE_READONLY_CANTINIT has SQLite index the -wal
 * file in its own memory instead, and ask again before each transaction. */
static int start_using_shm(struct file *file, size_t region_size)
{
    if (!open_if_present(file->shm_path, &file->shm))
        return SQLITE_IOERR_SHMOPEN;
    if (file->shm < 0 || !is_contested(file->shm, F_WRLCK, IN_USE_BYTE))
        return SQLITE_READONLY_CANTINIT;
    int result =
        shm_size(file) < region_size ? SQLITE_BUSY : set_lock(file->shm, F_RDLCK, IN_USE_BYTE, 1);
    file->uses_shm = result == SQLITE_OK;
    return result;
}

/* Each mapping starts at the file's start, since a region may be smaller than a page of memory. */
static int map_shm(sqlite3_file *base, int region, int region_size, int extends,
                   void volatile **start)
{
    (void)extends;
    struct file *file = (struct file *)base;
    *start = NULL;
    int result = file->uses_shm ? SQLITE_OK : start_using_shm(file, region_size);
    if (result != SQLITE_OK)
        return result;
    size_t end = ((size_t)region + 1) * region_size, count = file->mappings.count;
    if (!count || file->mappings.items[count - 1].size < end) {
        size_t size = shm_size(file);
        if (size < end)
            return SQLITE_BUSY;
        char *mapped = mmap(NULL, size, PROT_READ, MAP_SHARED, file->shm, 0);
        if (mapped == MAP_FAILED)
            return SQLITE_IOERR_SHMMAP;
        *list_add(&file->mappings) = (struct mapping){mapped, size};
    }
    *start = file->mappings.items[file->mappings.count - 1].start + end - region_size;
    return SQLITE_READONLY;
}

/* SQLite asks for a writer's locks only to learn whether the game is rebuilding the index. Taking
 * one could make the game's write fail, so the answer is always to wait. */
static int lock_shm(sqlite3_file *base, int first, int count, int flags)
{
    struct file *file = (struct file *)base;
    if (flags & SQLITE_SHM_UNLOCK) {
        file->is_unlocked = false;
        return file->shm < 0 ? SQLITE_OK
                             : set_lock(file->shm, F_UNLCK, SHM_LOCKS_FIRST + first, count);
    }
    if (first < FIRST_READER_LOCK || flags & SQLITE_SHM_EXCLUSIVE)
        return SQLITE_BUSY;
    if (!open_if_present(file->shm_path, &file->shm))
        return SQLITE_IOERR_SHMOPEN;
    file->is_unlocked = file->shm < 0;
    return file->shm < 0 ? SQLITE_OK : set_lock(file->shm, F_RDLCK, SHM_LOCKS_FIRST + first, count);
}

static void order_shm(sqlite3_file *base)
{
    (void)base;
    __sync_synchronize();
}

static int close_shm(sqlite3_file *base, int deletes)
{
    (void)deletes;
    struct file *file = (struct file *)base;
    list_each (mapping, &file->mappings)
        munmap(mapping->start, mapping->size);
    file->mappings.count = 0;
    if (file->shm >= 0)
        close(file->shm);
    file->shm = -1;
    file->uses_shm = file->is_unlocked = false;
    return SQLITE_OK;
}

static int close_file(sqlite3_file *base)
{
    struct file *file = (struct file *)base;
    close_shm(base, false);
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->mappings.items);
    free(file->shm_path);
    return SQLITE_OK;
}

static int refuse_write(sqlite3_file *base, const void *bytes, int size, sqlite3_int64 offset)
{
    (void)base, (void)bytes, (void)size, (void)offset;
    return SQLITE_READONLY;
}

static int refuse_truncate(sqlite3_file *base, sqlite3_int64 size)
{
    return refuse_write(base, NULL, 0, size);
}

static int refuse_sync(sqlite3_file *base, int flags)
{
    return refuse_truncate(base, flags);
}

static int know_no_control(sqlite3_file *base, int operation, void *argument)
{
    (void)base, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

/* The sector size and the device's characteristics matter only to writers. */
static int know_nothing(sqlite3_file *base)
{
    (void)base;
    return 0;
}

static const sqlite3_io_methods methods = {
    .iVersion = 2,
    .xClose = close_file,
    .xRead = read_bytes,
    .xWrite = refuse_write,
    .xTruncate = refuse_truncate,
    .xSync = refuse_sync,
    .xFileSize = get_size,
    .xLock = lock,
    .xUnlock = unlock,
    .xCheckReservedLock = check_reserved,
    .xFileControl = know_no_control,
    .xSectorSize = know_nothing,
    .xDeviceCharacteristics = know_nothing,
    .xShmMap = map_shm,
    .xShmLock = lock_shm,
    .xShmBarrier = order_shm,
    .xShmUnmap = close_shm,
};

/* A file without a path is SQLite's own scratch space, in the system's temporary folder. */
static int open_file(sqlite3_vfs *self, const char *path, sqlite3_file *base, int flags,
                     int *given_flags)
{
    (void)self;
    if (!path)
        return system_vfs->xOpen(system_vfs, path, base, flags, given_flags);
    struct file *file = (struct file *)base;
    *file = (struct file){.path = path, .descriptor = -1, .database = file, .shm = -1};
    bool is_wal = flags & SQLITE_OPEN_WAL;
    if (!open_if_present(path, &file->descriptor) || (file->descriptor < 0 && !is_wal))
        return SQLITE_CANTOPEN;
    if (is_wal)
        file->database = (struct file *)sqlite3_database_file_object(path);
    if (flags & SQLITE_OPEN_MAIN_DB)
        file->shm_path = text_format("%s-shm", path);
    if (given_flags)
        *given_flags = SQLITE_OPEN_READONLY;
    base->pMethods = &methods;
    return SQLITE_OK;
}

/* SQLite would delete the -wal file of an empty database. */
static int keep_file(sqlite3_vfs *self, const char *path, int syncs)
{
    (void)self, (void)path, (void)syncs;
    return SQLITE_OK;
}

static void register_vfs(void)
{
    system_vfs = must(sqlite3_vfs_find(NULL));
    vfs = *system_vfs;
    vfs.zName = "read-only";
    vfs.szOsFile = MAX(vfs.szOsFile, (int)sizeof(struct file));
    vfs.xOpen = open_file;
    vfs.xDelete = keep_file;
    sqlite3_vfs_register(&vfs, false);
}

const char *read_only_vfs(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_vfs);
    return vfs.zName;
}

bool read_only_vfs_take_interruption(sqlite3 *sqlite)
{
    struct file *file;
    sqlite3_file_control(sqlite, NULL, SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    bool was_interrupted = file->is_interrupted;
    file->is_interrupted = false;
    return was_interrupted;
}
