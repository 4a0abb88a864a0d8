#include "core/source/foreign_db.h"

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

struct db *foreign_db_open(const char *path, struct fault *err)
{
    struct db *db = db_open(path, SQLITE_OPEN_READONLY, err);
    if (!db) {
        fault_prefix(err, "cannot read %s", path);
        return NULL;
    }
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_set_authorizer(db->sqlite, refuse_recursion, db);
    sqlite3_limit(db->sqlite, SQLITE_LIMIT_LENGTH, 64 * MIB);
    return db;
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

struct part *foreign_db_survey(struct survey *survey, const char *name, const char *path,
                               struct fault *err)
{
    *list_add(&survey->folders) = path_parent(path);
    struct part *part = survey_add_file(survey, name, text_copy(path));
    if (!part) {
        fault_set(err, FAULT_NOT_FOUND, "cannot read %s", path);
        return NULL;
    }
    /* Our own reading may create an empty log, and as root touches its change time. */
    char *log_path = text_format("%s-wal", path);
    struct stat log;
    if (stat(log_path, &log) == 0 && log.st_size)
        part->stamp = stamp_mix(part->stamp + log.st_size, &log.st_mtim, sizeof log.st_mtim);
    free(log_path);
    return part;
}
