#include "core/base/db.h"

#include "core/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    BUSY_TIMEOUT_MS = 2000
};

/* Call this right after SQLite, since it reads errno. A failed COMMIT leaves sqlite3_system_errno()
 * unset. */
static void check(struct db *db, int result)
{
    if (result == SQLITE_OK || !db_ok(db))
        return;
    int primary = result & 0xff, system_error = errno;
    const char *message = sqlite3_errmsg(db->sqlite);
    bool from_system = (primary == SQLITE_IOERR || primary == SQLITE_CANTOPEN) && system_error;
    if (primary == SQLITE_FULL || (from_system && errno_means_full(system_error)))
        fault_set(&db->fault, FAULT_DISK_FULL, "the disk is full");
    else if (primary == SQLITE_CORRUPT || primary == SQLITE_NOTADB)
        fault_set(&db->fault, FAULT_DAMAGED, "the database is damaged: %s", message);
    else if (primary == SQLITE_BUSY)
        fault_set(&db->fault, FAULT_BUSY, "another program has locked the database");
    else if (from_system)
        fault_set(&db->fault, FAULT_SYSTEM, "SQLite: %s (%s)", message, strerror(system_error));
    else
        fault_set(&db->fault, FAULT_SYSTEM, "SQLite: %s", message);
}

/* Counting what it allocates would make SQLite take a lock for each allocation. */
void db_init(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

struct db *db_open(const char *path, int flags, struct fault *err)
{
    return db_open_through(NULL, path, flags, err);
}

struct db *db_open_through(const char *vfs, const char *path, int flags, struct fault *err)
{
    struct db *db = NEW(struct db);
    /* An absolute path keeps "file:" and ":memory:" from being special. */
    char *absolute = path_resolve(path);
    check(db, sqlite3_open_v2(absolute, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, vfs));
    free(absolute);
    if (!db_ok(db)) {
        *err = db->fault;
        db_close(db);
        return NULL;
    }
    sqlite3_busy_timeout(db->sqlite, BUSY_TIMEOUT_MS);
    return db;
}

void db_close(struct db *db)
{
    if (!db)
        return;
    list_each (statement, &db->statements)
        sqlite3_finalize(statement->prepared);
    free(db->statements.items);
    sqlite3_close(db->sqlite);
    free(db);
}

void db_begin_read(struct db *db)
{
    db_run_plain(db, "BEGIN");
}

void db_begin_write(struct db *db)
{
    db_run_plain(db, "BEGIN IMMEDIATE");
    if (!db->has_stray_commit)
        return;
    /* Any write overwrites the stray commit, but this transaction may turn out to have none. */
    char *rewrite =
        text_format("PRAGMA user_version = %d", (int)db_run_plain(db, "PRAGMA user_version"));
    db_run_script(db, rewrite);
    free(rewrite);
}

static void commit(struct db *db)
{
    bool writes = sqlite3_txn_state(db->sqlite, NULL) == SQLITE_TXN_WRITE;
    db_run_plain(db, "COMMIT");
    int result = sqlite3_extended_errcode(db->sqlite);
    /* A commit that could not be written to its end does not count in the log. */
    if (writes && result != SQLITE_FULL && result != SQLITE_IOERR_WRITE)
        db->has_stray_commit = !db_ok(db);
}

void db_reset_statements(struct db *db)
{
    list_each (statement, &db->statements)
        sqlite3_reset(statement->prepared);
}

bool db_end(struct db *db, struct fault *err)
{
    /* A statement left running would hold its snapshot, and so keep the WAL from shrinking. */
    db_reset_statements(db);
    if (db_ok(db) && !sqlite3_get_autocommit(db->sqlite))
        commit(db);
    if (db_ok(db))
        return true;
    if (!sqlite3_get_autocommit(db->sqlite))
        sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
    *err = db->fault;
    db->fault.kind = FAULT_NONE;
    return false;
}

static sqlite3_stmt *find_prepared(struct db *db, const char *sql)
{
    list_each (statement, &db->statements)
        if (statement->sql == sql) {
            sqlite3_reset(statement->prepared);
            return statement->prepared;
        }
    sqlite3_stmt *prepared = NULL;
    check(db, sqlite3_prepare_v3(db->sqlite, sql, -1, SQLITE_PREPARE_PERSISTENT, &prepared, NULL));
    if (prepared)
        *list_add(&db->statements) = (struct db_statement){sql, prepared};
    return prepared;
}

static int bind(sqlite3_stmt *query, int index, struct db_value value)
{
    switch (value.type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(query, index, value.integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(query, index, value.real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(query, index, value.bytes, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(query, index, value.bytes, value.size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(query, index);
    }
}

sqlite3_stmt *db_prepare(struct db *db, const char *sql, const struct db_value *values)
{
    sqlite3_stmt *query = db_ok(db) ? find_prepared(db, sql) : NULL;
    int count = values ? sqlite3_bind_parameter_count(query) : 0;
    for (int i = 0; i < count; i++)
        check(db, bind(query, i + 1, values[i]));
    return query;
}

bool db_row(struct db *db, sqlite3_stmt *query)
{
    if (!db_ok(db))
        return false;
    int result = sqlite3_step(query);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        check(db, result);
    return result == SQLITE_ROW;
}

int64_t db_finish(struct db *db, sqlite3_stmt *query)
{
    int64_t value = 0;
    while (db_row(db, query))
        value = sqlite3_column_int64(query, 0);
    return value;
}

void db_run_script(struct db *db, const char *sql)
{
    if (db_ok(db))
        check(db, sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL));
}

const char *db_text(sqlite3_stmt *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query, column);
    return text ? text : "";
}

char *db_utf8(sqlite3_stmt *query, int column)
{
    char *text = text_copy(db_text(query, column));
    text_mend_utf8(text);
    return text;
}

void db_utf8_into(sqlite3_stmt *query, int column, char *text, size_t size)
{
    snprintf(text, size, "%s", db_text(query, column));
    text_mend_utf8(text);
}
