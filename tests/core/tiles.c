#include "tests/support/store/rig.h"

#define TILE tile_spec(0, 0, 0)
#define OTHER_TILE tile_spec(0, 5, 5)

static struct rig *start_red(struct rig_options options)
{
    struct rig *rig = rig_start(options);
    rig_write(rig, "world", CHUNKS(plain(3, 4, RED)));
    return rig;
}

/* The pool holds TILE in red, but it has turned blue since. */
static struct rig *start_with_old_tile(struct rig_options options)
{
    struct rig *rig = start_red(options);
    await_image(ask_for(rig, TILE));
    rig_write(rig, "world", CHUNKS(plain(3, 4, BLUE)));
    return rig;
}

static void expect_fresh(struct pending *pending, pixel color)
{
    expect_color(await_image(pending), 48, 64, color);
    ck_assert(!pending->ask.is_stale);
}

static void expect_stale(struct pending *pending, pixel color)
{
    expect_color(await_image(pending), 48, 64, color);
    ck_assert(pending->ask.is_stale);
}

static void expect_busy(struct pending *pending, const char *cause)
{
    ck_assert_ptr_null(await_answer(pending)->ask.picture);
    ck_assert_int_eq(pending->err.kind, FAULT_BUSY);
    expect_contains(pending->err.message, cause);
}

static bool is_pooled(struct rig *rig, struct picture_spec spec)
{
    return await_answer(ask_for(rig, spec))->was_immediate;
}

static struct pending *occupy_a_worker(struct rig *rig, struct picture_spec spec)
{
    hold_renders();
    struct pending *pending = ask_for(rig, spec);
    await_held_render();
    return pending;
}

TEST(many_simultaneous_requests_share_one_render)
{
    struct rig *rig = start_red((struct rig_options){.workers = 4});
    struct pending *asks[100] = {occupy_a_worker(rig, TILE)};
    for (size_t i = 1; i < COUNT(asks); i++)
        asks[i] = ask_for(rig, TILE);
    release_renders();

    expect_fresh(asks[0], RED);
    for (size_t i = 1; i < COUNT(asks); i++)
        ck_assert_ptr_eq(await_answer(asks[i])->ask.picture, asks[0]->ask.picture);
    ck_assert(is_pooled(rig, TILE));
    ck_assert_uint_eq(tiles_count(rig->tiles).renders, 1);
}

TEST(a_request_after_a_write_does_not_join_the_render_before_it)
{
    struct rig *rig = start_red((struct rig_options){0});
    struct pending *first = occupy_a_worker(rig, TILE);
    rig_write(rig, "world", CHUNKS(plain(3, 4, BLUE)));
    struct pending *second = ask_for(rig, TILE);
    await_held_render();
    release_renders();

    expect_fresh(first, RED);
    expect_fresh(second, BLUE);
    expect_fresh(ask_for(rig, TILE), BLUE);
    ck_assert_uint_eq(tiles_count(rig->tiles).renders, 2);
}

TEST(a_write_during_a_render_leaves_its_picture_old)
{
    struct rig *rig = start_red((struct rig_options){0});
    struct pending *first = occupy_a_worker(rig, TILE);
    rig_write(rig, "world", CHUNKS(plain(3, 4, BLUE)));
    release_renders();

    expect_fresh(first, RED);
    expect_fresh(ask_for(rig, TILE), BLUE);
}

TEST(a_write_elsewhere_leaves_a_render_alone)
{
    struct rig *rig = start_red((struct rig_options){0});
    occupy_a_worker(rig, TILE);
    rig_write(rig, "world", CHUNKS(plain(17, 4, BLUE)));
    rig_write(rig, "other", CHUNKS(plain(3, 4, BLUE)));
    struct pending *second = ask_for(rig, TILE);
    release_renders();

    expect_fresh(second, RED);
    ck_assert_uint_eq(tiles_count(rig->tiles).renders, 1);
}

TEST(a_queued_render_serves_requests_from_before_and_after_a_write)
{
    struct rig *rig = start_red((struct rig_options){.workers = 1});
    occupy_a_worker(rig, OTHER_TILE);
    struct pending *before = ask_for(rig, TILE);
    rig_write(rig, "world", CHUNKS(plain(3, 4, BLUE)));
    struct pending *after = ask_for(rig, TILE);
    release_renders();

    expect_fresh(before, BLUE);
    expect_fresh(after, BLUE);
    ck_assert_uint_eq(tiles_count(rig->tiles).renders, 2);
}

TEST(a_write_reaches_the_neighbours_border_and_spares_the_rest)
{
    struct rig *rig = start_red((struct rig_options){0});
    struct picture_spec east = tile_spec(0, 1, 0), north = tile_spec(0, 0, 1);
    struct picture_spec above = tile_spec(9, 0, 0);
    ck_assert(!is_pooled(rig, east) && !is_pooled(rig, north) && !is_pooled(rig, above));

    rig_write(rig, "world", CHUNKS(plain(15, 4, BLUE)));
    ck_assert(is_pooled(rig, north));
    ck_assert(!is_pooled(rig, above));
    expect_color(await_image(ask_for(rig, east)), 255, 64, BLUE);
}

TEST(a_full_queue_gives_the_old_picture_or_none)
{
    struct rig *rig = start_with_old_tile((struct rig_options){.workers = 1, .queue_limit = 1});
    occupy_a_worker(rig, OTHER_TILE);
    struct pending *queued = ask_for(rig, tile_spec(0, 6, 6));

    expect_stale(ask_for(rig, TILE), RED);
    expect_busy(ask_for(rig, tile_spec(0, 7, 7)), "limit of 1");

    release_renders();
    await_image(queued);
    expect_fresh(ask_for(rig, TILE), BLUE);
}

TEST(a_failed_render_gives_the_old_picture_or_none)
{
    struct rig *rig = start_with_old_tile((struct rig_options){0});
    fail_renders(true);
    expect_stale(ask_for(rig, TILE), RED);
    expect_busy(ask_for(rig, OTHER_TILE), "the test fails this render");

    fail_renders(false);
    expect_fresh(ask_for(rig, TILE), BLUE);
}

TEST(a_passed_deadline_gives_the_old_picture_or_none)
{
    struct rig *rig = start_with_old_tile((struct rig_options){.workers = 1});
    struct pending *running = occupy_a_worker(rig, TILE);
    struct pending *queued = ask_for(rig, OTHER_TILE);

    tiles_give_up(rig->tiles, running->ask.deadline - 1);
    ck_assert_uint_eq(tiles_count(rig->tiles).stale_answers, 0);
    tiles_give_up(rig->tiles, queued->ask.deadline);
    expect_stale(running, RED);
    expect_busy(queued, "10 seconds");

    release_renders();
    expect_fresh(ask_for(rig, TILE), BLUE);
}

TEST(a_picture_of_another_season_never_stands_in)
{
    struct rig *rig = start_with_old_tile((struct rig_options){0});
    struct pending *overtaken = occupy_a_worker(rig, TILE);
    rig_switch_season(rig, "next");
    release_renders();
    ck_assert_str_eq(await_answer(overtaken)->ask.picture->content_key, "initial");

    fail_renders(true);
    expect_busy(ask_for(rig, TILE), "the test fails this render");
    fail_renders(false);
    expect_fresh(ask_for(rig, TILE), FOG);
}

TEST(a_coarse_tile_overtakes_a_fine_one)
{
    struct rig *rig = start_red((struct rig_options){.workers = 1});
    occupy_a_worker(rig, OTHER_TILE);
    struct pending *fine = ask_for(rig, TILE);
    struct pending *coarse = ask_for(rig, tile_spec(17, 0, 0));
    release_renders();

    await_answer(fine);
    await_answer(coarse);
    ck_assert_int_eq(rendered(1).level, 17);
    ck_assert_int_eq(rendered(2).level, 0);
}

TEST(an_overview_holds_up_no_tile)
{
    struct rig *rig = start_red((struct rig_options){.workers = 1});
    struct picture_spec overview = TILE;
    overview.framing = (struct framing){.kind = FRAME_BOUNDS, .max_side = 100};
    occupy_a_worker(rig, overview);
    struct pending *tile = occupy_a_worker(rig, TILE);
    release_renders();
    expect_fresh(tile, RED);
}
