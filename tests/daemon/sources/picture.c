/* A PNG as a source. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/png_files.h"

#include <png.h>
#include <unistd.h>

#define LEVEL "level.png"
#define CENTRED(width, height)                                                                     \
    ((struct area){-(width) / 2, -(height) / 2, (width) - (width) / 2, (height) - (height) / 2})

/* Every level-0 tile that it touches shows it, and fog around it. */
static void expect_picture(struct daemon *daemon, struct image picture)
{
    struct area tiles = area_cells(picture.area, 8);
    for (int32_t y = tiles.south; y < tiles.north; y++)
        for (int32_t x = tiles.west; x < tiles.east; x++) {
            struct image tile = get_tile(daemon->guest, (struct tile_id){0, x, y}, "");
            struct image expected = blank_image(tile.area);
            image_copy(expected, picture);
            expect_same_image(tile, expected, "a tile of the picture");
        }
}

static void expect_opaque_picture(struct daemon *daemon, struct image picture)
{
    struct area chunks = area_cells(picture.area, CHUNK_SHIFT);
    expect_layer(daemon->guest, "world", (size_t)area_width(chunks) * area_height(chunks),
                 area_align(picture.area, CHUNK_SHIFT));
    expect_picture(daemon, picture);
}

static void await_chunk_count(struct daemon *daemon, int count)
{
    while (!json_matches(layer_info(daemon->guest, "world"), text("{'chunks':%d}", count)))
        usleep(POLL_MICROSECONDS);
}

TEST(a_real_picture_comes_back_pixel_for_pixel)
{
    const char *path = real_data("pictures/islands-2048.png");
    expect_picture(serve(path), decode_png(read_file(path), -1024, -1024));
}

static const struct {
    int color_type, depth;
} forms[] = {
    {PNG_COLOR_TYPE_GRAY, 1},        {PNG_COLOR_TYPE_GRAY, 2},      {PNG_COLOR_TYPE_GRAY, 4},
    {PNG_COLOR_TYPE_GRAY, 8},        {PNG_COLOR_TYPE_GRAY, 16},     {PNG_COLOR_TYPE_PALETTE, 1},
    {PNG_COLOR_TYPE_PALETTE, 2},     {PNG_COLOR_TYPE_PALETTE, 4},   {PNG_COLOR_TYPE_PALETTE, 8},
    {PNG_COLOR_TYPE_RGB, 8},         {PNG_COLOR_TYPE_RGB, 16},      {PNG_COLOR_TYPE_GRAY_ALPHA, 8},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 16}, {PNG_COLOR_TYPE_RGB_ALPHA, 8}, {PNG_COLOR_TYPE_RGB_ALPHA, 16},
};

TEST_ROWS(every_form_of_png_comes_back_pixel_for_pixel, COUNT(forms))
{
    write_picture(LEVEL, CENTRED(37, 71), 0);
    struct daemon *daemon = serve(LEVEL, "--no-watch");
    bool takes_trns = !(forms[row].color_type & PNG_COLOR_MASK_ALPHA);
    for (int has_trns = 0; has_trns <= takes_trns; has_trns++)
        for (int is_interlaced = 0; is_interlaced <= 1; is_interlaced++) {
            struct png_form form = {forms[row].color_type, forms[row].depth, is_interlaced,
                                    has_trns};
            struct image picture = write_png(LEVEL, CENTRED(37, 71), form, 7 + is_interlaced);
            expect((count_visible(picture) < (size_t)37 * 71) == (has_trns || !takes_trns),
                   "the sample's transparency is not as meant");
            expect_status(post(daemon->admin, "/invalidate", NO_BYTES), 200);
            expect_picture(daemon, picture);
        }
}

TEST(a_single_pixel_is_a_picture_and_its_name_does_not_matter)
{
    struct image picture = write_picture("één pixel.JPG", CENTRED(1, 1), 1);
    expect_opaque_picture(serve("één pixel.JPG"), picture);
}

TEST(bounds_set_the_scale_so_that_markers_and_areas_are_in_metres)
{
    struct image picture = write_picture(LEVEL, CENTRED(320, 160), 1);
    struct daemon *daemon = serve(LEVEL, "--bounds", "-20,-10,20,10");
    expect_json(get(daemon->guest, "/info"),
                "{'scale':0.125,'layers':[{'bounds':[-20,-10,20,10]}]}");
    expect_picture(daemon, picture);
    expect_header(get(daemon->guest, "/overview?area=0,0,1,1"), "X-Map-Bounds",
                  "-0.25,-0.25,1.25,1.25");

    expect_status(put(daemon->admin, "/markers/door", json("{'x':3.5,'y':4}")), 201);
    expect_json(get(daemon->guest, "/markers?area=3,3,5,5&from=0.5,0"),
                "{'markers':[{'x':3.5,'y':4,'distance':5}]}");
    expect_json(get(daemon->guest, "/markers?area=24,24,40,40"), "{'markers':[]}");
}

static const struct {
    const char *bounds;
    struct area lies_at;
} snaps[] = {
    {"10.4,-20.4,50.4,-0.4", {10, -20, 50, 0}},
    {"10.6,-20.6,50.6,-0.6", {11, -21, 51, -1}},
    {"0,0,80,41.9", {0, 0, 40, 20}},
    {"0,0,4.4,600", {0, 0, 4, 600}},
    {"0,0,600,4.4", {0, 0, 600, 4}},
};

TEST_ROWS(bounds_snap_to_the_nearest_pixel, COUNT(snaps))
{
    struct image picture = write_picture(LEVEL, snaps[row].lies_at, 1);
    expect_picture(serve(LEVEL, "--bounds", snaps[row].bounds), picture);
}

TEST(bounds_that_cannot_be_right_are_refused_with_the_cause)
{
    write_picture(LEVEL, CENTRED(40, 20), 1);
    expect_contains(run_chunkmap(1, "import", LEVEL, "--db", STORE, "--bounds", "0,0,40,21.5").log,
                    "do not fit its shape of 40x20 pixels");
    expect_contains(run_chunkmap(1, "check", LEVEL, "--bounds", "4e7,0,40000040,20").log,
                    "past the limit");
    write_config("{'maps':[{'id':'a','scale':2,'sources':[{'path':'level.png',"
                 "'bounds':[0,0,40,20]}]}]}");
    expect_contains(run_chunkmap(1, "check", "--config", CONFIG).log, "the map's scale of 2");
}

TEST(a_side_past_the_limit_is_refused)
{
    write_picture(LEVEL, CENTRED(32769, 1), 1);
    expect_contains(run_chunkmap(1, "import", LEVEL, "--db", STORE).log, "32768");
}

TEST(a_replaced_picture_is_announced_and_shown)
{
    write_picture(LEVEL, CENTRED(64, 64), 1);
    struct daemon *daemon = serve(LEVEL);
    struct stream *stream = listen_to(daemon->guest, "");
    struct image second = write_picture("draft/next.png", CENTRED(64, 64), 2);
    ck_assert_int_eq(rename("draft/next.png", LEVEL), 0);
    await_event(stream, "tiles", "{'layer':'world'}");
    expect_json(post(daemon->admin, "/invalidate", NO_BYTES), "{'changed':0}");
    expect_opaque_picture(daemon, second);
}

TEST(a_picture_that_shrinks_gives_up_its_ground_and_no_other)
{
    write_picture(LEVEL, CENTRED(200, 200), 1);
    struct daemon *daemon = serve(LEVEL);
    write_chunks(daemon, "world", CHUNKS(plain(100, 100, RED)));
    struct image smaller = write_picture(LEVEL, CENTRED(20, 20), 2);
    await_chunk_count(daemon, 4 + 1);
    expect_picture(daemon, smaller);
    expect_chunk(daemon->guest, "world", plain(100, 100, RED));
}

TEST(a_picture_that_moves_between_runs_leaves_nothing_behind)
{
    write_picture(LEVEL, CENTRED(40, 40), 1);
    stop(serve(LEVEL));
    struct image moved = write_picture("moved.png", (struct area){5, 5, 45, 45}, 1);
    expect_opaque_picture(serve("moved.png", "--bounds", "5,5,45,45"), moved);
}

TEST(a_half_written_or_missing_picture_replaces_nothing)
{
    struct image first = write_picture(LEVEL, CENTRED(300, 300), 1);
    struct image second = write_picture("draft/next.png", CENTRED(200, 200), 2);
    struct bytes whole = read_file("draft/next.png");
    struct daemon *daemon = serve(LEVEL);

    write_file(LEVEL, (struct bytes){whole.data, whole.size * 9 / 10});
    await_source(daemon, "current", "cut short");
    expect_opaque_picture(daemon, first);
    remove_tree(LEVEL);
    await_source(daemon, "waiting", "No such file");
    expect_opaque_picture(daemon, first);

    write_file(LEVEL, whole);
    await_source(daemon, "current", NULL);
    expect_opaque_picture(daemon, second);
}

TEST_ROWS(a_picture_that_is_half_written_at_the_start_is_waited_for, 3)
{
    struct image picture = write_picture("draft/next.png", CENTRED(32, 32), 1);
    struct bytes whole = read_file("draft/next.png");
    write_file(LEVEL, (struct bytes){whole.data, (size_t[]){0, 20, 200}[row]});
    run_chunkmap(1, "import", LEVEL, "--db", "imported.db");
    struct daemon *daemon = launch(LEVEL, "--db", STORE);
    write_file(LEVEL, whole);
    await_chunk_count(daemon, 4);
    expect_picture(daemon, picture);
}

TEST(another_resolution_asks_for_a_new_content_key)
{
    struct image coarse = write_picture(LEVEL, CENTRED(32, 32), 1);
    struct daemon *daemon = serve(LEVEL, "--bounds", "-8,-8,8,8");
    struct image fine = write_picture(LEVEL, CENTRED(64, 64), 2);
    await_source(daemon, "paused", "new content key");
    expect_picture(daemon, coarse);

    switch_world(daemon, "sharper");
    expect_json(get(daemon->guest, "/info"), "{'scale':0.25}");
    expect_picture(daemon, fine);
    switch_world(daemon, "initial");
    expect_json(get(daemon->guest, "/info"), "{'scale':0.5}");
    expect_picture(daemon, coarse);
}

TEST(an_import_at_another_scale_fails_and_changes_nothing)
{
    struct image picture = write_picture(LEVEL, CENTRED(32, 32), 1);
    run_chunkmap(0, "import", LEVEL, "--db", STORE);
    expect_contains(run_chunkmap(1, "import", LEVEL, "--db", STORE, "--bounds", "0,0,8,8").log,
                    "new content key");
    expect_opaque_picture(serve(), picture);
}
