#include "tests/support/store/stores.h"

#include "tests/support/process.h"

#include <sys/stat.h>
#include <unistd.h>

sqlite3 *sql_open(const char *path)
{
    sqlite3 *sqlite;
    expect(sqlite3_open(path, &sqlite) == SQLITE_OK, "cannot open %s", path);
    sqlite3_busy_timeout(sqlite, 10000);
    return sqlite;
}

static int keep_first_column(void *value, int count, char **columns, char **names)
{
    (void)count, (void)names;
    *(int64_t *)value = columns[0] ? strtoll(columns[0], NULL, 10) : 0;
    return 0;
}

int64_t sql_run(sqlite3 *sqlite, const char *statements)
{
    int64_t value = 0;
    expect(sqlite3_exec(sqlite, statements, keep_first_column, &value, NULL) == SQLITE_OK, "%s: %s",
           statements, sqlite3_errmsg(sqlite));
    return value;
}

int64_t sql_run_on(const char *path, const char *statements)
{
    sqlite3 *sqlite = sql_open(path);
    int64_t value = sql_run(sqlite, statements);
    sqlite3_close(sqlite);
    return value;
}

void expect_sound(const char *path)
{
    expect_contains(run_chunkmap(0, "check", "--db", path).output, ": ok (");
}

void remove_store(const char *path)
{
    unlink(path);
    unlink(text("%s-wal", path));
    unlink(text("%s-shm", path));
}

size_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}
