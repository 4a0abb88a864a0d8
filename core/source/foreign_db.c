#include "core/source/foreign_db.h"

#include "core/source/permissions.h"
#include "core/source/read_only_vfs.h"

#include <fcntl.h>
#include <unistd.h>

/* These bytes of the -shm file describe the last commit. */
enum {
    LAST_COMMIT_OFFSET = 16,
    LAST_COMMIT_BYTES = 24
};

/* A recursive view need never end, and its reader could not be stopped. */
static int refuse_recursion(void *db, int action, const char *first, const char *second,
                            const char *schema, const char *view)
{
    (void)first, (void)second, (void)schema, (void)view;
    if (action != SQLITE_RECURSIVE)
        return SQLITE_OK;
    (void)db_fail((struct db *)db, FAULT_INVALID, "a recursive view cannot be a source");
    return SQLITE_DENY;
}

static bool explain_failure(const char *path, struct fault *err)
{
    static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
    char *advice = NULL;
    for (size_t i = 0; i < COUNT(endings) && !advice && err->kind == FAULT_SYSTEM; i++) {
        char *file = text_format("%s%s", path, endings[i]);
        advice = permission_is_denied(file) ? permission_advice(file) : NULL;
        free(file);
    }
    if (advice)
        fault_set(err, FAULT_SYSTEM, "%s", advice);
    free(advice);
    return fail_at(err, "cannot read %s", path);
}

struct db *foreign_db_open(const char *path, struct fault *err)
{
    struct db *db = db_open_through(read_only_vfs(), path, SQLITE_OPEN_READONLY, err);
    if (!db) {
        explain_failure(path, err);
        return NULL;
    }
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_set_authorizer(db->sqlite, refuse_recursion, db);
    sqlite3_limit(db->sqlite, SQLITE_LIMIT_LENGTH, 64 * MIB);
    return db;
}

bool foreign_db_starts_over(struct db *db)
{
    if (db_ok(db) || !read_only_vfs_take_interruption(db->sqlite))
        return false;
    struct fault ignored;
    db_end(db, &ignored);
    db_begin_read(db);
    return true;
}

bool foreign_db_end(struct db *db, struct fault *err)
{
    if (!db_ok(db) && sqlite3_extended_errcode(db->sqlite) == SQLITE_READONLY_ROLLBACK)
        fault_set(&db->fault, FAULT_SYSTEM,
                  "a crash left half a write in it, which only a writer may undo; start the game "
                  "once, and keep the -journal file");
    return db_end(db, err) || explain_failure(sqlite3_db_filename(db->sqlite, "main"), err);
}

bool foreign_db_recognise(const char *path)
{
    return file_starts_with(path, SQLITE_MAGIC, sizeof SQLITE_MAGIC);
}

bool foreign_db_has_column(struct db *db, const char *table, const char *column)
{
    return db_run(db, "SELECT 1 FROM pragma_table_xinfo(?) WHERE name = ? COLLATE NOCASE",
                  DB_TEXT(table), DB_TEXT(column));
}

/* A commit counts only once the -shm file has it, which may be long after the log was written. */
static int64_t mix_last_commit(int64_t stamp, const char *path)
{
    char *shm_path = text_format("%s-shm", path), commit[LAST_COMMIT_BYTES];
    int shm = open(shm_path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    free(shm_path);
    if (shm < 0)
        return stamp;
    bool is_read = pread(shm, commit, sizeof commit, LAST_COMMIT_OFFSET) == sizeof commit;
    close(shm);
    return is_read ? stamp_mix(stamp, commit, sizeof commit) : stamp;
}

struct part *foreign_db_survey(struct survey *survey, const char *name, const char *path,
                               struct fault *err)
{
    *list_add(&survey->folders) = path_parent(path);
    struct part *part = survey_add_file(survey, name, text_copy(path));
    if (!part) {
        fault_set(err, FAULT_NOT_FOUND, "cannot read %s", path);
        return NULL;
    }
    /* The log lies beside the file that a link leads to. An empty one adds nothing. */
    char *target = path_resolve(path), *log_path = text_format("%s-wal", target);
    struct stat log;
    if (stat(log_path, &log) == 0 && log.st_size)
        part->stamp = mix_last_commit(
            stamp_mix(part->stamp ^ log.st_size, &log.st_mtim, sizeof log.st_mtim), target);
    free(log_path);
    free(target);
    return part;
}
