/* Saves of 7 Days to Die, from small files that the tests write. */
#include "tests/support/games/saves.h"
#include "tests/support/api.h"

#include <unistd.h>

#define SCATTERED                                                                                  \
    CHUNKS(speckled(0, 0, 1), speckled(-1, 0, 1), speckled(31, -32, 1), speckled(32, -33, 1),      \
           speckled(-32768, 32767, 1))

TEST_ROWS(a_map_file_of_any_version_fills_world_and_its_player, 3)
{
    write_map_file("save/Player/76561190000000001.map", row + 1, SCATTERED);
    struct daemon *daemon = serve("save");
    expect_only(daemon->guest, "world", SCATTERED);
    expect_only(daemon->admin, "player.76561190000000001", SCATTERED);
}

TEST(region_files_fill_world_and_their_player)
{
    write_regions("save/Player/EOS_0a1b", SCATTERED);
    struct daemon *daemon = serve("save");
    expect_only(daemon->guest, "world", SCATTERED);
    expect_only(daemon->admin, "player.EOS_0a1b", SCATTERED);
}

TEST(black_pixels_are_real_but_a_black_chunk_is_unexplored)
{
    struct chunk night = plain(1, 0, BLACK);
    night.pixels[200] = WHITE;
    write_map_file("save/Player/7.map", 2, CHUNKS(plain(0, 0, BLACK), night));
    write_regions("save/Player/8", CHUNKS(plain(0, 0, BLACK), night));
    struct daemon *daemon = serve("save");
    expect_only(daemon->admin, "player.7", CHUNKS(night));
    expect_only(daemon->admin, "player.8", CHUNKS(night));
}

#define OLD_PLAYER plain(0, 0, RED)
#define NEW_PLAYER_WEST plain(-1, 0, GREEN)
#define NEW_PLAYER_EAST plain(1, 0, BLUE)

static const struct {
    const char *path;
    size_t old_player, new_player; /* the chunks that each then has */
} namings[] = {
    {"My Säve", 1, 2},
    {"My Säve/", 1, 2},
    {"link", 1, 2},
    {"My Säve/Player", 1, 2},
    {"My Säve/Player/new/..", 1, 2},
    {"My Säve/Player/new", 0, 2},
    {"My Säve/Player/new/", 0, 2},
    {"My Säve/Player/old.map", 1, 0},
    {"My Säve/Player/new/r.0.0.7rm", 0, 1},
};

static size_t count_chunks(struct daemon *daemon, const char *layer)
{
    return json_integer_value(json_object_get(layer_info(daemon->admin, layer), "chunks"));
}

TEST_ROWS(a_save_may_be_named_by_any_of_its_parts, COUNT(namings))
{
    write_map_file("My Säve/Player/old.map", 3, CHUNKS(OLD_PLAYER));
    write_regions("My Säve/Player/new", CHUNKS(NEW_PLAYER_WEST, NEW_PLAYER_EAST));
    write_file("My Säve/Player/old.ttp", bytes_of("ttp"));
    write_file("My Säve/Player/old.ttp.bak", bytes_of("ttp"));
    ck_assert_int_eq(symlink("My Säve", "link"), 0);

    struct daemon *daemon = serve(namings[row].path);
    ck_assert_uint_eq(count_chunks(daemon, "player.old"), namings[row].old_player);
    ck_assert_uint_eq(count_chunks(daemon, "player.new"), namings[row].new_player);
    ck_assert_uint_eq(count_chunks(daemon, "world"),
                      namings[row].old_player + namings[row].new_player);
    ck_assert_ptr_null(strstr(daemon_log(daemon), ".ttp"));
}

static void save_player(const char *player, time_t minute, struct chunks chunks)
{
    const char *path = text("save/Player/%s.map", player);
    write_map_file(path, 3, chunks);
    set_file_time(path, SAVED_AT + 60 * minute);
}

TEST(world_shows_the_newest_file_and_each_player_their_own)
{
    save_player("a", 2, CHUNKS(plain(0, 0, RED), plain(1, 0, RED)));
    save_player("b", 3, CHUNKS(plain(1, 0, GREEN)));
    save_player("c", 1, CHUNKS(plain(0, 0, BLUE), plain(1, 0, BLUE), plain(2, 0, BLUE)));
    struct daemon *daemon = serve("save");
    expect_only(daemon->guest, "world",
                CHUNKS(plain(0, 0, RED), plain(1, 0, GREEN), plain(2, 0, BLUE)));
    expect_only(daemon->admin, "player.a", CHUNKS(plain(0, 0, RED), plain(1, 0, RED)));
}

TEST(a_rewritten_file_does_not_bring_back_its_owners_old_view)
{
    save_player("a", 1, CHUNKS(plain(0, 0, RED)));
    save_player("b", 2, CHUNKS(plain(0, 0, GREEN)));
    stop(serve("save"));

    save_player("a", 3, CHUNKS(plain(0, 0, RED), plain(1, 0, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, GREEN), plain(1, 0, RED)));
    expect_json(post(daemon->admin, "/invalidate", bytes_of("")), "{'changed':0}");

    save_player("a", 4, CHUNKS(plain(0, 0, BLUE), plain(1, 0, RED)));
    expect_status(post(daemon->admin, "/invalidate", bytes_of("")), 200);
    expect_chunk(daemon->guest, "world", plain(0, 0, BLUE));
}

TEST(chunks_that_a_save_drops_stay)
{
    struct chunks all = speckled_block((struct area){0, 0, 4, 1}, 1);
    save_player("a", 1, all);
    stop(serve("save"));

    save_player("a", 2, (struct chunks){all.items + 1, all.count - 1});
    struct daemon *daemon = serve("save");
    expect_only(daemon->guest, "world", all);
    expect_only(daemon->admin, "player.a", all);
}

TEST(players_who_leave_are_no_wipe_while_another_holds_most_of_their_ground)
{
    save_player("a", 1, speckled_block((struct area){0, 0, 5, 1}, 1));
    save_player("b", 1, speckled_block((struct area){0, 0, 4, 1}, 1));
    save_player("c", 1, speckled_block((struct area){0, 0, 3, 1}, 1));
    struct daemon *daemon = serve("save", "--no-watch");
    remove_tree("save/Player/a.map");
    remove_tree("save/Player/b.map");
    for (int pass = 0; pass < 2; pass++) {
        expect_status(post(daemon->admin, "/invalidate", bytes_of("")), 200);
        expect_json(get(daemon->admin, "/info"), "{'sources':[{'state':'current'}]}");
    }

    save_player("c", 2, CHUNKS(plain(0, 0, RED)));
    expect_status(post(daemon->admin, "/invalidate", bytes_of("")), 200);
    expect_json(get(daemon->admin, "/info"), "{'sources':[{'state':'paused'}]}");
}

TEST(a_save_that_has_vanished_removes_nothing)
{
    save_player("a", 1, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    remove_tree("save");
    post(daemon->admin, "/invalidate", bytes_of(""));
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
}

#define MAP "save/Player/victim.map"
#define REGION "save/Player/victim/r.0.0.7rm"
#define CUT (-1)

/* A wrong byte or a cut. A negative place counts from the end. */
static const struct damage {
    const char *path;
    int where, byte;
} damages[] = {
    {MAP, 0, CUT},       /* empty */
    {MAP, 10, CUT},      /* inside the header */
    {MAP, 100, CUT},     /* inside the keys */
    {MAP, -1100, CUT},   /* inside the last chunk */
    {MAP, 0, 'x'},       /* the signature */
    {MAP, 4, 9},         /* the version */
    {MAP, 11, 255},      /* the number of key slots */
    {MAP, 15, 255},      /* the number of chunks */
    {REGION, 0, CUT},    /* empty */
    {REGION, 4, CUT},    /* after the version */
    {REGION, 1000, CUT}, /* inside the stream */
    {REGION, -1, CUT},   /* the last byte */
    {REGION, 0, 9},      /* the version */
    {REGION, 4, 0},      /* gzip's signature */
    {REGION, -6, 'x'},   /* gzip's checksum */
    {REGION, -2, 9},     /* the inflated size */
};

static void save_victim(const struct damage *damage, uint64_t seed)
{
    struct chunks chunks = speckled_block((struct area){0, 0, 2, 1}, seed);
    if (text_equal(damage->path, MAP))
        write_map_file(MAP, 3, chunks);
    else
        write_regions("save/Player/victim", chunks);
}

static void inflict(const struct damage *damage)
{
    struct bytes file = read_file(damage->path);
    size_t offset = damage->where < 0 ? file.size + damage->where : (size_t)damage->where;
    if (damage->byte == CUT)
        file.size = offset;
    else
        file.data[offset] = (char)damage->byte;
    write_file(damage->path, file);
    set_file_time(damage->path, SAVED_AT + 1);
}

TEST_ROWS(a_damaged_file_is_named_and_spoils_nothing, COUNT(damages))
{
    const struct damage *damage = &damages[row];
    save_victim(damage, 1);
    run_chunkmap(0, "import", "save", "--db", STORE);

    save_victim(damage, 2);
    inflict(damage);
    save_player("witness", 1, CHUNKS(plain(9, 9, GREEN)));
    struct daemon *daemon = serve("save", "--no-watch");
    expect_contains(daemon_log(daemon), damage->path + strlen("save/Player/"));
    expect_only(daemon->admin, "player.victim", CHUNKS(speckled(0, 0, 1), speckled(1, 0, 1)));
    expect_only(daemon->guest, "world",
                CHUNKS(speckled(0, 0, 1), speckled(1, 0, 1), plain(9, 9, GREEN)));

    save_victim(damage, 2);
    expect_status(post(daemon->admin, "/invalidate", bytes_of("")), 200);
    expect_chunk(daemon->guest, "world", speckled(1, 0, 2));
}

TEST(a_region_beyond_the_world_is_named_and_skipped)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED), plain(1 << 21, 0, BLUE)));
    struct daemon *daemon = serve("save");
    expect_contains(daemon_log(daemon), "r.65536.0.7rm");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
}
