/* Damaged stores: what the daemon answers, and what `chunkmap check` finds and repairs. */
#include "core/base/file.h"
#include "core/store/pages/contents.h"
#include "tests/support/api.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/stores.h"

#include <inttypes.h>

#define SPOIL                                                                                      \
    "UPDATE contents SET data = CAST(substr(data, 1, 9) || 'x' || substr(data, 10) AS BLOB)"

enum {
    WORLD_LAYER_ID = 1
};

/* Two pages side by side at level 0. */
static struct chunks ground(void)
{
    return speckled_block((struct area){3, 0, 5, 1}, 1);
}

static void make_store(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", ground());
    expect_status(put(daemon->admin, "/markers/a", json("{'x':1,'y':2}")), 201);
    stop(daemon);
}

/* Chooses the name or the content of the page of that level at the origin. */
static const char *where_page(int level, bool is_content)
{
    const char *name = text(" WHERE key = %" PRId64, page_key_at(WORLD_LAYER_ID, level, 0, 0));
    return is_content ? text(" WHERE id = (SELECT " CONTENT_OF_ROW " FROM pages%s)", name) : name;
}

static void damage_page(const char *statement, int level)
{
    const char *where = where_page(level, strstr(statement, "contents"));
    ck_assert_int_eq(sql_run_on(STORE, text("%s%s; SELECT changes()", statement, where)), 1);
}

static void expect_level(struct daemon *daemon, int level, struct chunks chunks)
{
    struct image tile = get_tile(daemon->guest, (struct tile_id){level, 0, 0}, "");
    expect_same_image(tile, model_draw(model_of(chunks), (struct window){level, tile.area}),
                      "a tile");
}

TEST(a_damaged_page_is_reported_by_every_route_and_the_rest_is_served)
{
    make_store();
    damage_page(SPOIL, 0);
    struct daemon *daemon = serve();
    expect_problem(get(daemon->guest, "/tiles/0/0/0"), 503, "damaged");
    expect_problem(get(daemon->guest, "/overview"), 503, "damaged");
    expect_problem(get(daemon->guest, "/view?x=48&y=0&span=64&width=64&height=64"), 500, "damaged");
    expect_problem(get(daemon->guest, "/chunks/3/0"), 500, "damaged");
    expect_problem(put(daemon->admin, "/chunks/0/0", rgb555_body(plain(0, 0, RED))), 500,
                   "--repair");
    /* A reveal of whole pages reads none of them. */
    expect_json(post(daemon->admin, "/reveal?layers=copy", NO_BYTES), "{'changed':2}");
    expect_problem(get(daemon->admin, "/chunks/3/0?layer=copy"), 500, "damaged");
    expect_contains(daemon_log(daemon), "level 0 at pixels 0,0,64,64 is damaged");

    expect_level(daemon, 1, ground());
    expect_chunk(daemon->guest, "world", ground().items[1]);
    write_chunks(daemon, "world", CHUNKS(plain(4, 0, RED)));
}

TEST(a_flipped_bit_in_the_file_is_never_drawn)
{
    make_store();
    struct bytes sound = read_file(STORE);
    struct chunk chunk = ground().items[0];
    sqlite3 *sqlite = sql_open(STORE);
    sqlite3_blob *blob;
    char stored[4096];
    sqlite3_blob_open(sqlite, "main", "contents", "data",
                      sql_run(sqlite, text("SELECT id FROM contents%s", where_page(0, true))), 0,
                      &blob);
    int size = sqlite3_blob_bytes(blob);
    ck_assert_int_le(size, sizeof stored);
    ck_assert_int_eq(sqlite3_blob_read(blob, stored, size, 0), SQLITE_OK);
    sqlite3_blob_close(blob);
    sqlite3_close(sqlite);
    char *page = must(memmem(sound.data, sound.size, stored, size));

    uint64_t seed = 1;
    for (int flips = test_size(4, 200); flips--;) {
        char *byte = page + random_below(&seed, size), was = *byte;
        *byte = (char)(was ^ 1 << random_below(&seed, 8));
        write_file(STORE, sound);
        *byte = was;
        struct daemon *daemon = serve();
        expect_problem(get(daemon->guest, "/tiles/0/0/0"), 503, "damaged");
        stop(daemon);
    }
    write_file(STORE, sound);
    expect_chunk(serve()->guest, "world", chunk);
}

static const struct {
    const char *statement;
    int level; /* of the page that it is for, or -1 */
    const char *finding;
} mendable[] = {
    {SPOIL, 2, "level 2 at pixels 0,0,256,256 is damaged"},
    {"DELETE FROM contents", 2, "level 2 at pixels 0,0,256,256 is damaged"},
    {"DELETE FROM pages", 1, "level 1 at pixels 0,0,128,128 is missing"},
    {"DELETE FROM pages", LEVEL_MAX, "level 17"},
    {"UPDATE layers SET chunks = 7", -1, "count of chunks"},
    {"UPDATE layers SET north = 64", -1, "bounds"},
    {"INSERT INTO pages SELECT key + (1 << 41), slot, gaps, since FROM pages", -1, "no layer"},
    {"UPDATE pages SET slot = slot + 1", 3, "level 3 at pixels 0,0,512,512 is damaged"},
    {"UPDATE pages SET gaps = 0", 0, "other chunks than it has"},
    {"INSERT INTO contents VALUES (7, x'00')", -1, "1 stored pages have no name"},
    {"INSERT INTO content_counts SELECT id, 2, 0 FROM contents", -1, "wrong count of names"},
    {"UPDATE history_size SET bytes = 7", -1, "size of history"},
};

TEST_ROWS(what_follows_from_level_0_is_checked_and_repaired, COUNT(mendable))
{
    make_store();
    expect_contains(run_chunkmap(0, "check", "--db", STORE).output,
                    "1 layers, 19 pages, 1 markers");
    if (mendable[row].level < 0)
        sql_run_on(STORE, mendable[row].statement);
    else
        damage_page(mendable[row].statement, mendable[row].level);
    struct bytes damaged = read_file(STORE);
    const char *log = run_chunkmap(1, "check", "--db", STORE).log;
    expect_contains(log, mendable[row].finding);
    expect_contains(log, "--repair mends");
    ck_assert(bytes_equal(read_file(STORE), damaged));

    expect_contains(run_chunkmap(0, "check", "--repair", "--db", STORE).output, "repaired");
    expect_sound(STORE);
    struct daemon *daemon = serve();
    expect_only(daemon->guest, "world", ground());
    for (int level = 0; level < 5; level++)
        expect_level(daemon, level, ground());
}

static void make_store_with_history(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", ground());
    expect_status(put(daemon->admin, "/markers/a", json("{'x':1,'y':2}")), 201);
    for (int i = 0; i < 2; i++)
        expect_status(post(daemon->admin, "/moments", NO_BYTES), 201);
    write_chunks(daemon, "world", CHUNKS(plain(3, 0, RED)));
    expect_status(del(daemon->admin, "/markers/a"), 204);
    stop(daemon);
}

static const char *where_past_page(int level)
{
    return text(" WHERE key = %" PRId64, page_key_at(WORLD_LAYER_ID, level, 0, 0));
}

static const char *spoil_past_page(int level)
{
    return text(SPOIL " WHERE id = (SELECT " CONTENT_OF_ROW " FROM past_pages%s)",
                where_past_page(level));
}

static void expect_both_moments(struct chunks chunks)
{
    expect_sound(STORE);
    struct daemon *daemon = serve();
    for (int level = 0; level < 4; level++)
        for (int moment = 1; moment <= 2; moment++) {
            struct image tile =
                get_tile(daemon->admin, (struct tile_id){level, 0, 0}, text("at=%d", moment));
            expect_same_image(tile, model_draw(model_of(chunks), (struct window){level, tile.area}),
                              "a moment");
        }
    expect_only(daemon->guest, "world", CHUNKS(plain(3, 0, RED), ground().items[1]));
}

TEST_ROWS(history_is_checked_and_repaired, 7)
{
    const char *const cases[][2] = {
        {spoil_past_page(2), "moment 2, layer world: the page of level 2 at pixels 0,0,256,256 is"},
        {text("DELETE FROM past_pages%s", where_past_page(1)), "0,0,128,128 is missing"},
        {text("UPDATE past_pages SET since = 1%s", where_past_page(3)), "moment 1, layer world"},
        {"UPDATE past_layers SET chunks = 9 WHERE moment = 1", "count of chunks"},
        {"DELETE FROM content_counts", "wrong count of names"},
        {"INSERT INTO past_pages SELECT key, 9, slot, gaps, 2 FROM past_pages",
         "no layer or moment"},
        {"UPDATE past_markers SET until = 9", "past markers belong to no moment"},
    };
    make_store_with_history();
    sql_run_on(STORE, cases[row][0]);
    expect_contains(run_chunkmap(1, "check", "--db", STORE).log, cases[row][1]);
    expect_contains(run_chunkmap(0, "check", "--repair", "--db", STORE).output, "repaired");
    expect_both_moments(ground());
}

TEST(a_lost_page_of_the_past_becomes_fog_in_its_moments_alone)
{
    make_store_with_history();
    sql_run_on(STORE, spoil_past_page(0));
    struct daemon *daemon = serve();
    expect_problem(get(daemon->admin, "/tiles/0/0/0?at=1"), 503, "damaged");
    expect_problem(get(daemon->admin, "/changes?since=1"), 500, "damaged");
    stop(daemon);
    expect_contains(run_chunkmap(1, "check", "--db", STORE).log, "restore a backup");
    expect_contains(run_chunkmap(1, "check", "--repair", "--db", STORE).log, "fog now");
    expect_both_moments(CHUNKS(ground().items[1]));
}

TEST(coarse_levels_that_show_what_level_0_lacks_are_found)
{
    make_store();
    damage_page("DELETE FROM pages", 0);
    expect_contains(run_chunkmap(1, "check", "--db", STORE).log, "disagrees with level 0");
    run_chunkmap(0, "check", "--repair", "--db", STORE);
    expect_level(serve(), 3, CHUNKS(ground().items[1]));
}

TEST(a_lost_page_becomes_fog_until_its_source_is_read_again)
{
    write_regions("save/Player/1", ground());
    run_chunkmap(0, "import", "save", "--db", STORE);
    damage_page(SPOIL, 0);
    expect_contains(run_chunkmap(1, "check", "--db", STORE).log, "restore a backup");
    expect_contains(run_chunkmap(1, "check", "--repair", "--db", STORE).log, "fog now");
    expect_sound(STORE);

    struct daemon *daemon = serve();
    expect_only(daemon->guest, "world", CHUNKS(ground().items[1]));
    stop(daemon);
    expect_only(serve("save")->guest, "world", ground());
}

TEST(a_damaged_marker_is_named)
{
    make_store();
    sql_run_on(STORE, "UPDATE markers SET json = substr(json, 2)");
    expect_contains(run_chunkmap(1, "check", "--db", STORE).log, "marker \"a\" of layer world");
    expect_problem(get(serve()->guest, "/markers/a"), 500, "damaged");
}

static const char *const tables[] = {"pages",   "contents",          "moments", "layers",
                                     "markers", "marker_boxes_node", "tokens"};

TEST_ROWS(a_file_whose_structure_is_broken_needs_a_backup_and_is_not_repaired, COUNT(tables))
{
    make_store();
    int64_t page_size = sql_run_on(STORE, "PRAGMA page_size");
    int64_t root = sql_run_on(
        STORE, text("SELECT rootpage FROM sqlite_schema WHERE name = '%s'", tables[row]));
    struct bytes broken = read_file(STORE);
    memset(broken.data + (root - 1) * page_size, 0, page_size);
    write_file(STORE, broken);
    expect_contains(run_chunkmap(1, "check", "--db", STORE).log, "restore a backup");
    expect_contains(run_chunkmap(1, "check", "--repair", "--db", STORE).log, "restore a backup");
    ck_assert(bytes_equal(read_file(STORE), broken));
}

TEST(a_store_that_is_cut_short_is_refused_as_damaged)
{
    make_store();
    struct bytes half = read_file(STORE);
    half.size /= 2;
    write_file(STORE, half);
    expect_contains(run_chunkmap(1, "serve", "--listen", "127.0.0.1:0", "--db", STORE).log,
                    "damaged");
    expect_contains(run_chunkmap(1, "check", "--db", STORE).log, "restore a backup");
    expect_contains(run_chunkmap(1, "backup", "copy.db", "--db", STORE).log, "damaged");
    ck_assert(bytes_equal(read_file(STORE), half));
}

TEST(a_repair_needs_a_store_that_is_there_and_not_in_use)
{
    expect_contains(run_chunkmap(1, "check", "--repair", "--db", STORE).log, "no store at");
    ck_assert(!file_exists(STORE));
    serve();
    expect_contains(run_chunkmap(1, "check", "--repair", "--db", STORE).log, "in use by");
}
