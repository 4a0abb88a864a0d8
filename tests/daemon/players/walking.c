/* Walking uncovers a player's own layer. */
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/saves.h"
#include "tests/support/players.h"
#include "tests/support/store/stores.h"

#include <math.h>

#define ANN "player.ann"

static void walk_to(struct daemon *daemon, double x, double y)
{
    push_player(daemon, "ann", text("'x':%g,'y':%g,'ttl':600", x, y));
}

static void leave(struct daemon *daemon)
{
    expect_status(del(daemon->admin, "/players/ann"), 204);
}

static bool is_within(struct chunk chunk, double x, double y, double radius)
{
    return hypot(chunk.x * 16 + 8 - x, chunk.y * 16 + 8 - y) <= radius;
}

static struct chunks within(struct chunks all, double x, double y, double radius)
{
    struct chunk *items = scratch(all.count * sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++)
        if (is_within(all.items[i], x, y, radius))
            items[count++] = all.items[i];
    return (struct chunks){items, count};
}

TEST(a_position_uncovers_128_pixels_around_it)
{
    struct daemon *daemon = serve();
    struct chunks land = speckled_block((struct area){-10, -10, 10, 10}, 1);
    write_chunks(daemon, "world", land);
    walk_to(daemon, -3, 5);
    expect_only(daemon->admin, ANN, within(land, -3, 5, 128));
    expect_sound(STORE);
}

TEST(the_radius_is_in_world_units)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'main','scale':2,'explore_radius':40}]}");
    struct chunks land = speckled_block((struct area){-4, -4, 4, 4}, 1);
    write_chunks(daemon, "world", land);
    walk_to(daemon, 48, 16);
    ck_assert(json_matches(layer_info(daemon->admin, ANN), "{'chunks':5}"));
    expect_chunk(daemon->admin, ANN, speckled(2, 0, 1));
}

TEST(a_radius_of_0_uncovers_nothing)
{
    struct daemon *daemon = serve("--explore-radius", "0");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    walk_to(daemon, 8, 8);
    expect_only(daemon->admin, ANN, NO_CHUNKS);
}

TEST(a_teleport_leaves_no_trail)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 9, 1}, 1));
    walk_to(daemon, 8, 8);
    walk_to(daemon, 136, 8);
    expect_only(daemon->admin, ANN, CHUNKS(speckled(0, 0, 1), speckled(8, 0, 1)));
}

TEST(land_stays_as_it_was_last_seen)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    walk_to(daemon, 8, 8);
    struct stream *stream = listen_to(sign_in_as(daemon, "ann"), "");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, GREEN)));
    expect_only(daemon->admin, ANN, CHUNKS(plain(0, 0, GREEN)));
    await_tiles(stream, ANN, (struct area){0, 0, 16, 16});

    walk_to(daemon, 1008, 8);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE)));
    expect_only(daemon->admin, ANN, CHUNKS(plain(0, 0, GREEN)));
    walk_to(daemon, 8, 8);
    expect_only(daemon->admin, ANN, CHUNKS(plain(0, 0, BLUE)));

    leave(daemon);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, WHITE)));
    expect_only(daemon->admin, ANN, CHUNKS(plain(0, 0, BLUE)));
}

TEST_ROWS(land_that_was_seen_before_it_was_saved_is_filled_in_once, 2)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    walk_to(daemon, 8, 8);
    leave(daemon);
    if (row) {
        stop_with(daemon, SIGKILL);
        daemon = serve("--explore-radius", "10");
    }
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(1, 0, RED)));
    expect_only(daemon->admin, ANN, CHUNKS(plain(0, 0, RED)));
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE)));
    expect_only(daemon->admin, ANN, CHUNKS(plain(0, 0, RED)));
    ck_assert_int_eq(sql_run_on(STORE, "SELECT count(*) FROM awaited_chunks"), 0);
}

TEST(a_deleted_layer_and_a_new_season_await_nothing)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    walk_to(daemon, 8, 8);
    expect_status(del(daemon->admin, "/layers/" ANN), 204);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_only(daemon->admin, ANN, NO_CHUNKS);

    walk_to(daemon, 24, 8);
    switch_world(daemon, "next");
    write_chunks(daemon, "world", CHUNKS(plain(1, 0, RED)));
    expect_only(daemon->admin, ANN, NO_CHUNKS);
}

TEST(on_a_private_map_a_player_sees_only_what_they_walked)
{
    struct daemon *daemon = serve("--private", "--explore-radius", "10");
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 4, 4}, 1));
    walk_to(daemon, 8, 8);
    struct client *ann = sign_in_as(daemon, "ann");
    ck_assert_uint_eq(count_visible(get_tile(ann, (struct tile_id){0, 0, 0}, "")), 256);
    static const char *const reads[] = {"/tiles/0/0/0?", "/view?x=0&y=0&", "/overview?",
                                        "/chunks/0/0?"};
    for (size_t i = 0; i < COUNT(reads); i++)
        ck_assert(bytes_equal(
            expect_status(get(daemon->guest, text("%stoken=%s", reads[i], ann->token)), 200).body,
            get(daemon->admin, text("%slayers=" ANN "&layer=" ANN, reads[i])).body));
    expect_contains(get(daemon->guest, text("/tilejson.json?token=%s", ann->token)).body.data,
                    ann->token);
    expect_status(get(ann, "/tiles/0/0/0?layers=world"), 403);
    expect_status(post(ann, "/reveal?layers=" ANN, bytes_of("")), 403);
}

TEST(land_is_awaited_no_longer_than_a_game_takes_to_save_it)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    walk_to(daemon, 8, 8);
    leave(daemon);
    stop(daemon);
    sql_run_on(STORE, "UPDATE awaited_chunks SET expires = expires - 601");
    daemon = serve("--explore-radius", "10");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_only(daemon->admin, ANN, NO_CHUNKS);
}

TEST(one_who_is_offline_does_not_get_the_land_that_another_comes_to_make)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    walk_to(daemon, 8, 8);
    leave(daemon);
    push_player(daemon, "bob", "'x':8,'y':8");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_only(daemon->admin, ANN, NO_CHUNKS);
    expect_only(daemon->admin, "player.bob", CHUNKS(plain(0, 0, RED)));
}

TEST(a_save_that_arrives_after_its_players_is_not_uncovered_by_them)
{
    setenv("CHUNKMAP_TOKEN", ADMIN_TOKEN, 1);
    write_config("{'maps':[{'id':'main','sources':['save']}]}");
    struct daemon *daemon = launch("--config", CONFIG, "--db", STORE);
    walk_to(daemon, 8, 8);
    write_regions("next/Player/EOS_b", CHUNKS(plain(0, 0, RED)));
    ck_assert_int_eq(rename("next", "save"), 0);
    expect_only(await_ready(daemon)->admin, "world", CHUNKS(plain(0, 0, RED)));
    walk_to(daemon, 9, 9);
    expect_only(daemon->admin, ANN, NO_CHUNKS);
}

TEST(after_their_fog_is_reset_a_player_sees_again_all_that_is_around_them)
{
    struct daemon *daemon = serve("--explore-radius", "20");
    struct chunks land = speckled_block((struct area){-2, -2, 12, 3}, 1);
    write_chunks(daemon, "world", land);
    walk_to(daemon, 150, 8);
    walk_to(daemon, 8, 8);
    expect_status(del(daemon->admin, "/chunks?area=all&layers=" ANN), 200);
    walk_to(daemon, 8, 8);
    expect_only(daemon->admin, ANN, within(land, 8, 8, 20));
}

TEST(one_who_is_far_below_the_surface_uncovers_nothing)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    push_player(daemon, "ann", "'x':8,'y':8,'height':-29000");
    expect_only(daemon->admin, ANN, NO_CHUNKS);
    push_player(daemon, "ann", "'x':8,'y':8,'height':-60");
    expect_only(daemon->admin, ANN, CHUNKS(plain(0, 0, RED)));
}

static void set_floor(struct daemon *daemon, const char *layer, const char *fields)
{
    expect_status(ask(daemon->admin, (struct request){"PATCH", text("/layers/%s", layer),
                                                      .body = json(text("{%s}", fields))}),
                  200);
}

TEST_ROWS(a_player_uncovers_the_floor_that_they_are_on, 2)
{
    struct daemon *daemon = serve("--private", "--explore-radius", "10");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, GREEN), plain(5, 0, GREEN)));
    write_chunks(daemon, "caves", CHUNKS(plain(0, 0, RED), plain(5, 0, RED)));
    set_floor(daemon, "caves", "'floor':[-64,39],'title':'Caves'");
    if (row)
        set_floor(daemon, "world", "'floor':[40,320]");
    expect_status(post(daemon->admin, "/markers",
                       json("[{'id':'mine','layer':'caves','x':3,'y':3,'discoverable':true},"
                            "{'id':'farm','x':3,'y':3,'discoverable':true}]")),
                  200);
    struct client *ann = sign_in_as(daemon, "ann");
    push_player(daemon, "ann", "'x':88,'y':8,'height':64");
    push_player(daemon, "ann", "'x':8,'y':8,'height':12");
    write_chunks(daemon, "caves", CHUNKS(plain(0, 0, BLUE)));
    expect_only(ann, ANN, CHUNKS(plain(5, 0, GREEN)));
    expect_only(ann, "player-caves.ann", CHUNKS(plain(0, 0, BLUE)));
    ck_assert(
        json_matches(layer_info(ann, "player-caves.ann"), "{'player':'ann','copy_of':'caves'}"));
    expect_json(get(ann, "/markers?live=0"), "{'markers':[{'id':'mine'}]}");
    expect_json(get(ann, "/players"), "{'players':[{'floor':'Caves'}]}");
    struct reply view = expect_status(get(ann, "/view?follow=ann&span=8&width=8&height=8"), 200);
    expect_color(decode_png(view.body, 0, 0), 4, 4, BLUE);
    expect_status(get(sign_in_as(daemon, "bob"), "/overview?layers=player-caves.ann"), 403);
}

/* The model remembers which chunks have ever been in sight, and copies by the rules of the manual.
 */
TEST(random_walks_and_writes_end_as_the_model_does)
{
    enum {
        SIDE = 10,
        RADIUS = 30
    };
    struct daemon *daemon = serve("--explore-radius", "30");
    struct chunk(*land)[SIDE] = scratch(SIDE * sizeof *land);
    bool is_saved[SIDE][SIDE] = {0}, is_awaited[SIDE][SIDE] = {0}, is_online = false;
    struct model *seen = model_of(NO_CHUNKS);
    double x = 0, y = 0;
    uint64_t seed = 16;
    for (int step = 0; step < test_size(150, 5000); step++) {
        uint32_t action = random_below(&seed, 10);
        if (action == 0) {
            leave(daemon);
            is_online = false;
        } else if (action < 3) {
            x = (int)random_below(&seed, SIDE * 16) - SIDE * 8;
            y = (int)random_below(&seed, SIDE * 16) - SIDE * 8;
            walk_to(daemon, x, y);
            is_online = true;
        } else {
            int i = (int)random_below(&seed, SIDE), j = (int)random_below(&seed, SIDE);
            land[i][j] = speckled(i - SIDE / 2, j - SIDE / 2, step);
            is_saved[i][j] = true;
            write_chunks(daemon, "world", CHUNKS(land[i][j]));
        }
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++) {
                struct chunk place = {.x = i - SIDE / 2, .y = j - SIDE / 2};
                is_awaited[i][j] |= is_online && is_within(place, x, y, RADIUS);
                if (is_awaited[i][j] && is_saved[i][j]) {
                    model_write(seen, land[i][j]);
                    is_awaited[i][j] = false;
                }
            }
    }
    ck_assert_uint_gt(seen->chunks.count, 20);
    expect_only(daemon->admin, ANN, (struct chunks){seen->chunks.items, seen->chunks.count});
    expect_sound(STORE);
}
