#include "tests/support/api.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/disk.h"

#define TILE(level, x, y) ((struct tile_id){level, x, y})
#define MAP_FILE "save/Player/7.map"

static struct reply invalidate(struct daemon *daemon, const char *query)
{
    return post(daemon->admin, text("/invalidate?%s", query), bytes_of(""));
}

/* Four tiles in a row, from x = -1, and one far away. */
static void fill_pool(struct daemon *daemon)
{
    for (int x = -1; x <= 2; x++)
        get_tile(daemon->guest, TILE(0, x, 0), "");
    get_tile(daemon->guest, TILE(0, 50, 50), "");
}

TEST(an_invalidation_reaches_the_neighbours_border_and_spares_the_rest)
{
    struct daemon *daemon = serve();
    fill_pool(daemon);
    expect_json(invalidate(daemon, "area=100,100,116,116"), "{'tiles':1,'changed':0}");
    fill_pool(daemon);
    expect_json(invalidate(daemon, "area=240,100,256,116"), "{'tiles':2}");
    fill_pool(daemon);
    expect_json(invalidate(daemon, "area=5000,5000,5001,5001"), "{'tiles':0}");
    expect_json(invalidate(daemon, ""), "{'tiles':5}");
}

TEST(an_edited_save_appears_after_an_invalidation)
{
    write_map_file(MAP_FILE, 3, CHUNKS(plain(15, 0, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    expect_color(get_tile(daemon->guest, TILE(0, 1, 0), ""), 255, 0, RED);

    /* Neither its size nor its time gives the edit away. */
    write_map_file(MAP_FILE, 3, CHUNKS(plain(15, 0, BLUE)));
    expect_chunk(daemon->guest, "world", plain(15, 0, RED));

    expect_json(invalidate(daemon, "layers=world,player.7"), "{'changed':2}");
    expect_color(get_tile(daemon->guest, TILE(0, 1, 0), ""), 255, 0, BLUE);
    expect_color(get_tile(daemon->guest, TILE(17, 0, 0), ""), 0, 0, BLUE);
    expect_only(daemon->admin, "player.7", CHUNKS(plain(15, 0, BLUE)));
    expect_json(invalidate(daemon, ""), "{'changed':0}");
}

TEST(a_file_saved_this_moment_appears_too)
{
    write_map_file(MAP_FILE, 3, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    write_map_file(MAP_FILE, 3, CHUNKS(plain(0, 0, RED), plain(1, 0, BLUE)));
    write_regions("save/Player/8", CHUNKS(plain(2, 0, GREEN)));
    set_file_time(MAP_FILE, time(NULL));
    set_file_time("save/Player/8/r.0.0.7rm", time(NULL));

    expect_status(invalidate(daemon, ""), 200);
    expect_only(daemon->guest, "world",
                CHUNKS(plain(0, 0, RED), plain(1, 0, BLUE), plain(2, 0, GREEN)));
}

TEST(an_invalidation_reads_only_its_area_and_leaves_the_rest_for_later)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED), plain(9, 9, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    write_regions("save/Player/7", CHUNKS(plain(0, 0, BLUE), plain(9, 9, BLUE)));
    set_file_time("save/Player/7/r.0.0.7rm", SAVED_AT + 60);

    expect_status(invalidate(daemon, "area=0,0,1,1"), 200);
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLUE), plain(9, 9, RED)));
    stop(daemon);
    expect_only(serve("save")->guest, "world", CHUNKS(plain(0, 0, BLUE), plain(9, 9, BLUE)));
}

TEST(an_invalidation_brings_back_what_world_lacks_and_nothing_else)
{
    write_map_file(MAP_FILE, 3, CHUNKS(plain(0, 0, RED), plain(1, 0, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    expect_status(del(daemon->admin, "/chunks?area=0,0,1,1"), 200);
    write_chunks(daemon, "world", CHUNKS(plain(1, 0, GREEN)));

    expect_json(invalidate(daemon, ""), "{'changed':1}");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED), plain(1, 0, GREEN)));
}

TEST(a_mistyped_invalidation_is_refused)
{
    struct daemon *daemon = serve();
    expect_problem(invalidate(daemon, "aera=0,0,1,1"), 400, "aera");
    expect_problem(invalidate(daemon, "area=1,1,1,1"), 400, "area");
}

TEST(an_empty_object_counts_as_no_body_however_it_is_typed)
{
    struct client *admin = serve()->admin;
    expect_status(post(admin, "/invalidate", bytes_of("{}")), 200);
    expect_status(post(admin, "/invalidate", bytes_of("{ }\r\n")), 200);
    expect_problem(post(admin, "/invalidate", json("{'area':'0,0,1,1'}")), 400, "query");
}

TEST_ROWS(a_write_token_restores_only_the_layers_that_it_names, 2)
{
    const char *layers[] = {"player.7", "world"}, *named = layers[row], *other = layers[!row];
    write_map_file(MAP_FILE, 3, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    struct client *writer = grant(daemon, text("'role':'write','layers':['%s']", named));
    expect_status(del(daemon->admin, "/chunks?area=all&layers=world,player.7"), 200);

    expect_json(post(writer, text("/invalidate?layers=%s", named), NO_BYTES), "{'changed':1}");
    expect_only(daemon->admin, named, CHUNKS(plain(0, 0, RED)));
    expect_only(daemon->admin, other, NO_CHUNKS);
}

TEST_ROWS(an_invalidation_reads_only_what_fills_its_layers, 2)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    write_regions("save/Player/8", CHUNKS(plain(1, 0, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    struct client *caller =
        row ? daemon->admin : grant(daemon, "'role':'write','layers':['player.7']");
    write_regions("save/Player/7", CHUNKS(plain(0, 0, BLUE)));
    write_regions("save/Player/8", CHUNKS(plain(1, 0, BLUE)));

    expect_json(post(caller, "/invalidate?layers=player.7", NO_BYTES), "{'changed':1}");
    expect_only(daemon->admin, "player.8", CHUNKS(plain(1, 0, RED)));
    expect_json(invalidate(daemon, "layers=world"), "{'changed':1}");
    expect_only(daemon->admin, "player.8", CHUNKS(plain(1, 0, BLUE)));
}

TEST(an_invalidation_that_fails_leaves_the_pool_as_it_was)
{
    struct disk *disk = disk_attach();
    struct daemon *daemon = serve();
    fill_pool(daemon);
    /* After a failed sync the next commit has to write, even if it only announces. */
    disk_break(disk, 1, (struct disk_fault){EIO, true, LOG_SYNC});
    expect_status(put(daemon->admin, "/markers/a", json("{'x':1,'y':2}")), 500);
    expect_status(invalidate(daemon, ""), 500);
    disk_mend(disk);
    expect_json(invalidate(daemon, ""), "{'tiles':5}");
}
