#include "tests/support/api.h"

/* Pixels -64,-64 to 64,64. */
#define LAND speckled_block((struct area){-4, -4, 4, 4}, 1)

static struct daemon *serve_land(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", LAND);
    return daemon;
}

static struct image view_at(struct daemon *daemon, const char *query, int32_t west, int32_t south)
{
    return decode_png(expect_status(get(daemon->guest, text("/view?%s", query)), 200).body, west,
                      south);
}

TEST(a_view_at_one_block_a_pixel_is_the_map_itself)
{
    struct image view = view_at(serve_land(), "x=40&y=-7&span=60&width=100&height=60", -10, -37);
    expect_size(view, 100, 60);
    expect_same_image(view, model_draw(model_of(LAND), (struct window){0, view.area}), "north up");
}

TEST(a_far_view_uses_a_coarser_level_and_a_near_one_keeps_blocks_crisp)
{
    struct daemon *daemon = serve_land();
    struct image far = view_at(daemon, "x=0&y=0&span=160&width=40&height=40", -20, -20);
    expect_same_image(far, model_draw(model_of(LAND), (struct window){2, far.area}), "far");

    struct image near = view_at(daemon, "x=0&y=0&span=8&width=64&height=64", -32, -32);
    struct image blocks = model_draw(model_of(LAND), (struct window){0, {-4, -4, 4, 4}});
    for (int y = -32; y < 32; y++)
        for (int x = -32; x < 32; x++)
            expect_color(near, x, y, color_at(blocks, x >> 3, y >> 3));
}

TEST(the_rotation_is_the_heading_that_points_up)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(2, 0, RED), plain(0, 2, BLUE))); /* east, north */
    struct image east_up =
        view_at(daemon, "x=8&y=8&span=100&width=100&height=100&rotation=90", -50, -50);
    expect_color(east_up, 0, 32, RED);
    expect_color(east_up, -32, 0, BLUE);
    ck_assert_uint_eq(count_visible(east_up), 2 * CHUNK_PIXELS);
    struct image between =
        view_at(daemon, "x=8&y=8&span=100&width=100&height=100&rotation=-315", -50, -50);
    expect_color(between, 22, 22, RED);
    expect_color(between, -23, 22, BLUE);
}

TEST(a_turned_view_is_filled_to_its_corners_unless_it_is_round)
{
    struct daemon *daemon = serve_land();
    const char *query = "x=0&y=0&span=64&width=80&height=64&rotation=33";
    struct image square = view_at(daemon, query, -40, -32);
    ck_assert_uint_eq(count_visible(square), 80 * 64);
    struct image round = view_at(daemon, text("%s&shape=round", query), -40, -32);
    for (int y = -32; y < 32; y++)
        for (int x = -40; x < 40; x++) {
            double distance_squared = (x + 0.5) * (x + 0.5) + (y + 0.5) * (y + 0.5);
            if (distance_squared < 31 * 31)
                expect_color(round, x, y, color_at(square, x, y));
            else if (distance_squared > 33 * 33)
                expect_color(round, x, y, FOG);
        }
}

TEST(a_view_far_outside_the_world_or_around_all_of_it_is_answered)
{
    struct daemon *daemon = serve_land();
    ck_assert_uint_eq(count_visible(view_at(daemon, "x=1e14&y=-1e14&span=1e-300", 0, 0)), 0);
    expect_size(view_at(daemon, "x=0&y=0&span=1e15&width=2048&height=1&rotation=1e300", 0, 0), 2048,
                1);
}

TEST(a_cover_lists_stand_ins_and_then_the_nearest_tiles)
{
    struct daemon *daemon = serve();
    const char *view = "/cover?x=250&y=100&span=100&width=100&height=100";
    expect_json(get(daemon->guest, view), "{'level':0,'tiles':[[2,0,0],[0,0,0],[0,1,0]]}");
    expect_json(get(daemon->guest, "/cover?x=0&y=0&span=600&width=600&height=600&max_tiles=9"),
                "{'level':1}");
    expect_json(get(daemon->guest, "/cover?x=60&y=128&span=100&width=100&height=100&turning=1"),
                "{'tiles':[[2,0,0],[2,-1,0],[0,0,0],[0,-1,0]]}");
}

static const struct {
    const char *path, *cause;
    int status;
} mistakes[] = {
    {"/view?y=0", "`x`", 400},
    {"/view?x=0&y=north", "`y`", 400},
    {"/view?x=0&y=0&span=0", "`span`", 400},
    {"/view?x=0&y=0&rotation=nan", "`rotation`", 400},
    {"/view?x=0&y=0&shape=oval", "round", 400},
    {"/view?x=0&y=0&width=2049", "2048", 422},
    {"/view?x=0&y=0&layers=player.1", "token", 401},
    {"/cover?x=0&y=0&height=0", "`height`", 400},
    {"/cover?x=0&y=0&max_tiles=5000", "4096", 422},
};

TEST(a_wrong_view_is_told_why)
{
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(mistakes); i++)
        expect_problem(get(daemon->guest, mistakes[i].path), mistakes[i].status, mistakes[i].cause);
}
