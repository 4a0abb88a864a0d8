/* A config makes floors of several pictures, or of several heights of one world. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/png_files.h"
#include "tests/support/store/stores.h"

#define SQUARE ((struct area){-8, -8, 8, 8})

static const char *config_of(const char *sources)
{
    return text("{'maps':[{'id':'main','sources':[%s]}]}", sources);
}

TEST(pictures_become_public_floors_and_follow_the_config)
{
    write_picture("ground.png", SQUARE, 1);
    struct image attic = write_picture("attic.png", SQUARE, 2);
    struct daemon *daemon = serve_config(
        config_of("{'path':'ground.png','floor':[0,2.5]},"
                  "{'path':'attic.png','layer':'attic','title':'The attic','floor':[2.5,6]}"));
    expect_json(get(daemon->guest, "/info"),
                "{'layers':[{'name':'attic','title':'The attic','floor':[2.5,6]},"
                "{'name':'world','floor':[0,2.5]}]}");
    expect_agreement(overview_of(get(daemon->guest, "/overview?layers=attic")), attic, "the attic");

    struct stream *stream = listen_to(daemon->admin, "");
    reload_config(daemon, config_of("{'path':'ground.png','floor':[0,2.5]},"
                                    "{'path':'attic.png','layer':'attic'}"));
    while (!json_matches(layer_info(daemon->admin, "attic"), "{'floor':null}"))
        next_event(stream);
    ck_assert_ptr_null(json_object_get(layer_info(daemon->admin, "attic"), "title"));
    ck_assert_ptr_null(layer_info(daemon->guest, "attic"));
}

TEST(an_exported_picture_shows_one_floor)
{
    struct image ground = write_picture("ground.png", SQUARE, 1);
    write_picture("attic.png", (struct area){-16, -16, 16, 16}, 2);
    write_config(config_of("{'path':'ground.png','layer':'hall','floor':[0,3]},"
                           "{'path':'attic.png','layer':'attic','floor':[3,6]}"));
    expect_contains(run_chunkmap(0, "export", "out.png", "--config", CONFIG, "--db", STORE).log,
                    "only hall is exported");
    struct image exported = decode_png(read_file("out.png"), -16, -16);
    expect_agreement(exported, ground, "the hall");
    ck_assert_uint_eq(count_visible(exported), count_visible(ground));
}

TEST(a_floor_that_a_client_has_set_outlasts_a_restart)
{
    write_picture("ground.png", SQUARE, 1);
    struct daemon *daemon = serve_config(config_of("{'path':'ground.png','floor':[0,3]}"));
    expect_status(ask(daemon->admin,
                      (struct request){"PATCH", "/layers/world", .body = json("{'floor':[1,2]}")}),
                  200);
    stop(daemon);
    ck_assert(
        json_matches(layer_info(serve("--config", CONFIG)->guest, "world"), "{'floor':[1,2]}"));
}

static const char *stone_under_sand(int x, int y, int z)
{
    return y == 12 && x < 16 ? "sand" : stone_floor(x, y, z);
}

static void expect_chunks(struct daemon *daemon, const char *layer, int count)
{
    json_t *info = layer_info(daemon->guest, layer);
    ck_assert_int_eq(json_integer_value(json_object_get(info, "chunks")), count);
}

TEST_ROWS(a_world_of_blocks_is_drawn_within_each_floor, 2)
{
    if (row) {
        write_luanti_settings("world", "backend = sqlite3\n");
        sql_run_on("world/map.sqlite", text(BLOCKS_TABLE "%s%s%s", luanti_grass_sql(0),
                                            luanti_grass_sql(1), luanti_grass_sql(2)));
    } else
        WRITE_MCA("world/region", {0, .blocks = stone_under_sand}, {1, .blocks = stone_floor},
                  {2, .blocks = stone_floor});
    struct daemon *daemon =
        serve_config(config_of("{'path':'world','floor':[8,100]},"
                               "{'path':'world','layer':'caves','floor':[-10,7.5]}"));
    expect_chunks(daemon, "world", row ? 0 : 1);
    expect_chunks(daemon, "caves", 3);
    stop(daemon);

    /* Losing most of its chunks to another floor is no wipe. */
    daemon = serve_config(config_of("{'path':'world','layer':'caves','floor':[8,100]}"));
    expect_chunks(daemon, "caves", row ? 0 : 1);
}

TEST(a_floor_is_two_heights_in_order)
{
    write_picture("ground.png", SQUARE, 1);
    write_config(config_of("{'path':'ground.png','floor':[3,0]}"));
    expect_contains(run_chunkmap(1, "check", "--config", CONFIG).log,
                    "sources[0].floor: must be two heights");
}
