/* Another program's SQLite table as a source. The test is that program. */
#include "tests/support/api.h"
#include "tests/support/events.h"

#include <sqlite3.h>

#define GAME_DB "game.sqlite"
#define KEYED "CREATE TABLE chunks (x INTEGER, y INTEGER, colors BLOB, PRIMARY KEY (x, y))"

static void close_game(void *game)
{
    sqlite3_close(game);
}

static void run_sql(sqlite3 *game, const char *sql)
{
    expect(sqlite3_exec(game, sql, NULL, NULL, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(game));
}

static sqlite3 *open_game(const char *path, const char *schema)
{
    sqlite3 *game;
    ck_assert_int_eq(sqlite3_open(path, &game), SQLITE_OK);
    sqlite3_busy_timeout(game, 10000);
    run_sql(game, "PRAGMA synchronous = OFF");
    run_sql(game, schema);
    return at_end(close_game, game);
}

static void save_as(sqlite3 *game, struct chunks chunks, struct bytes (*body)(struct chunk))
{
    sqlite3_stmt *insert;
    sqlite3_prepare_v2(game, "REPLACE INTO chunks (x, y, colors) VALUES (?, ?, ?)", -1, &insert,
                       NULL);
    run_sql(game, "SAVEPOINT saving");
    for (const struct chunk *chunk = chunks.items; chunk < chunks.items + chunks.count; chunk++) {
        struct bytes colors = body(*chunk);
        sqlite3_bind_int(insert, 1, chunk->x);
        sqlite3_bind_int(insert, 2, chunk->y);
        sqlite3_bind_blob(insert, 3, colors.data, (int)colors.size, SQLITE_STATIC);
        expect(sqlite3_step(insert) == SQLITE_DONE, "%s", sqlite3_errmsg(game));
        sqlite3_reset(insert);
    }
    sqlite3_finalize(insert);
    run_sql(game, "RELEASE saving");
}

static void save(sqlite3 *game, struct chunks chunks)
{
    save_as(game, chunks, rgb555_body);
}

static struct reply invalidate(struct daemon *daemon, const char *area)
{
    return post(daemon->admin, text("/invalidate?area=%s", area), NO_BYTES);
}

TEST(both_sizes_of_row_are_read_and_the_file_is_left_alone)
{
    struct chunk glass = plain(-2097152, 2097151, RGBA(1, 2, 3, 4));
    sqlite3 *game = open_game("map.sqlite", KEYED);
    save(game, CHUNKS(speckled(-1, 5, 1)));
    save_as(game, CHUNKS(glass, plain(9, 9, FOG)), rgba_body);
    struct bytes before = read_file("map.sqlite");
    struct daemon *daemon = serve("map.sqlite");
    expect_only(daemon->guest, "world", CHUNKS(speckled(-1, 5, 1), glass));
    stop(daemon);
    ck_assert(bytes_equal(read_file("map.sqlite"), before));
}

static const char *const schemas[] = {
    KEYED,
    (KEYED " WITHOUT ROWID"),
    "CREATE TABLE chunks (x, y, colors)",
    "CREATE TABLE Chunks (id INTEGER PRIMARY KEY, Colors BLOB, Y REAL, X REAL, UNIQUE (Y, X))",
    ("PRAGMA journal_mode = WAL;" KEYED),
};

/* More rows than one transaction reads, so the gaps fall on either side of its ends. */
TEST_ROWS(a_large_table_is_mirrored_whatever_its_index, COUNT(schemas))
{
    struct chunks block = speckled_block((struct area){-25, -25, 25, 25}, 1);
    sqlite3 *game = open_game(GAME_DB, schemas[row]);
    save(game, block);
    struct daemon *daemon = serve(GAME_DB, "--no-watch");
    expect_layer(daemon->guest, "world", 2500, (struct area){-400, -400, 400, 400});

    run_sql(game, "DELETE FROM chunks WHERE (x + y) % 5 = 0 OR x = 3");
    struct model *model = model_of(block);
    for (const struct chunk *chunk = block.items; chunk < block.items + block.count; chunk++)
        if ((chunk->x + chunk->y) % 5 == 0 || chunk->x == 3)
            model_write(model, plain(chunk->x, chunk->y, FOG));
    expect_json(invalidate(daemon, "all"), "{'changed':540}");
    struct reply overview = get(daemon->guest, "/overview");
    expect_same_image(overview_of(overview), model_draw(model, overview_window(overview)), "world");
}

TEST(an_invalidation_reads_and_deletes_in_its_area_alone)
{
    sqlite3 *game = open_game(GAME_DB, KEYED);
    save(game, CHUNKS(plain(0, 0, RED), plain(1, 0, RED), plain(0, 5, RED), plain(5, 0, RED)));
    struct daemon *daemon = serve(GAME_DB, "--no-watch");
    run_sql(game, "DELETE FROM chunks");
    save(game, CHUNKS(plain(0, 0, BLUE), plain(1, 1, BLUE), plain(0, 5, BLUE), plain(-1, 0, BLUE)));

    expect_json(invalidate(daemon, "0,0,17,17"), "{'changed':3}");
    expect_only(daemon->guest, "world",
                CHUNKS(plain(0, 0, BLUE), plain(1, 1, BLUE), plain(0, 5, RED), plain(5, 0, RED)));
    stop(daemon);
    expect_only(
        serve(GAME_DB)->guest, "world",
        CHUNKS(plain(0, 0, BLUE), plain(1, 1, BLUE), plain(0, 5, BLUE), plain(-1, 0, BLUE)));
}

TEST_ROWS(commits_are_followed_with_either_journal, 2)
{
    sqlite3 *game = open_game(GAME_DB, row ? "PRAGMA journal_mode = WAL;" KEYED : KEYED);
    save(game, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve(GAME_DB);
    struct stream *stream = listen_to(daemon->guest, "");
    save(game, CHUNKS(plain(70, 0, BLUE)));
    await_tiles(stream, "world", area_of_cell(70, 0, CHUNK_SHIFT));
    run_sql(game, "DELETE FROM chunks WHERE x = 0");
    await_tiles(stream, "world", area_of_cell(0, 0, CHUNK_SHIFT));
    expect_only(daemon->guest, "world", CHUNKS(plain(70, 0, BLUE)));
}

TEST_ROWS(a_row_with_bad_colours_is_named_and_keeps_its_chunk, 3)
{
    const char *colors[] = {"zeroblob(511)", "NULL", "hex(zeroblob(256))"};
    sqlite3 *game = open_game(GAME_DB, KEYED);
    save(game, CHUNKS(plain(3, -4, RED)));
    struct daemon *daemon = serve(GAME_DB, "--no-watch");
    run_sql(game, text("UPDATE chunks SET colors = %s", colors[row]));
    save(game, CHUNKS(plain(5, 5, BLUE)));
    expect_contains(expect_status(invalidate(daemon, "all"), 200).body.data, "chunk 3,-4");
    expect_only(daemon->guest, "world", CHUNKS(plain(3, -4, RED), plain(5, 5, BLUE)));
}

TEST_ROWS(a_row_that_has_no_place_is_reported_and_the_rest_are_read, 5)
{
    const char *places[] = {"0.5, 1", "1, NULL", "'2', 2", "3, 4294967296", "-2097153, 0"};
    sqlite3 *game = open_game(GAME_DB, "CREATE TABLE chunks (x, y, colors)");
    save(game, CHUNKS(plain(0, 0, RED), plain(5, 5, BLUE)));
    run_sql(game, text("INSERT INTO chunks VALUES (%s, zeroblob(512))", places[row]));
    struct daemon *daemon = serve(GAME_DB);
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED), plain(5, 5, BLUE)));
    expect_contains(daemon_log(daemon), "whole numbers");
}

TEST(a_database_of_another_shape_is_refused_with_the_cause)
{
    open_game("other.db", "CREATE TABLE chunks (x, z, colors)");
    expect_contains(run_chunkmap(1, "check", "other.db").log, "chunks(x, y, colors)");
    open_game("texts.db", "CREATE TABLE chunks (x VARCHAR(10), y TEXT, colors BLOB)");
    expect_contains(run_chunkmap(1, "check", "texts.db").log, "INTEGER");
}

TEST(a_locked_database_removes_nothing_and_is_read_once_it_is_free)
{
    sqlite3 *game = open_game(GAME_DB, KEYED);
    save(game, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve(GAME_DB, "--no-watch");
    run_sql(game, "BEGIN EXCLUSIVE; DELETE FROM chunks");
    save(game, CHUNKS(plain(1, 1, BLUE)));
    expect_problem(invalidate(daemon, "all"), 503, "locked");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));

    run_sql(game, "COMMIT");
    await_source(daemon, "current", NULL);
    expect_only(daemon->guest, "world", CHUNKS(plain(1, 1, BLUE)));
}

TEST(a_dropped_table_removes_nothing)
{
    sqlite3 *game = open_game(GAME_DB, KEYED);
    save(game, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve(GAME_DB);
    run_sql(game, "DROP TABLE chunks");
    await_source(daemon, "waiting", "no table");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
}
