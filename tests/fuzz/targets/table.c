#include "tests/fuzz/fuzz.h"

#include <sqlite3.h>
#include <unistd.h>

static void seed_table(const char *schema)
{
    sqlite3 *db;
    require(sqlite3_open("seed.db", &db) == SQLITE_OK);
    const char *script = text("PRAGMA page_size = 512; %s; INSERT INTO chunks VALUES"
                              " (0, 0, zeroblob(512)), (-5, 2097151, zeroblob(1024)),"
                              " (1, 1, 'text'), (0.5, 1e30, NULL)",
                              schema);
    require(sqlite3_exec(db, script, NULL, NULL, NULL) == SQLITE_OK);
    sqlite3_close(db);
    seed(read_file("seed.db"));
    unlink("seed.db");
}

void fuzz_begin(void)
{
    seed_table("CREATE TABLE chunks (x, y, colors)");
    seed_table("CREATE TABLE chunks (x INT, y INT, colors, PRIMARY KEY (x, y)) WITHOUT ROWID");
}

void fuzz(struct bytes input)
{
    put_file("table.db", input);
    read_source("table.db");
}
