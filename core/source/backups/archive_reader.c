#include "core/source/backups/archive_reader.h"

#include "core/base/file.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/param.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* A world's files are compressed already, so one that grows beyond this is no world. */
#define GROWTH_MAX 200
#define ALWAYS_ALLOWED ((int64_t)1024 * (int64_t)MIB)
#define DISK_RESERVE ((int64_t)256 * (int64_t)MIB)

enum {
    READ_BYTES = 256 * 1024,
    FILE_COST = 4096 /* An empty file takes room too. */
};

struct walk {
    const char *path, *folder;
    struct archive *archive;
    struct archive_entry *entry;
    int64_t allowed, room; /* These count down the bytes that may still be written. */
    int64_t newest;
};

static bool refuse_damage(const struct walk *walk, struct fault *err)
{
    const char *why = archive_error_string(walk->archive);
    char *trimmed = text_trim(why ? why : "it ends too early");
    fault_set(err, archive_errno(walk->archive) == EACCES ? FAULT_SYSTEM : FAULT_DAMAGED,
              "cannot unpack %s: %s; if it is still being copied, wait until it is whole",
              walk->path, trimmed);
    free(trimmed);
    return false;
}

/* libarchive turns names into the thread's character set, and drops those that do not fit it. */
static bool walk_files(struct walk *walk, bool (*visit)(struct walk *, struct fault *),
                       struct fault *err)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), former = uselocale(utf8);
    struct archive *archive = walk->archive = must(archive_read_new());
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip_seekable(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    bool ok = archive_read_open_filename(archive, walk->path, READ_BYTES) == ARCHIVE_OK ||
              refuse_damage(walk, err);
    for (int result;
         ok && (result = archive_read_next_header(archive, &walk->entry)) != ARCHIVE_EOF;)
        ok = result == ARCHIVE_OK || result == ARCHIVE_WARN
                 ? archive_entry_filetype(walk->entry) != AE_IFREG || visit(walk, err)
                 : refuse_damage(walk, err);
    archive_read_free(archive);
    uselocale(former);
    if (utf8)
        freelocale(utf8);
    return ok;
}

static bool spend(struct walk *walk, int64_t bytes, struct fault *err)
{
    if ((walk->allowed -= bytes) < 0)
        return fail(
            err, FAULT_PAST_LIMIT,
            "%s unpacks to over %d times its size; unpack it yourself, and name the world's folder",
            walk->path, GROWTH_MAX);
    return (walk->room -= bytes) >= 0 ||
           fail(err, FAULT_DISK_FULL, "%s has no room to unpack %s; set TMPDIR to a larger disk",
                walk->folder, walk->path);
}

static bool copy_content(struct walk *walk, int file, const char *path, struct fault *err)
{
    char *bytes = allocate(READ_BYTES);
    bool ok = true;
    for (ssize_t size; ok && (size = archive_read_data(walk->archive, bytes, READ_BYTES));)
        ok = size < 0 ? refuse_damage(walk, err)
                      : spend(walk, size, err) &&
                            (write(file, bytes, size) == size || fail_errno(err, "write", path));
    free(bytes);
    struct timespec modified = {archive_entry_mtime(walk->entry),
                                archive_entry_mtime_nsec(walk->entry)};
    futimens(file, (struct timespec[]){modified, modified});
    return ok;
}

/* Some programs on Windows write its own separator. */
static bool extract_file(struct walk *walk, struct fault *err)
{
    const char *name = archive_entry_pathname(walk->entry);
    char *path = text_format("%s/%s", walk->folder, name ? name : "?");
    char *inner = path + strlen(walk->folder);
    for (char *c = inner; (c = strchr(c, '\\'));)
        *c = '/';
    char *parent = path_parent(path);
    bool ok = (!strstr(inner, "/../") && !text_has_ending(inner, "/..")) ||
              fail(err, FAULT_INVALID, "%s has a file whose name leads outside it", walk->path);
    if (ok && !strstr(inner, "/__MACOSX/")) {
        ok = spend(walk, FILE_COST, err) && folder_make(parent, 0700, err);
        int file = ok ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
        ok = ok &&
             (file >= 0 ? copy_content(walk, file, path, err) : fail_errno(err, "write", path));
        if (file >= 0)
            close(file);
    }
    free(parent);
    free(path);
    return ok;
}

bool archive_extract(const char *path, const char *folder, struct fault *err)
{
    struct stat status;
    struct statvfs disk;
    if (stat(path, &status) != 0 || statvfs(folder, &disk) != 0)
        return fail_errno(err, "unpack", path);
    int64_t free_bytes = (int64_t)(disk.f_bavail * disk.f_frsize);
    struct walk walk = {path, folder, .allowed = ALWAYS_ALLOWED + GROWTH_MAX * status.st_size,
                        .room = free_bytes - MIN(DISK_RESERVE, free_bytes / 10)};
    return walk_files(&walk, extract_file, err);
}

static bool note_time(struct walk *walk, struct fault *err)
{
    (void)err;
    walk->newest = MAX(walk->newest, archive_entry_mtime(walk->entry));
    return true;
}

bool archive_find_time(const char *path, int64_t *seconds, struct fault *err)
{
    struct walk walk = {.path = path};
    bool ok = walk_files(&walk, note_time, err);
    *seconds = walk.newest;
    return ok;
}
