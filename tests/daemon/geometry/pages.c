/* Heights and blocks are parts of a page, so all that holds for its colours holds for them. */
#include "tests/support/events.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/geometry.h"
#include "tests/support/players.h"
#include "tests/support/store/stores.h"

#include <math.h>

#define FIRST_CHUNK ((struct area){0, -16, 16, 0})

static bool has_crate = true;

/* A crate stands under an eave, where the map from above does not show it. */
static const char *porch(int x, int y, int z)
{
    if (y == 25 && x >= 4 && x < 9 && z >= 4 && z < 9)
        return "oak_planks";
    return y <= 20 ? "stone" : has_crate && x == 6 && y == 21 && z == 6 ? "barrel" : NULL;
}

static void save_porch(void)
{
    WRITE_MCA("world/region", {.blocks = porch}, {.x = 1, .blocks = porch},
              {.x = 2, .blocks = porch}, {.x = 3, .blocks = porch});
}

static bool shows_crate(struct client *client, const char *query)
{
    return block_at(get_square(client, 0, -1, query), 6, -7, 21);
}

static void break_crate(struct daemon *daemon)
{
    struct stream *stream = listen_to(daemon->admin, "layers=world");
    has_crate = false;
    save_porch();
    await_tiles(stream, "world", FIRST_CHUNK);
    hang_up(stream);
}

static int take_moment(struct daemon *daemon)
{
    return (int)json_integer_value(
        json_object_get(json_of(post(daemon->admin, "/moments", NO_BYTES)), "id"));
}

TEST(changes_finds_a_block_broken_under_an_eave_and_the_past_keeps_it)
{
    save_porch();
    struct daemon *daemon = serve("world");
    int before = take_moment(daemon);
    struct bytes tile = get(daemon->guest, "/tiles/0/0/-1").body;
    ck_assert(shows_crate(daemon->guest, ""));
    break_crate(daemon);
    ck_assert(bytes_equal(get(daemon->guest, "/tiles/0/0/-1").body, tile));
    ck_assert(!shows_crate(daemon->guest, "") && shows_crate(daemon->admin, text("at=%d", before)));
    expect_json(get(daemon->admin, text("/changes?since=%d", before)),
                "{'chunks':1,'areas':[[0,-16,16,0]]}");
    expect_sound(STORE);
}

TEST(a_player_has_the_blocks_as_they_last_saw_them_and_no_others)
{
    save_porch();
    struct daemon *daemon = serve("world", "--private", "--explore-radius", "12");
    push_player(daemon, "ann", "'x':8,'y':-8");
    expect_status(del(daemon->admin, "/players/ann"), 204);
    break_crate(daemon);
    struct client *ann = sign_in_as(daemon, "ann");
    struct served_blocks own = get_square(ann, 0, -1, "layers=player.ann");
    ck_assert(block_at(own, 6, -7, 21) && block_at(own, 15, -1, 20) && !block_at(own, 16, -1, 20));
    for (int level = 0; level < 4; level++) {
        expect_height(ann, level, 15 >> level, -16 >> level, "layers=player.ann", 21);
        expect_no_height(ann, level, 16 >> level, -1, "layers=player.ann");
    }
    ck_assert(shows_crate(daemon->admin, "layers=player.ann,world"));
    ck_assert(!shows_crate(daemon->admin, "layers=world,player.ann"));
    expect_status(get(ann, "/shell/0/-1?layers=world"), 403);
    expect_status(get(ann, "/heights/0/0/-1?layers=world"), 403);
    expect_status(get(daemon->guest, "/shell/0/-1?layers=player.ann"), 401);
    expect_sound(STORE);
}

/* The part shares its content with the whole page, and must not show the rest of it. */
TEST(a_copy_of_part_of_a_page_and_a_deletion_take_the_geometry_along)
{
    save_porch();
    struct daemon *daemon = serve("world");
    expect_status(post(daemon->admin, "/reveal?layers=part&area=0,-16,16,0", NO_BYTES), 200);
    expect_status(post(daemon->admin, "/reveal?layers=whole&area=all", NO_BYTES), 200);
    ck_assert(!block_at(get_square(daemon->admin, 0, -1, "layers=part"), 16, -1, 20));
    ck_assert(shows_crate(daemon->admin, "layers=part") &&
              shows_crate(daemon->admin, "layers=whole"));
    expect_status(del(daemon->admin, "/chunks?layers=whole&area=0,-16,16,0"), 200);
    ck_assert(!shows_crate(daemon->admin, "layers=whole"));
    expect_no_height(daemon->admin, 2, 0, -1, "layers=whole");
    expect_height(daemon->admin, 2, 4, -1, "layers=whole", 21);
    write_chunks(daemon, "part", CHUNKS(plain(0, -1, RED)));
    ck_assert(json_matches(layer_info(daemon->admin, "part"), "{'heights':true,'blocks':false}"));
    expect_sound(STORE);
}

TEST(a_flat_store_gains_them_with_no_wipe_and_no_change_and_can_lose_them_again)
{
    save_porch();
    struct daemon *daemon = serve("world", "--flat");
    ck_assert(json_matches(layer_info(daemon->guest, "world"), "{'heights':false,'blocks':false}"));
    ck_assert_int_eq(sql_run_on(STORE, "SELECT count(*) FROM geometry"), 0);
    expect_json(get(daemon->guest, "/chunks/0/-1?format=blocks"), "{'blocks':[]}");
    expect_no_height(daemon->guest, 0, 0, -1, "");
    int before = take_moment(daemon);
    stop(daemon);

    run_chunkmap(0, "import", "world", "--db", STORE);
    daemon = serve("world");
    ck_assert(shows_crate(daemon->guest, ""));
    expect_json(get(daemon->admin, text("/changes?since=%d", before)), "{'chunks':0}");
    expect_json(get(daemon->admin, "/content-keys"), "{'content_keys':[{}]}");
    stop(daemon);

    run_chunkmap(0, "import", "world", "--flat", "--db", STORE);
    ck_assert_int_eq(sql_run_on(STORE, "SELECT count(*) FROM geometry"), 0);
    expect_sound(STORE);
}

static uint64_t editions[4][4];

/* Each edition of a chunk has other holes in a lid over one hall, so it opens its neighbours' too.
 */
static const char *hall(int x, int y, int z)
{
    uint64_t edition = editions[(x >> 4) + 2][(z >> 4) + 2];
    if (y == 12)
        return (x & 15) == (int)edition % 16 && (z & 15) == (int)edition / 16 ? NULL : "stone";
    return y < 8 ? "sand" : NULL;
}

static void save_region(int region)
{
    struct mc_chunk chunks[4];
    size_t count = 0;
    for (int i = 0; i < 4; i++) {
        int x = region % 2 * 2 + i % 2, z = region / 2 * 2 + i / 2;
        if (editions[x][z] || !i)
            chunks[count++] = (struct mc_chunk){x - 2, z - 2, .blocks = hall};
    }
    write_mca("world/region", chunks, count);
}

TEST_ROWS(a_world_saved_piece_by_piece_ends_as_a_fresh_import, test_size(2, 20))
{
    const char *style = row % 2 ? "classic" : "natural";
    uint64_t seed = row + 1;
    for (int save = 0; save < 10; save++) {
        int region = save < 4 ? save : (int)random_below(&seed, 4);
        for (int i = 0; i < 2; i++)
            editions[region % 2 * 2 + random_below(&seed, 2)]
                    [region / 2 * 2 + random_below(&seed, 2)] = 1 + random_below(&seed, 255);
        save_region(region);
        run_chunkmap(0, "import", "world", "--style", style, "--db", STORE);
    }
    run_chunkmap(0, "import", "world", "--style", style, "--db", "fresh.db");
#define PRESENT(store)                                                                             \
    "SELECT key, data, heights, shell FROM " store ".pages JOIN " store ".contents"                \
    " ON id = (key & 0x1ffffffffff) << 22 | slot JOIN " store ".geometry USING (id)"
    int64_t pages = sql_run_on("fresh.db", "SELECT count(*) FROM pages");
    ck_assert_int_eq(sql_run_on(STORE, "SELECT count(*) FROM pages"), pages);
    ck_assert_int_eq(sql_run_on(STORE, "ATTACH 'fresh.db' AS fresh; SELECT count(*) FROM (" PRESENT(
                                           "main") " INTERSECT " PRESENT("fresh") ")"),
                     pages);
}

static const struct {
    const char *sql, *message;
} damages[] = {
    {"UPDATE geometry SET shell = substr(shell, 2) WHERE shell NOT NULL",
     "has damaged heights or blocks"},
    {"UPDATE geometry SET shell = NULL", "has damaged heights or blocks"},
    {"UPDATE geometry SET heights = x'00' WHERE shell IS NULL", "is damaged"},
    {"DELETE FROM geometry WHERE shell IS NULL", "disagrees with level 0"},
    {"INSERT INTO geometry VALUES (7, x'00', NULL)", "have no name"},
};

TEST_ROWS(check_finds_damaged_geometry_and_the_source_fills_it_again, COUNT(damages))
{
    save_porch();
    run_chunkmap(0, "import", "world", "--db", STORE);
    sql_run_on(STORE, damages[row].sql);
    struct outcome outcome = run_chunkmap(1, "check", "--db", STORE);
    expect_contains(text("%s%s", outcome.output, outcome.log), damages[row].message);
    run_shell(text("%s check --repair --db " STORE " || true", built_program("chunkmap")));
    run_chunkmap(0, "import", "world", "--db", STORE);
    expect_sound(STORE);
    struct daemon *daemon = serve("world");
    ck_assert(shows_crate(daemon->guest, ""));
    expect_height(daemon->guest, 2, 4, -1, "", 21);
}

TEST(a_site_carries_them_and_follows_a_change_that_no_tile_shows)
{
    save_porch();
    struct daemon *daemon = serve("world");
    for (int pass = 0; pass < 2; pass++) {
        if (pass)
            break_crate(daemon);
        run_chunkmap(0, "export", "site", "--site", "--public", "--db", STORE);
        const char *folder = run_shell("printf %s \"$(find site -name layer-world)\"").output;
        ck_assert(bytes_equal(read_file(text("%s/shell/0/-1.bin", folder)),
                              get(daemon->guest, "/shell/0/-1").body));
        ck_assert(bytes_equal(read_file(text("%s/heights/2/0/-1.png", folder)),
                              get(daemon->guest, "/heights/2/0/-1").body));
    }
}

static struct bytes floats(float first, float step)
{
    float *values = scratch(CHUNK_RGBA + 1);
    for (int i = 0; i < CHUNK_PIXELS; i++)
        values[i] = i == CHUNK_PIXELS - 1 ? NAN : first + step * (float)i;
    return (struct bytes){(char *)values, CHUNK_RGBA};
}

TEST(a_game_pushes_heights_for_chunks_that_have_colours)
{
    struct daemon *daemon = serve();
    struct client *admin = daemon->admin;
    const char *path = "/chunks/-1/2?format=heights";
    expect_problem(put(admin, path, floats(0, 0)), 409, "colours first");
    write_chunks(daemon, "world", CHUNKS(plain(-1, 2, RED), plain(0, 2, RED)));
    expect_no_height(admin, 0, -16, 32, "");
    expect_json(put(admin, path, floats(-100.5F, .25F)), "{'changed':1}");
    expect_json(put(admin, path, floats(-100.5F, .25F)), "{'changed':0}");
    expect_height(admin, 0, -15, 32, "", -100.25);
    expect_height(admin, 0, -16, 33, "", -96.5);
    expect_height(admin, 1, -8, 16, "", -98.375);
    expect_no_height(admin, 0, -1, 47, "");
    ck_assert(json_matches(layer_info(admin, "world"), "{'heights':true,'blocks':false}"));

    int before = take_moment(daemon);
    write_chunks(daemon, "world", CHUNKS(plain(0, 2, BLUE)));
    write_chunks(daemon, "world", CHUNKS(plain(-1, 2, BLUE), plain(0, 2, RED)));
    ck_assert(bytes_equal(get(admin, path).body, floats(-100.5F, .25F)));
    struct buffer batch = {0};
    buffer_append(&batch, (int32_t[]){0, 2}, 2 * sizeof(int32_t));
    buffer_append(&batch, floats(32767, -256).data, CHUNK_RGBA);
    expect_json(post(admin, "/chunks?format=heights", bytes_from(&batch)), "{'changed':1}");
    expect_height(admin, 0, 0, 32, "", 32767);
    expect_no_height(admin, 0, 0, 32, text("at=%d", before));

    expect_problem(put(admin, path, floats(0, 200)), 400, "height 164 of chunk -1,2");
    expect_problem(put(admin, path, floats(INFINITY, 0)), 400, "out of range");
    expect_problem(put(admin, path, bytes_repeated(0, 512)), 400, "1024");
    expect_problem(put(admin, "/chunks/0/2?format=blocks", floats(0, 0)), 400, "rgba or heights");
    expect_problem(get(admin, "/shell/262144/0"), 404, "262143");
    expect_sound(STORE);
}
