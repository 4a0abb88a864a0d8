/* chunkmap runs as another user than the game, as the service does. These tests need root. */
#include "tests/support/api.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/png_files.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/stores.h"

#include <sys/stat.h>
#include <unistd.h>

#define GAME "61001"
#define TABLE "game/map.db"
#define WAL "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"

enum {
    GAME_USER = 61001,
    OUR_USER,
    SHARED_GROUP
};

static void need_users(void)
{
    if (geteuid() != 0)
        test_skip("it needs root, to act as two users");
    ck_assert(chmod("..", 0711) == 0 && chmod(".", 0777) == 0 && mkdir("game", 0755) == 0);
}

static const char *shell(const char *script)
{
    process_set_user(0, 0);
    const char *output = run_shell(script).output;
    process_set_user(OUR_USER, SHARED_GROUP);
    return output;
}

static void give_to_game(const char *modes)
{
    shell(text("chown -R %d:%d game; chmod -R %s game", GAME_USER, SHARED_GROUP, modes));
}

/* The times of the folders give away a file that was there for only a moment. */
static const char *describe_files(void)
{
    return shell("find game -printf '%p %u %m %s %T@ %C@\\n' -type f -exec cksum {} ';'");
}

static void play(const char *path, const char *sql)
{
    ck_assert(setegid(SHARED_GROUP) == 0 && seteuid(GAME_USER) == 0);
    sql_run_on(path, sql);
    ck_assert(seteuid(0) == 0 && setegid(0) == 0);
}

static void expect_chunks(struct daemon *daemon, int count)
{
    ck_assert_int_eq(
        json_integer_value(json_object_get(layer_info(daemon->admin, "world"), "chunks")), count);
}

static void expect_read_and_untouched(const char *source, int chunks)
{
    const char *before = describe_files();
    expect_contains(run_chunkmap(0, "check", source).output, "no mistakes found");
    run_chunkmap(0, "import", source, "--db", "imported.db");
    ck_assert_int_eq(sql_run_on("imported.db", "SELECT chunks FROM layers WHERE name = 'world'"),
                     chunks);
    struct daemon *daemon = serve(source);
    await_source(daemon, "current", NULL);
    expect_chunks(daemon, chunks);
    stop(daemon);
    ck_assert_str_eq(describe_files(), before);
}

static const char *const folder_modes[] = {"u=rwX,g=rwX,o=", "u=rwX,g=rX,o="};

enum state {
    CLOSED,
    OPEN,
    CRASHED,
    COPIED_WITHOUT_SHM,
    WITHOUT_WAL,
    STATES
};

static const char *row_sql(bool is_luanti, int x)
{
    return is_luanti ? luanti_grass_sql(x)
                     : text("REPLACE INTO chunks VALUES (%d, 0, zeroblob(512));", x);
}

TEST_ROWS(a_database_in_any_state_is_read_and_left_to_the_game, STATES * 4)
{
    need_users();
    enum state state = row / 4;
    bool is_luanti = row % 2;
    const char *path = is_luanti ? "game/map.sqlite" : TABLE;
    if (is_luanti)
        write_luanti_settings("game", "backend = sqlite3\n");
    sql_run_on(path, text("%s%s%s", state == WITHOUT_WAL ? "" : WAL,
                          is_luanti ? BLOCKS_TABLE : CHUNKS_TABLE, row_sql(is_luanti, 0)));
    sqlite3 *game = state == OPEN ? sql_open(path) : NULL;
    if (game)
        sql_run(game, row_sql(is_luanti, 1));
    else if (state == CRASHED || state == COPIED_WITHOUT_SHM)
        crash_after(path, row_sql(is_luanti, 1));
    else
        sql_run_on(path, row_sql(is_luanti, 1));
    if (state == COPIED_WITHOUT_SHM)
        unlink(text("%s-shm", path));
    give_to_game(folder_modes[row / 2 % 2]);

    expect_read_and_untouched(is_luanti ? "game" : TABLE, 2);
    sqlite3_close(game);
    play(path, row_sql(is_luanti, 2));
}

TEST_ROWS(every_other_kind_is_read_and_left_alone, 4 * COUNT(folder_modes))
{
    need_users();
    struct area chunk = {0, 0, 16, 16};
    int kind = row / 2;
    if (kind == 0)
        write_picture("game/level.png", (struct area){0, 0, 32, 32}, 1);
    else if (kind == 1)
        WRITE_MCA("game/region", {0, 0, .blocks = stone_floor},
                  {1, 0, .blocks = stone_floor, .compression = ZLIB + OWN_FILE});
    else if (kind == 2) {
        write_regions("game/Player/7", CHUNKS(plain(0, 0, RED)));
        write_map_file("game/Player/8.map", 3, CHUNKS(plain(1, 0, RED)));
    } else
        write_picture("game/splat3.png", chunk, 1);
    give_to_game(folder_modes[row % 2]);
    expect_read_and_untouched(kind ? "game" : "game/level.png", kind % 3 ? 2 : 4);
}

/* The game opens and closes the database for every save, so readings meet it in each state. */
TEST_ROWS(a_game_that_keeps_restarting_can_always_write_and_is_followed, 2)
{
    need_users();
    const char *path = row ? "game/map.sqlite" : TABLE;
    if (row)
        write_luanti_settings("game", "backend = sqlite3\n");
    sql_run_on(path, text(WAL "%s%s", row ? BLOCKS_TABLE : CHUNKS_TABLE, row_sql(row, 0)));
    give_to_game(folder_modes[row]);
    struct daemon *daemon = serve(row ? "game" : TABLE);
    int saves = test_size(20, 200);
    for (int x = 1; x <= saves; x++) {
        struct process import =
            process_start(ARGUMENTS("import", row ? "game" : TABLE, "--db", "imported.db"));
        for (int again = 0; again < 10; again++)
            play(path, text("PRAGMA synchronous = OFF;%s", row_sql(row, x)));
        struct outcome outcome = process_wait(&import);
        expect(!outcome.status && !strstr(outcome.log, "warning"), "%s", outcome.log);
    }
    while (!json_matches(layer_info(daemon->admin, "world"), text("{'chunks':%d}", saves + 1)))
        usleep(POLL_MICROSECONDS);
    expect(!strstr(daemon_log(daemon), "warning"), "%s", daemon_log(daemon));
    ck_assert_str_eq(shell("find game ! -uid " GAME), "");
}

/* Minecraft makes such a file under another name, for its owner alone, and then renames it. */
TEST(a_private_chunk_file_names_the_recipe_and_the_recipe_works)
{
    need_users();
    WRITE_MCA("game/region", {0, 0, .blocks = stone_floor},
              {1, 0, .blocks = stone_floor, .compression = ZLIB + OWN_FILE});
    give_to_game("u=rwX,g=rX,o=");
    ck_assert(chmod("game/region/c.1.0.mcc", 0600) == 0);
    const char *recipe = "run chunkmap as the game's user, with User=";
    expect_contains(run_chunkmap(1, "check", "game").log, recipe);
    expect_contains(run_chunkmap(0, "import", "game", "--db", STORE).log, recipe);
    struct daemon *daemon = serve("game");
    await_source(daemon, "current", recipe);
    expect_chunks(daemon, 1);
    stop(daemon);

    shell("chown " GAME " " STORE "*");
    process_set_user(GAME_USER, SHARED_GROUP);
    daemon = serve("game");
    await_source(daemon, "current", NULL);
    expect_chunks(daemon, 2);
}

static const struct {
    const char *source, *closed, *advice;
} obstacles[] = {
    {"game/minecraft", "game", "may not enter"},
    {"game/minecraft", "game/minecraft/region", "setfacl"},
    {"game/minecraft", "game/minecraft/region/r.0.0.mca", "User="},
    {"game/save", "game/save/Player", "setfacl"},
    {"game/save", "game/save/Player/7", "setfacl"},
    {"game/land", "game/land/splat3.png", "User="},
    {"game/land/splat3.png", "game/land/splat3.png", "User="},
    {"game/luanti", "game/luanti/world.mt", "User="},
    {"game/luanti", "game/luanti/map.sqlite", "User="},
    {TABLE, TABLE "-wal", "User="},
    {TABLE, TABLE "-shm", "User="},
};

TEST_ROWS(whatever_may_not_be_read_is_named_with_the_way_on, COUNT(obstacles))
{
    need_users();
    WRITE_MCA("game/minecraft/region", {0, 0, .blocks = stone_floor});
    write_regions("game/save/Player/7", CHUNKS(plain(0, 0, RED)));
    write_file("game/land/prefabs.xml", bytes_of("<prefabs/>"));
    write_picture("game/land/splat3.png", (struct area){0, 0, 16, 16}, 1);
    write_luanti_settings("game/luanti", "backend = sqlite3\n");
    sql_run_on("game/luanti/map.sqlite", BLOCKS_TABLE);
    crash_after(TABLE, WAL CHUNKS_TABLE);
    give_to_game("u=rwX,g=rX,o=");
    shell(text("chmod g= %s", obstacles[row].closed));
    const char *log = run_chunkmap(1, "check", obstacles[row].source).log;
    expect_contains(log, obstacles[row].closed);
    expect_contains(log, obstacles[row].advice);
}
