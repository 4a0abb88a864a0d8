/* Following a save while the game writes to it. */
#include "core/base/clock.h"
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/stores.h"

#include <sys/stat.h>

#define REGION "save/Player/7/r.0.0.7rm"

static void await_chunk(struct stream *stream, const char *layer, int32_t x, int32_t y)
{
    await_tiles(stream, layer, area_of_cell(x, y, CHUNK_SHIFT));
}

static void expect_finest_and_coarsest_tile(struct daemon *daemon, struct chunks chunks)
{
    static const char *const queries[] = {"layers=world", "layers=player.7"};
    for (size_t i = 0; i < COUNT(queries); i++)
        for (int level = 0; level <= LEVEL_MAX; level += LEVEL_MAX) {
            struct image tile = get_tile(daemon->admin, (struct tile_id){level, 0, 0}, queries[i]);
            expect_same_image(tile, model_draw(model_of(chunks), (struct window){level, tile.area}),
                              text("level %d of %s", level, queries[i]));
        }
}

/* In place, or by renaming a new file over the old. */
static void replace_region(struct bytes content, bool by_renaming)
{
    write_file(by_renaming ? "incoming" : REGION, content);
    if (by_renaming)
        ck_assert_int_eq(rename("incoming", REGION), 0);
}

TEST_ROWS(a_region_cut_short_keeps_the_old_picture_until_it_is_whole, 2)
{
    struct chunks before = CHUNKS(plain(1, 1, RED));
    struct chunks after = CHUNKS(plain(1, 1, BLUE), speckled(2, 1, 1));
    write_regions("next", after);
    struct bytes whole = read_file("next/r.0.0.7rm");
    write_regions("save/Player/7", before);
    struct daemon *daemon = serve("save");
    struct stream *world = listen_to(daemon->guest, "");
    struct stream *player = listen_to(daemon->admin, "layers=player.7");
    expect_finest_and_coarsest_tile(daemon, before);

    replace_region((struct bytes){whole.data, whole.size / 2}, row);
    await_source(daemon, "current", "r.0.0.7rm");
    expect_finest_and_coarsest_tile(daemon, before);
    ck_assert_str_eq(events_so_far(world, daemon, "world"), "");

    replace_region(whole, row);
    await_chunk(world, "world", 2, 1);
    await_chunk(player, "player.7", 2, 1);
    expect_finest_and_coarsest_tile(daemon, after);
    await_source(daemon, "current", NULL);
}

enum manner {
    IN_PLACE,
    BY_RENAMING,
    AS_NEW_PLAYER,
    MANNERS
};

/* Without the system's events, a change that follows another shows only at the next rescan, 10
 * seconds later. A loaded machine may be as slow now and then, but not time after time. */
TEST_ROWS(changes_show_without_waiting_for_the_rescan, MANNERS)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save");
    for (int x = 1, prompt_in_a_row = 0, late = 0; prompt_in_a_row < 4; x++) {
        struct chunks chunks = speckled_block((struct area){0, 0, x + 1, 1}, 1);
        micros began = clock_now();
        write_regions(row == AS_NEW_PLAYER ? text("save/Player/%d", 100 + x) : "next", chunks);
        if (row != AS_NEW_PLAYER)
            replace_region(read_file("next/r.0.0.7rm"), row == BY_RENAMING);
        while (get(daemon->guest, text("/chunks/%d/0", x)).status != 200)
            clock_sleep(10 * MILLISECOND);
        bool is_prompt = clock_now() - began < 7 * SECOND;
        prompt_in_a_row = is_prompt ? prompt_in_a_row + 1 : 0;
        late += !is_prompt;
        expect(late < 3, "%d of %d changes waited for the rescan", late, x);
    }
}

TEST(new_players_are_picked_up_and_then_followed)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save");
    struct stream *stream = listen_to(daemon->admin, "");
    write_map_file("save/Player/8.map", 3, CHUNKS(plain(10, 0, GREEN)));
    await_chunk(stream, "player.8", 10, 0);
    write_regions("save/Player/9", CHUNKS(plain(20, 0, BLUE)));
    await_chunk(stream, "player.9", 20, 0);
    write_regions("save/Player/9", CHUNKS(plain(40, 0, BLUE)));
    await_chunk(stream, "player.9", 40, 0);

    expect_only(daemon->admin, "player.8", CHUNKS(plain(10, 0, GREEN)));
    expect_only(daemon->admin, "player.9", CHUNKS(plain(20, 0, BLUE), plain(40, 0, BLUE)));
}

TEST(a_players_layer_stays_as_they_saw_it_while_the_world_moves_on)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save");
    struct stream *stream = listen_to(daemon->guest, "");
    write_regions("save/Player/8", CHUNKS(plain(0, 0, BLUE)));
    await_chunk(stream, "world", 0, 0);
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLUE)));
    expect_only(daemon->admin, "player.7", CHUNKS(plain(0, 0, RED)));
}

static void expect_start_to_log(const char *counts)
{
    struct daemon *daemon = serve("save");
    stop(daemon);
    expect_contains(daemon_log(daemon), counts);
}

TEST(a_restart_reads_only_the_files_that_changed)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED), plain(32, 0, RED), plain(64, 0, RED)));
    expect_start_to_log("3 parts read, 0 unchanged");
    expect_start_to_log("0 parts read, 3 unchanged, 0 chunks changed");
    write_regions("save/Player/7", CHUNKS(plain(32, 0, RED), speckled(33, 0, 1)));
    expect_start_to_log("1 parts read, 2 unchanged");
    expect_chunk(serve("save")->guest, "world", speckled(33, 0, 1));
}

TEST(a_source_that_disappears_is_waited_for)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save");
    json_t *source = await_source(daemon, "current", NULL);
    ck_assert(json_matches(source, "{'layer':'world','kind':'7dtd-save'}"));
    expect_contains(json_string_value(json_object_get(source, "path")), "save");
    struct stream *stream = listen_to(daemon->guest, "");

    ck_assert_int_eq(rename("save", "away"), 0);
    await_source(daemon, "waiting", "save");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
    ck_assert_ptr_null(json_object_get(json_of(get(daemon->guest, "/info")), "sources"));

    write_regions("away/Player/7", CHUNKS(plain(0, 0, RED), plain(5, 5, BLUE)));
    ck_assert_int_eq(rename("away", "save"), 0);
    await_chunk(stream, "world", 5, 5);
    await_source(daemon, "current", NULL);
}

TEST(a_known_source_that_is_missing_at_the_start_is_waited_for)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    stop(serve("save"));
    ck_assert_int_eq(rename("save", "away"), 0);
    struct daemon *daemon = launch("--db", STORE, "save", "--public");
    await_source(daemon, "waiting", "save");
    expect_status(get(daemon->guest, "/ready"), 503);
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));

    write_regions("away/Player/7", CHUNKS(plain(40, 0, BLUE)));
    ck_assert_int_eq(rename("away", "save"), 0);
    expect_chunk(await_ready(daemon)->guest, "world", plain(40, 0, BLUE));
}

TEST(a_new_save_shows_its_first_player_when_they_come)
{
    write_file("save/main.ttw", bytes_of("ttw"));
    struct daemon *daemon = serve("save");
    struct stream *stream = listen_to(daemon->guest, "");
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    await_chunk(stream, "world", 0, 0);
    expect_only(daemon->admin, "player.7", CHUNKS(plain(0, 0, RED)));
}

/* A file that was decoded again would bring the deleted chunk back. */
TEST_ROWS(a_file_with_a_new_mode_but_the_same_bytes_is_not_decoded_again, 2)
{
    const char *path = row ? "save/Player/7.map" : REGION;
    struct chunks chunks = CHUNKS(plain(0, 0, RED), plain(1, 0, RED));
    if (row)
        write_map_file(path, 3, chunks);
    else
        write_regions("save/Player/7", chunks);
    struct daemon *daemon = serve("save");
    expect_json(del(daemon->admin, "/chunks?area=16,0,32,16&layers=player.7"), "{'changed':1}");
    stop(daemon);
    for (int mode = 0640; mode <= 0644; mode += 4) {
        ck_assert_int_eq(chmod(path, mode), 0);
        expect_start_to_log("1 parts read, 0 unchanged, 0 chunks changed");
    }
    expect_start_to_log("0 parts read, 1 unchanged");
    ck_assert_int_eq(sql_run_on(STORE, "SELECT held FROM parts"), 2);
}
