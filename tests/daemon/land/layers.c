/* The properties of layers, deleting them, and the pages that they share. */
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/games/png_files.h"
#include "tests/support/store/stores.h"

static struct reply patch(struct client *client, const char *layer, const char *body)
{
    return ask(client, (struct request){"PATCH", text("/layers/%s", layer), .body = json(body)});
}

static int64_t count_contents(void)
{
    return sql_run_on(STORE, "SELECT count(*) FROM contents");
}

TEST(a_patch_merges_properties_which_moments_keep)
{
    struct daemon *daemon = serve();
    struct client *writer = grant(daemon, "'role':'write','layers':['cellar']");
    struct stream *stream = listen_to(daemon->admin, "");
    expect_json(patch(writer, "cellar", "{'title':'Cellar','floor':[-8,0.5]}"),
                "{'name':'cellar','chunks':0,'reduce':'pick'}");
    expect_event(stream, "layer", "{'layer':'cellar'}");
    expect_status(post(daemon->admin, "/moments", NO_BYTES), 201);
    expect_status(patch(writer, "cellar", "{'reduce':'mean','floor':null}"), 200);
    ck_assert(json_matches(layer_info(writer, "cellar"),
                           "{'title':'Cellar','reduce':'mean','floor':null}"));
    expect_json(get(writer, "/info?at=1"), "{'layers':[{'reduce':'pick','floor':[-8,0.5]},{}]}");

    static const char *const mistakes[][2] = {{"{'title':''}", "title"},
                                              {"{'reduce':'max'}", "pick"},
                                              {"{'floor':[2,1]}", "in that order"},
                                              {"{'floor':[1]}", "two heights"},
                                              {"{'name':'a'}", "name"}};
    for (size_t i = 0; i < COUNT(mistakes); i++)
        expect_problem(patch(writer, "cellar", mistakes[i][0]), 400, mistakes[i][1]);
    expect_status(patch(writer, "world", "{}"), 403);
    expect_status(del(writer, "/layers/world"), 403);
}

TEST(a_deleted_layer_is_gone_but_for_its_moments)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "old", CHUNKS(plain(0, 0, RED)));
    expect_status(post(daemon->admin, "/markers?layer=old", numbered_markers("m", 1001, "")), 200);
    expect_status(put(daemon->admin, "/markers/live?layer=old", json("{'x':0,'y':0,'ttl':99}")),
                  201);
    expect_status(patch(daemon->admin, "old", "{'title':'Old'}"), 200);
    expect_status(post(daemon->admin, "/moments", NO_BYTES), 201);
    struct tile_id tile = {0, 0, 0};
    expect_color(get_tile(daemon->admin, tile, "layers=old"), 0, 0, RED);

    expect_status(del(daemon->admin, "/layers/old"), 204);
    expect_problem(del(daemon->admin, "/layers/old"), 404, "no layer");
    ck_assert_ptr_null(layer_info(daemon->admin, "old"));
    expect_json(get(daemon->admin, "/markers"), "{'markers':[]}");
    expect_color(get_tile(daemon->admin, tile, "layers=old"), 0, 0, FOG);
    expect_color(get_tile(daemon->admin, tile, "layers=old&at=1"), 0, 0, RED);
    expect_json(get(daemon->admin, "/markers/m1000?layer=old&at=1"), "{'x':1000}");
    ck_assert(!json_object_get(json_of(patch(daemon->admin, "old", "{}")), "title"));

    expect_status(del(daemon->admin, "/moments/1"), 204);
    ck_assert_int_eq(count_contents(), 0);
    expect_sound(STORE);
}

TEST(equal_land_is_stored_once_and_goes_with_its_last_name)
{
    struct chunks land = speckled_block((struct area){-9, -9, 18, 18}, 1);
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", land);
    stop(daemon);
    int64_t contents = count_contents();
    size_t size = file_size(STORE);

    daemon = serve();
    for (int i = 0; i < 40; i++)
        expect_json(post(daemon->admin, text("/reveal?layers=player.%d", i), NO_BYTES),
                    "{'changed':729}");
    switch_world(daemon, "second");
    write_chunks(daemon, "world", land);
    stop(daemon);
    ck_assert_int_eq(count_contents(), contents);
    ck_assert_uint_lt(file_size(STORE), size * 13 / 10);

    daemon = serve();
    expect_status(del(daemon->admin, "/content-keys/initial"), 204);
    expect_chunk(daemon->guest, "world", land.items[100]);
    expect_status(del(daemon->admin, "/layers/world"), 204);
    ck_assert_int_eq(count_contents(), 0);
}

/* Decoding any page would find that it is damaged. */
TEST(revealing_and_erasing_whole_pages_decodes_none_at_any_level)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", speckled_block((struct area){-5, -5, 9, 9}, 1));
    sql_run_on(STORE, "UPDATE contents SET data = x'00'");
    expect_json(post(daemon->admin, "/reveal?layers=a,b", NO_BYTES), "{'changed':392}");
    expect_json(post(daemon->admin, "/reveal?layers=a&overwrite=1", NO_BYTES), "{'changed':0}");
    expect_status(del(daemon->admin, "/layers/a"), 204);
    expect_problem(post(daemon->admin, "/reveal?layers=c&area=0,0,16,16", NO_BYTES), 500,
                   "damaged");
}

/* Compares level 2 with the mean of each 4x4 pixels of an opaque picture. */
static int distance_from_box_filter(struct client *client, const char *layer, struct image picture)
{
    struct image coarse = overview_of(
        get(client, text("/overview?layers=%s&max=%d", layer, area_width(picture.area) / 4 + 4)));
    int largest = 0;
    for (int32_t y = 0; y < picture.area.north / 4; y++)
        for (int32_t x = 0; x < picture.area.east / 4; x++)
            for (int channel = 0; channel < 4; channel++) {
                int sum = 8;
                for (int i = 0; i < 16; i++)
                    sum += (int)pixel_channel(*image_at(picture, 4 * x + i % 4, 4 * y + i / 4),
                                              channel);
                int distance = abs(sum / 16 - (int)pixel_channel(*image_at(coarse, x, y), channel));
                largest = distance > largest ? distance : largest;
            }
    return largest;
}

static struct daemon *serve_picture(const char *path, int side)
{
    return serve(path, "--bounds", text("0,0,%d,%d", side, side));
}

TEST(a_picture_takes_the_mean_until_another_rule_is_chosen)
{
    struct image picture = write_picture("plan.png", (struct area){0, 0, 256, 256}, 1);
    struct daemon *daemon = serve_picture("plan.png", 256);
    ck_assert_int_le(distance_from_box_filter(daemon->guest, "world", picture), 2);
    expect_status(post(daemon->admin, "/reveal?layers=copy", NO_BYTES), 200);
    ck_assert(json_matches(layer_info(daemon->admin, "copy"), "{'reduce':'mean'}"));

    struct stream *stream = listen_to(daemon->admin, "");
    expect_status(patch(daemon->admin, "world", "{'reduce':'pick'}"), 200);
    await_tiles(stream, "world", picture.area);
    ck_assert_int_gt(distance_from_box_filter(daemon->guest, "world", picture), 50);
    ck_assert_int_le(distance_from_box_filter(daemon->admin, "copy", picture), 2);
    stop(daemon);
    ck_assert(json_matches(layer_info(serve_picture("plan.png", 256)->guest, "world"),
                           "{'reduce':'pick'}"));
    expect_sound(STORE);
}

TEST(a_real_floor_plan_at_level_2_equals_a_box_filter)
{
    const char *path = real_data("pictures/plan-2048.png");
    struct client *guest = serve_picture(path, 2048)->guest;
    ck_assert_int_le(distance_from_box_filter(guest, "world", decode_png(read_file(path), 0, 0)),
                     2);
}

/* The chunk that is left out lies on the rim of its tile, so the next tile's border has it too. */
TEST(a_part_of_a_page_shares_its_content_and_shows_no_more_of_it)
{
    struct chunk west = plain(0, 0, RED), middle = plain(1, 0, GREEN), east = plain(2, 0, BLUE);
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(west, middle, east));
    expect_json(post(daemon->admin, "/reveal?layers=own&area=16,0,32,16", NO_BYTES),
                "{'changed':1}");
    expect_status(post(daemon->admin, "/moments", NO_BYTES), 201);
    expect_json(post(daemon->admin, "/reveal?layers=own&area=16,0,48,16", NO_BYTES),
                "{'changed':1}");
    ck_assert_int_eq(sql_run_on(STORE, "SELECT count(*) FROM contents WHERE id >> 62"), 1);

    write_chunks(daemon, "world", CHUNKS(plain(1, 0, RED)));
    expect_only(daemon->admin, "own", CHUNKS(middle, east));
    struct tile_id tile = {0, 0, 0};
    expect_color(get_tile(daemon->admin, tile, "layers=own"), 0, 0, FOG);
    expect_color(get_tile(daemon->admin, (struct tile_id){0, -1, 0}, "layers=own"), 0, 0, FOG);
    expect_color(get_tile(daemon->admin, tile, "layers=own&at=1"), 16, 0, GREEN);
    expect_color(get_tile(daemon->admin, tile, "layers=own&at=1"), 32, 0, FOG);
    expect_sound(STORE);
}
