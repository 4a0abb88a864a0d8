#include "core/source/backups/archive.h"

#include "core/source/backups/archive_reader.h"
#include "core/source/source.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* Each archive has a home, on which every process that uses it holds a shared lock. */
struct unpacked {
    char *archive, *home;
    int lock;
    int64_t stamp;
    struct fault refusal; /* Trying again is of no use until the archive changes. */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(struct unpacked) all;

bool is_named_as_archive(const char *path)
{
    static const char *const endings[] = {".zip", ".mcworld", ".7z",     ".rar",     ".tar",
                                          ".tgz", ".tar.gz",  ".tar.xz", ".tar.bz2", ".tar.zst"};
    for (size_t i = 0; i < COUNT(endings); i++)
        if (text_has_ending(path, endings[i]))
            return true;
    return false;
}

size_t archive_prefix_of(const char *path)
{
    for (size_t length = 0; path[length];) {
        length += 1 + strcspn(path + length + 1, "/#");
        char *start = must(strndup(path, length));
        bool is_archive = is_named_as_archive(start) && file_exists(start) && !folder_exists(start);
        free(start);
        if (is_archive)
            return length;
    }
    return 0;
}

/* /tmp is often held in memory. */
static char *base_folder(void)
{
    const char *named = getenv("TMPDIR");
    char *parent = path_resolve(named && *named ? named : "/var/tmp");
    char *base = text_format("%s/chunkmap-%u", parent, geteuid());
    free(parent);
    return base;
}

bool archive_holds(const char *path)
{
    char *base = base_folder();
    bool holds = text_starts_with(path, base) && path[strlen(base)] == '/';
    free(base);
    return holds;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    remove(path);
    return 0;
}

static void remove_folder(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* This also clears up after processes that were killed. */
static void remove_unused_homes(const char *base)
{
    text_list names = {0};
    struct fault ignored;
    folder_list(base, &names, &ignored);
    list_each (name, &names) {
        char *home = path_join(base, *name);
        int file = open(home, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0)
            remove_folder(home);
        if (file >= 0)
            close(file);
        free(home);
    }
    text_list_clear(&names);
}

void archives_discard(void)
{
    pthread_mutex_lock(&lock);
    list_each (unpacked, &all) {
        if (flock(unpacked->lock, LOCK_EX | LOCK_NB) == 0)
            remove_folder(unpacked->home);
        close(unpacked->lock);
        free(unpacked->archive);
        free(unpacked->home);
    }
    all.count = 0;
    pthread_mutex_unlock(&lock);
}

/* Anyone may make a folder of that name first, and would then read or swap what we unpack. */
static bool make_base(const char *base, struct fault *err)
{
    struct stat status;
    if ((mkdir(base, 0700) != 0 && errno != EEXIST) || lstat(base, &status) != 0)
        return fail(err, FAULT_SYSTEM, "cannot make %s to unpack into: %m; set TMPDIR", base);
    return (S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & 077)) ||
           fail(err, FAULT_SYSTEM, "%s is not a private folder; remove it, or set TMPDIR", base);
}

/* Another process may remove the home until we hold its lock. */
static int lock_home(const char *home, struct fault *err)
{
    for (;;) {
        struct stat status;
        int file = mkdir(home, 0700) == 0 || errno == EEXIST
                       ? open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                       : -1;
        if (file < 0) {
            fault_set_errno(err, "make", home);
            return -1;
        }
        if (flock(file, LOCK_SH) != 0 || fstat(file, &status) != 0 || status.st_nlink)
            return file;
        close(file);
    }
}

static void discard_at_exit(void)
{
    atexit(archives_discard);
}

static struct unpacked *find_home(const char *path, struct fault *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    list_each (unpacked, &all)
        if (text_equal(unpacked->archive, path))
            return unpacked;
    char *base = base_folder();
    char *home = text_format("%s/%016" PRIx64, base, (uint64_t)stamp_mix(0, path, strlen(path)));
    struct unpacked *unpacked = NULL;
    if (make_base(base, err)) {
        remove_unused_homes(base);
        int file = lock_home(home, err);
        if (file >= 0)
            *(unpacked = list_add(&all)) =
                (struct unpacked){text_copy(path), text_copy(home), .lock = file};
    }
    pthread_once(&once, discard_at_exit);
    free(home);
    free(base);
    return unpacked;
}

/* The files take the place of the former ones all at once, or not at all. */
static bool unpack_into_place(const struct unpacked *unpacked, const char *folder,
                              struct fault *err)
{
    char *fresh = path_join(unpacked->home, "unpacking-XXXXXX");
    bool ok = (mkdtemp(fresh) || fail_errno(err, "make", fresh)) &&
              archive_extract(unpacked->archive, fresh, err) &&
              (rename(fresh, folder) == 0 ||
               renameat2(AT_FDCWD, fresh, AT_FDCWD, folder, RENAME_EXCHANGE) == 0 ||
               fail_errno(err, "replace", folder));
    remove_folder(fresh);
    free(fresh);
    return ok;
}

char *archive_unpack(const char *path, struct fault *err)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        fault_set_errno(err, "read", path);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    struct unpacked *unpacked = find_home(path, err);
    char *folder = unpacked ? path_join(unpacked->home, path_base(path)) : NULL;
    if (unpacked && unpacked->stamp != file_stamp(&status)) {
        unpacked->refusal.kind = FAULT_NONE;
        bool is_settled = unpack_into_place(unpacked, folder, &unpacked->refusal) ||
                          unpacked->refusal.kind != FAULT_SYSTEM;
        unpacked->stamp = is_settled ? file_stamp(&status) : 0;
    }
    if (unpacked && unpacked->refusal.kind) {
        *err = unpacked->refusal;
        text_replace(&folder, NULL);
    }
    pthread_mutex_unlock(&lock);
    return folder;
}
