/* A db is one SQLite connection, for one thread at a time.
 * The first failure in a transaction sticks: every later statement does nothing and finds no rows,
 * and db_end() rolls back and reports it. So code in between needs no error paths. */
#pragma once

#include "core/base/fault.h"
#include "core/base/memory.h"

#include <sqlite3.h>
#include <stdint.h>

#define SQLITE_MAGIC "SQLite format 3"

struct db_statement {
    const char *sql;
    sqlite3_stmt *prepared;
};

struct db {
    sqlite3 *sqlite;
    struct fault fault;
    LIST(struct db_statement) statements;
    /* A commit that failed in its sync may lie whole in the log, and would be back after a
     * crash. */
    bool has_stray_commit;
};

/* Text and blobs are borrowed until the statement has run. NULL text is SQL's NULL. */
struct db_value {
    int type;
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
};

#define DB_INT(value) ((struct db_value){SQLITE_INTEGER, .integer = (int64_t)(value)})
#define DB_REAL(value) ((struct db_value){SQLITE_FLOAT, .real = (value)})
#define DB_TEXT(value) ((struct db_value){SQLITE_TEXT, .bytes = (value)})
#define DB_BLOB(value, length) ((struct db_value){SQLITE_BLOB, .bytes = (value), .size = (length)})
#define DB_NULL ((struct db_value){.type = SQLITE_NULL})

/* `flags` are sqlite3_open_v2's. */
struct db *db_open(const char *path, int flags, struct fault *err);
struct db *db_open_through(const char *vfs, const char *path, int flags, struct fault *err);
void db_close(struct db *db);

void db_begin_read(struct db *db);
void db_begin_write(struct db *db);
/* Commits, or rolls back if anything failed. Either way the connection is ready for more. */
bool db_end(struct db *db, struct fault *err);

static inline bool db_ok(const struct db *db)
{
    return db->fault.kind == FAULT_NONE;
}

/* Fails the transaction for a reason of our own. Gives false. */
#define db_fail(db, ...) (db_ok(db) ? fault_set(&(db)->fault, __VA_ARGS__) : (void)0, false)

/* `sql` must be a literal: its address is the key of the prepared statement. */
sqlite3_stmt *db_prepare(struct db *db, const char *sql, const struct db_value *values);
#define db_query(db, sql, ...) db_prepare(db, sql, (const struct db_value[]){__VA_ARGS__})
/* Steps to the next row. A query may be left unfinished. */
bool db_row(struct db *db, sqlite3_stmt *query);
/* Runs to the end, and gives the first column of the last row, or 0. */
int64_t db_finish(struct db *db, sqlite3_stmt *query);
#define db_run(db, sql, ...) db_finish(db, db_query(db, sql, __VA_ARGS__))
#define db_run_plain(db, sql) db_finish(db, db_prepare(db, sql, NULL))
void db_run_script(struct db *db, const char *sql);
/* Ends the queries that were left unfinished. */
void db_reset_statements(struct db *db);

/* Borrows the column's bytes as they are. SQL's NULL gives "". */
const char *db_text(sqlite3_stmt *query, int column);
/* SQLite does not check text, and another program may have edited the file. For text that will be
 * shown, these two copy it with "?" for each byte that is not UTF-8. The caller frees the first. */
char *db_utf8(sqlite3_stmt *query, int column);
void db_utf8_into(sqlite3_stmt *query, int column, char *text, size_t size);

/* A program calls this once, before it opens any database. */
void db_init(void);
