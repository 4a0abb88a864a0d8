#include "core/export/site_files.h"

#include "core/base/file.h"
#include "core/base/log.h"
#include "core/tiles/geometry_painter.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define MANIFEST ".chunkmap-site"
#define UNFINISHED MANIFEST ".part"

/* A killed run loses the record of at most this many files, which the next one draws again. */
enum {
    FILES_PER_COMMIT = 2048
};

static uint64_t stamp_with_path(const struct site_file *file)
{
    return XXH3_64bits_withSeed(file->path, strlen(file->path), file->stamp);
}

static struct buffer bytes_of_json(const json_t *value)
{
    char *text = json_text(value);
    return (struct buffer){(unsigned char *)text, strlen(text), strlen(text)};
}

static void add(struct site_files *files, struct site_file given)
{
    struct site_file *file = duplicate(&given, sizeof given);
    HASH_ADD_KEYPTR(hh, files->by_path, file->path, strlen(file->path), file);
    files->stamp += stamp_with_path(file);
}

void site_files_add_take(struct site_files *files, char *path, struct buffer bytes)
{
    add(files, (struct site_file){path, XXH3_64bits(bytes.bytes, bytes.size), .bytes = bytes});
}

void site_files_add_tile_take(struct site_files *files, char *path, uint64_t stamp,
                              struct export_job *job, struct window window,
                              enum picture_subject subject)
{
    add(files, (struct site_file){path, stamp, .job = job, .window = window, .subject = subject});
}

void site_files_add_json_take(struct site_files *files, char *path, json_t *value)
{
    site_files_add_take(files, path, bytes_of_json(value));
    json_decref(value);
}

void site_files_add_summary_take(struct site_files *files, char *path, json_t *object)
{
    struct buffer bytes = bytes_of_json(object);
    add(files, (struct site_file){path, XXH3_64bits_withSeed(bytes.bytes, bytes.size, files->stamp),
                                  .summary = object});
    buffer_clear(&bytes);
    files->stamp = 0;
}

void site_files_clear(struct site_files *files)
{
    struct site_file *file = files->by_path;
    HASH_CLEAR(hh, files->by_path);
    for (struct site_file *next; file; file = next) {
        next = file->hh.next;
        free(file->path);
        buffer_clear(&file->bytes);
        json_decref(file->summary);
        free(file);
    }
}

struct update {
    struct site_files *files;
    const char *folder;
    int descriptor; /* of the folder, which it locks */
    struct db *manifest;
    text_list gone;
    size_t due, written;
};

static bool lock_folder(struct update *update, struct fault *err)
{
    if (!folder_make(update->folder, 0777, err))
        return false;
    update->descriptor = open(update->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (update->descriptor < 0)
        return fail_errno(err, "open", update->folder);
    return flock(update->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail(err, FAULT_CONFLICT, "another export is writing to %s", update->folder);
}

/* A row without a stamp claims a file that is about to be written. */
static bool open_manifest(struct update *update, struct fault *err)
{
    char *folder = path_resolve(update->folder), *path = path_join(folder, MANIFEST);
    update->manifest = db_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, err);
    free(path);
    free(folder);
    if (update->manifest)
        db_run_script(update->manifest, "CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, "
                                        "stamp INTEGER) WITHOUT ROWID");
    return update->manifest;
}

static bool commit(struct update *update, struct fault *err)
{
    return db_end(update->manifest, err) ||
           fail_at(err, "cannot keep the list of files, " MANIFEST " in %s", update->folder);
}

static bool stays_inside(const char *path)
{
    return *path != '/' && !text_starts_with(path, "../") && !strstr(path, "/../");
}

static bool read_manifest(struct update *update, struct fault *err)
{
    if (faccessat(update->descriptor, MANIFEST, F_OK, 0) != 0)
        return true;
    if (!open_manifest(update, err))
        return false;
    struct db *db = update->manifest;
    db_begin_read(db);
    for (sqlite3_stmt *rows = db_prepare(db, "SELECT path, stamp FROM files", NULL);
         db_row(db, rows);) {
        const char *path = db_text(rows, 0);
        struct site_file *file;
        HASH_FIND_STR(update->files->by_path, path, file);
        if (file) {
            file->is_ours = true;
            file->is_due = sqlite3_column_type(rows, 1) == SQLITE_NULL ||
                           (uint64_t)sqlite3_column_int64(rows, 1) != file->stamp;
        } else if (stays_inside(path))
            *list_add(&update->gone) = text_copy(path);
    }
    return commit(update, err);
}

/* Files are not synced, so one may be empty after a loss of power. */
static bool find_due_files(struct update *update, struct fault *err)
{
    for (struct site_file *file = update->files->by_path; file; file = file->hh.next) {
        struct stat status;
        bool is_there = fstatat(update->descriptor, file->path, &status, AT_SYMLINK_NOFOLLOW) == 0;
        if (is_there && !file->is_ours)
            return fail(
                err, FAULT_CONFLICT,
                "%s holds %s, which no export has written; move that away, or name another folder",
                update->folder, file->path);
        file->is_due |= !is_there || !status.st_size;
        update->due += file->is_due;
    }
    return true;
}

static bool claim_due_files(struct update *update, struct fault *err)
{
    if (!update->manifest && !open_manifest(update, err))
        return false;
    db_begin_write(update->manifest);
    for (struct site_file *file = update->files->by_path; file; file = file->hh.next)
        if (file->is_due)
            db_run(update->manifest, "REPLACE INTO files VALUES (?, NULL)", DB_TEXT(file->path));
    return commit(update, err);
}

static bool holds_bytes(const char *path, const struct buffer *bytes)
{
    struct buffer held = {0};
    struct fault ignored;
    bool is_equal = file_read(path, bytes->size, &held, &ignored) && held.size == bytes->size &&
                    memcmp(held.bytes, bytes->bytes, held.size) == 0;
    buffer_clear(&held);
    return is_equal;
}

static bool replace_file(struct update *update, const char *path, const struct buffer *bytes,
                         struct fault *err)
{
    char *parent = path_parent(path), *unfinished = path_join(update->folder, UNFINISHED);
    bool ok = folder_make(parent, 0777, err);
    FILE *file = ok ? fopen(unfinished, "wbxe") : NULL;
    bool is_written = file && fwrite(bytes->bytes, 1, bytes->size, file) == bytes->size;
    ok = ok && ((file && fclose(file) == 0 && is_written && rename(unfinished, path) == 0) ||
                fail_errno(err, "write", path));
    update->written += ok;
    free(unfinished);
    free(parent);
    return ok;
}

/* Leaves the bytes with the job's painter. */
static bool draw_file(const struct site_file *file, struct fault *err)
{
    struct export_job *job = file->job;
    struct painter *painter = job->painter;
    struct image image;
    painter->png.size = 0;
    if (file->subject == SUBJECT_BLOCKS)
        paint_square(painter, &job->season, &job->scene.layers, file->window.area, job->area,
                     &painter->png);
    else if (file->subject == SUBJECT_HEIGHTS) {
        image = paint_heights(painter, &job->season, &job->scene.layers, file->window);
        image_keep_only(image, area_cells(job->area, file->window.level));
        png_encode(painter->encoder, image, &painter->png);
    } else if (export_paint(job, file->window, &image, err))
        png_encode(painter->encoder, image, &painter->png);
    *err = job->reader->db->fault;
    return db_ok(job->reader->db);
}

/* A stamp may change while the bytes do not, and then the file keeps its time too. */
static bool write_file(struct update *update, struct site_file *file, struct fault *err)
{
    const struct buffer *bytes = &file->bytes;
    if (file->job) {
        if (!draw_file(file, err))
            return false;
        bytes = &file->job->painter->png;
        /* A generated tile's stamp has served to make it due, and now tells what was drawn. */
        if (file->job->supply)
            file->stamp = XXH3_64bits(bytes->bytes, bytes->size);
    }
    char *path = path_join(update->folder, file->path);
    bool ok = holds_bytes(path, bytes) || replace_file(update, path, bytes, err);
    free(path);
    if (ok)
        db_run(update->manifest, "UPDATE files SET stamp = ? WHERE path = ?", DB_INT(file->stamp),
               DB_TEXT(file->path));
    return ok;
}

static void finish_summary(struct site_file *file, uint64_t version)
{
    json_set_take(&file->summary, "version", json_sprintf("%016" PRIx64, version));
    file->bytes = bytes_of_json(file->summary);
}

static bool write_due_files(struct update *update, struct fault *err)
{
    struct export_job progress = {.path = update->folder};
    size_t done = 0;
    uint64_t version = 0;
    unlinkat(update->descriptor, UNFINISHED, 0);
    db_begin_write(update->manifest);
    for (struct site_file *file = update->files->by_path; file; file = file->hh.next) {
        if (file->summary)
            finish_summary(file, version);
        if (file->is_due && !write_file(update, file, err))
            return false;
        version = file->summary ? 0 : version + stamp_with_path(file);
        if (!file->is_due)
            continue;
        export_show_progress(&progress, (double)++done / (double)update->due);
        if (done % FILES_PER_COMMIT)
            continue;
        if (!commit(update, err))
            return false;
        db_begin_write(update->manifest);
    }
    return commit(update, err);
}

/* Folders go with their last file. */
static bool remove_gone_files(struct update *update, struct fault *err)
{
    db_begin_write(update->manifest);
    list_each (path, &update->gone) {
        if (unlinkat(update->descriptor, *path, 0) != 0 && errno != ENOENT)
            return fail_errno(err, "remove", *path) || fail_at(err, "%s", update->folder);
        db_run(update->manifest, "DELETE FROM files WHERE path = ?", DB_TEXT(*path));
        for (char *slash; (slash = strrchr(*path, '/'));) {
            *slash = '\0';
            unlinkat(update->descriptor, *path, AT_REMOVEDIR);
        }
    }
    return commit(update, err);
}

bool site_files_write(struct site_files *files, const char *folder, struct fault *err)
{
    struct update update = {files, folder, .descriptor = -1};
    bool ok = lock_folder(&update, err) && read_manifest(&update, err) &&
              find_due_files(&update, err) && claim_due_files(&update, err) &&
              write_due_files(&update, err) && remove_gone_files(&update, err);
    if (ok)
        log_info("the site has %u files: %zu drawn or compared, %zu written, %zu removed",
                 HASH_COUNT(files->by_path), update.due, update.written, update.gone.count);
    db_close(update.manifest);
    text_list_clear(&update.gone);
    if (update.descriptor >= 0)
        close(update.descriptor);
    return ok;
}
