/* A game opens, writes and closes its database in the middle of our transaction. The game is
 * another process that never waits, so any lock that is in its way fails the test. */
#include "core/source/foreign_db.h"
#include "core/source/sqlite/sqlite_source.h"
#include "tests/support/games/games.h"
#include "tests/support/store/stores.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define GAME_DB "game.sqlite"
#define WAL "PRAGMA journal_mode = WAL;"
#define FILL                                                                                       \
    CHUNKS_TABLE "WITH RECURSIVE n(x) AS (SELECT 0 UNION ALL SELECT x + 1 FROM n WHERE x < 2999)"  \
                 " INSERT INTO chunks SELECT x, 1, zeroblob(512) FROM n;"
#define REWRITE "UPDATE chunks SET y = y + 1; PRAGMA wal_checkpoint;"

enum {
    ROWS = 3000
};

enum state {
    CLOSED,
    CRASHED,
    COPIED_WITHOUT_SHM,
    OPEN,
    OPEN_AND_CHECKPOINTED,
    STATES
};

static int play(const char *sql)
{
    pid_t pid = fork();
    if (pid == 0) {
        sqlite3 *game;
        sqlite3_open(GAME_DB, &game);
        int result = sqlite3_exec(game, sql, NULL, NULL, NULL);
        sqlite3_close(game);
        _exit(result);
    }
    int status;
    expect(pid > 0 && waitpid(pid, &status, 0) == pid, "cannot run the game: %m");
    return WEXITSTATUS(status);
}

/* The game's process keeps the database open until the test ends. */
static void start_game(const char *sql)
{
    int ready[2], alive[2];
    char byte = 0;
    ck_assert(pipe(ready) == 0 && pipe(alive) == 0);
    if (fork() == 0) {
        close(alive[1]);
        sqlite3_exec(sql_open(GAME_DB), sql, NULL, NULL, NULL);
        _exit(write(ready[1], &byte, 1) != 1 || read(alive[0], &byte, 1) != 0);
    }
    ck_assert(read(ready[0], &byte, 1) == 1);
}

static void make_database(enum state state)
{
    if (state == CLOSED)
        ck_assert_int_eq(play(WAL FILL), SQLITE_OK);
    else if (state < OPEN)
        crash_after(GAME_DB, WAL FILL);
    else
        start_game(state == OPEN ? WAL FILL : WAL FILL "PRAGMA wal_checkpoint;");
    if (state == COPIED_WITHOUT_SHM)
        unlink(GAME_DB "-shm");
}

static void close_db(void *db)
{
    db_close(db);
}

static struct db *open_ours(void)
{
    struct fault err;
    struct db *db = foreign_db_open(GAME_DB, &err);
    expect(db, "%s", err.message);
    return at_end(close_db, db);
}

/* Returns the y that all rows have. The game runs its SQL, if any, after our first row. */
static int read_rows(struct db *db, const char *sql)
{
    int count, first = 0, differing;
    db_begin_read(db);
    do {
        sqlite3_stmt *rows = db_prepare(db, "SELECT y, colors FROM chunks NOT INDEXED", NULL);
        for (count = differing = 0; db_row(db, rows); count++) {
            first = count ? first : sqlite3_column_int(rows, 0);
            differing += sqlite3_column_int(rows, 0) != first;
            if (sql)
                ck_assert_int_eq(play(sql), SQLITE_OK);
            sql = NULL;
        }
    } while (foreign_db_starts_over(db));
    struct fault err;
    expect(foreign_db_end(db, &err), "%s", err.message);
    expect(count == ROWS && !differing, "%d of %d rows are of another commit", differing, count);
    return first;
}

TEST_ROWS(a_transaction_sees_one_commit_whatever_the_game_does_meanwhile, STATES)
{
    make_database(row);
    struct db *db = open_ours();
    for (int y = 1; y < 7; y += 2) {
        int seen = read_rows(db, REWRITE REWRITE);
        expect(seen == y || seen == y + 2, "saw commit %d after %d", seen, y);
        ck_assert_int_eq(read_rows(db, NULL), y + 2);
    }
}

TEST(a_game_that_starts_between_transactions_is_followed)
{
    make_database(CLOSED);
    struct db *db = open_ours();
    ck_assert_int_eq(read_rows(db, NULL), 1);
    ck_assert(!file_exists(GAME_DB "-wal") && !file_exists(GAME_DB "-shm"));
    start_game("UPDATE chunks SET y = 2");
    ck_assert_int_eq(read_rows(db, NULL), 2);
    /* This log outgrows the first region of its index, which has room for 4,062 pages. */
    ck_assert_int_eq(play("PRAGMA wal_autocheckpoint = 0; UPDATE chunks SET y = 3, "
                          "colors = zeroblob(8000); UPDATE chunks SET y = 4"),
                     SQLITE_OK);
    ck_assert_int_eq(read_rows(db, NULL), 4);
}

/* Telling a source's kind opens and closes its file, which would drop a lock of the process. */
TEST(a_lock_outlasts_another_look_at_the_file)
{
    ck_assert_int_eq(play(FILL), SQLITE_OK);
    struct db *db = open_ours();
    db_begin_read(db);
    ck_assert_int_eq(db_run_plain(db, "SELECT count(*) FROM chunks"), ROWS);
    ck_assert(foreign_db_recognise(GAME_DB));
    ck_assert_int_eq(play("DELETE FROM chunks"), SQLITE_BUSY);
    struct fault err;
    ck_assert(foreign_db_end(db, &err));
    ck_assert_int_eq(play("DELETE FROM chunks"), SQLITE_OK);
}

static int patches;

static bool take_the_file_meanwhile(struct sink *sink, struct patch *patch, struct fault *err)
{
    (void)sink, (void)err;
    patches++;
    patch_clear(patch);
    ck_assert_int_eq(play("PRAGMA locking_mode = EXCLUSIVE; UPDATE chunks SET y = 1"), SQLITE_OK);
    return true;
}

static void read_table(bool (*take)(struct sink *, struct patch *, struct fault *))
{
    struct source source = {.path = text(GAME_DB)};
    struct survey survey = {0};
    struct sink sink = {.area = AREA_EVERYWHERE, .take = take};
    struct fault err;
    expect(table_source.survey(&source, &survey, &err) &&
               survey.parts.items->read(&source, survey.parts.items, &sink, &err),
           "%s", err.message);
    survey_clear(&survey);
}

TEST(a_table_is_not_locked_while_its_chunks_are_stored)
{
    make_database(CLOSED);
    read_table(take_the_file_meanwhile);
    ck_assert_int_eq(patches, 3);
}

static bool count_patch(struct sink *sink, struct patch *patch, struct fault *err)
{
    (void)sink, (void)err;
    patches++;
    patch_clear(patch);
    return true;
}

static long long bytes_read(void)
{
    char line[64];
    FILE *counters = must(fopen("/proc/self/io", "re"));
    ck_assert(fgets(line, sizeof line, counters));
    fclose(counters);
    return strtoll(line + strlen("rchar:"), NULL, 10);
}

TEST(a_long_log_of_a_crashed_game_is_not_read_again_for_every_patch)
{
    crash_after(GAME_DB, WAL "PRAGMA wal_autocheckpoint = 0;" FILL
                             "INSERT INTO chunks SELECT x, y + column1, colors FROM chunks, "
                             "(VALUES (1), (2), (3), (4), (5), (6))");
    long long before = bytes_read();
    read_table(count_patch);
    ck_assert_int_eq(patches, 21);
    ck_assert_int_lt(bytes_read() - before, 8 * file_size(GAME_DB "-wal"));
}

static int64_t stamp_now(void)
{
    struct survey survey = {0};
    struct fault err;
    const struct part *part = foreign_db_survey(&survey, "", GAME_DB, &err);
    expect(part, "%s", err.message);
    int64_t stamp = part->stamp;
    survey_clear(&survey);
    return stamp;
}

/* While the game syncs its log, the -shm file still tells of the commit before. */
TEST(the_stamp_changes_when_a_commit_in_the_log_comes_to_count)
{
    make_database(CRASHED);
    struct bytes before = read_file(GAME_DB "-shm");
    crash_after(GAME_DB, "UPDATE chunks SET y = 2 WHERE x = 0");
    int64_t committed = stamp_now();
    write_file(GAME_DB "-shm", before);
    ck_assert_int_ne(stamp_now(), committed);
}

TEST(half_a_write_in_a_rollback_journal_is_left_to_the_game)
{
    crash_after(GAME_DB, FILL "PRAGMA cache_size = 5; BEGIN; UPDATE chunks SET y = 2");
    struct db *db = open_ours();
    struct fault err;
    db_begin_read(db);
    db_run_plain(db, "SELECT count(*) FROM chunks");
    ck_assert(!foreign_db_end(db, &err));
    expect_contains(err.message, "start the game once");
    ck_assert_int_eq(play("SELECT count(*) FROM chunks"), SQLITE_OK);
    ck_assert_int_eq(read_rows(db, NULL), 1);
}
