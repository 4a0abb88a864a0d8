/* What a mask covers is absent for everyone, and returns when the mask goes. privacy.c walks every
 * route over one. */
#include "tests/support/events.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/players.h"

#include <unistd.h>

static void put_mask(struct daemon *daemon, const char *id, const char *fields)
{
    expect_json(put(daemon->admin, text("/masks/%s", id), json(text("{%s}", fields))), "{}");
}

static const char *marker_ids(struct client *client, const char *query)
{
    const char *ids = "";
    size_t index;
    json_t *marker, *page = json_of(expect_status(get(client, text("/markers?%s", query)), 200));
    json_array_foreach (json_object_get(page, "markers"), index, marker)
        ids = text("%s%s ", ids, json_string_value(json_object_get(marker, "id")));
    return ids;
}

TEST(masks_are_the_admins_and_outlast_a_restart)
{
    struct daemon *daemon = serve();
    expect_status(put(daemon->admin, "/masks/b", json("{'area':[0,0,1,1]}")), 201);
    expect_status(put(daemon->admin, "/masks/b", json("{'area':[0,0,8.5,9]}")), 200);
    expect_status(put(daemon->admin, "/masks/a", json("{'outside':[-99,-99,99,99]}")), 201);
    struct client *writer = grant(daemon, "'role':'write','layers':['*']");
    expect_status(get(writer, "/masks"), 403);
    expect_status(del(writer, "/masks/a"), 403);
    stop(daemon);

    daemon = serve();
    expect_json(get(daemon->admin, "/masks"),
                "{'masks':[{'id':'a','outside':[-99,-99,99,99]},{'id':'b','area':[0,0,8.5,9]}]}");
    expect_status(del(daemon->admin, "/masks/a"), 204);
    expect_problem(del(daemon->admin, "/masks/a"), 404, "no mask");
}

TEST(a_bad_mask_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"{}", "either"},
        {"{'area':[0,0,1,1],'outside':[0,0,9,9]}", "either"},
        {"{'area':[0,0,1]}", "four numbers"},
        {"{'area':'0,0,1,1'}", "four numbers"},
        {"{'outside':[0,9,9,0]}", "inverted"},
        {"{'inside':[0,0,1,1]}", "inside"},
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_problem(put(daemon->admin, "/masks/a", json(cases[i][0])), 400, cases[i][1]);
    expect_json(get(daemon->admin, "/masks"), "{'masks':[]}");
}

TEST(no_level_or_moment_shows_a_masked_pixel_until_the_mask_goes)
{
    struct daemon *daemon = serve();
    const struct area hidden = {5, 7, 37, 22};
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 8, 8}, 1));
    post(daemon->admin, "/moments", bytes_of(""));
    struct image before[LEVEL_MAX + 1];
    for (int level = 0; level <= LEVEL_MAX; level++)
        before[level] = get_tile(daemon->admin, (struct tile_id){level, 0, 0}, "");

    put_mask(daemon, "base", "'area':[5,7,37,22]");
    for (int level = 0; level <= LEVEL_MAX; level++) {
        struct tile_id tile = {level, 0, 0};
        struct image expected = blank_image(before[level].area);
        image_copy(expected, before[level]);
        image_erase(image_crop(expected, area_cells(hidden, level)));
        expect_same_image(get_tile(daemon->admin, tile, ""), expected, "the present");
        expect_same_image(get_tile(daemon->admin, tile, "at=1"), expected, "the past");
    }
    del(daemon->admin, "/masks/base");
    for (int level = 0; level <= LEVEL_MAX; level++)
        expect_same_image(get_tile(daemon->guest, (struct tile_id){level, 0, 0}, ""), before[level],
                          "without the mask");
}

TEST(a_crop_narrows_the_bounds_and_is_all_that_a_new_season_keeps)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(1, 0, RED), plain(900, 9, BLUE)));
    put(daemon->admin, "/markers/far", json("{'x':1e9,'y':0}"));
    put_mask(daemon, "border", "'outside':[-160,-160,160,160]");
    put_mask(daemon, "base", "'area':[16,0,32,16]");
    expect_only(daemon->admin, "world", CHUNKS(plain(0, 0, RED)));
    expect_no_chunk(daemon->admin, "world", 900, 9);
    ck_assert_str_eq(marker_ids(daemon->admin, ""), "");

    switch_world(daemon, "next");
    expect_json(get(daemon->admin, "/masks"), "{'masks':[{'id':'border'}]}");
    expect_status(get(daemon->admin, "/chunks/1/0?season=initial"), 404);
    expect_status(del(daemon->admin, "/masks/base?season=initial"), 204);
    expect_status(get(daemon->admin, "/chunks/1/0?season=initial"), 200);
}

TEST(undoing_a_season_leaves_hidden_in_both_what_either_hid)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(1, 0, RED), plain(2, 0, RED)));
    put_mask(daemon, "border", "'outside':[-160,-160,160,160]");
    put_mask(daemon, "base", "'area':[16,0,32,16]");
    switch_world(daemon, "mistake");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(1, 0, RED), plain(2, 0, RED)));
    put_mask(daemon, "base", "'area':[32,0,48,16]");
    struct tile_id tile = {0, 0, 0};
    get_tile(daemon->admin, tile, "season=initial");
    get_tile(daemon->admin, tile, "season=mistake");

    expect_status(post(daemon->admin, "/content-keys/undo", NO_BYTES), 200);
    expect_only(daemon->admin, "world", CHUNKS(plain(0, 0, RED)));
    expect_same_image(get_tile(daemon->admin, tile, "season=mistake"),
                      get_tile(daemon->admin, tile, "season=initial"), "the undone season");
    expect_json(get(daemon->admin, "/masks"),
                "{'masks':[{'id':'base'},{'id':'base-2'},{'id':'border'}]}");
}

TEST(a_mask_hides_what_stands_in_it_or_runs_into_it)
{
    struct daemon *daemon = serve();
    post(daemon->admin, "/markers",
         json("[{'id':'around','x':50,'y':0,'shape':{'polygon':[[-90,-90],[90,-90],[90,90],[-90,90]"
              "]}},"
              "{'id':'edge','x':10,'y':5},{'id':'in','x':0,'y':9.5},{'id':'live','x':5,'y':5,'ttl':"
              "600},"
              "{'id':'road','x':-50,'y':5,'shape':{'line':[[-50,5],[50,5]]}}]"));
    post(daemon->admin, "/moments", bytes_of(""));
    put_mask(daemon, "base", "'area':[0,0,10,10]");
    static const char *const queries[] = {"", "at=1", "area=-99,-99,99,99"};
    for (size_t i = 0; i < COUNT(queries); i++)
        ck_assert_str_eq(marker_ids(daemon->admin, queries[i]), "around edge ");
    expect_status(get(daemon->admin, "/markers/in"), 404);
    expect_status(get(daemon->admin, "/view?follow=world/live"), 404);
    expect_status(ask(daemon->admin, (struct request){"PATCH", "/markers/in", .body = json("{}")}),
                  204);

    expect_json(del(daemon->admin, "/markers?area=all&live=1"), "{'changed':1}");
    del(daemon->admin, "/masks/base");
    ck_assert_str_eq(marker_ids(daemon->admin, ""), "around edge in road ");
}

TEST(a_player_vanishes_into_a_mask_and_no_event_tells_of_what_is_there)
{
    struct daemon *daemon = serve("--explore-radius", "0");
    int64_t start = listen_to(daemon->admin, "")->last_id;
    put(daemon->admin, "/markers/vault", json("{'x':5,'y':5}"));
    put_mask(daemon, "base", "'area':[0,0,64,64]");
    ck_assert_str_eq(next_event(listen_from(daemon->admin, start)).type, "reset");

    push_player(daemon, "ann", "'x':-5,'y':5");
    struct stream *stream = listen_to(daemon->admin, "");
    push_player(daemon, "ann", "'x':5,'y':5");
    expect_event(stream, "marker-removed", "{'layer':'shared.ann','id':'live'}");
    expect_json(get(daemon->admin, "/players"), "{'players':[{'id':'ann','x':null,'y':null}]}");
    push_player(daemon, "ann", "'x':6,'y':5");
    write_chunks(daemon, "world", CHUNKS(plain(1, 1, RED)));
    del(daemon->admin, "/markers/vault");
    put(daemon->admin, "/markers/probe", json("{'x':-1,'y':-1}"));
    expect_event(stream, "marker", "{'id':'probe'}");
}

TEST(changes_leave_out_what_is_masked_even_within_a_chunk)
{
    struct daemon *daemon = serve();
    struct chunk half = plain(0, 0, RED);
    write_chunks(daemon, "world", CHUNKS(half));
    post(daemon->admin, "/moments", bytes_of(""));
    half.pixels[CHUNK_SIDE - 1] = BLUE;
    write_chunks(daemon, "world", CHUNKS(half, plain(1, 0, RED), plain(2, 0, RED)));
    put_mask(daemon, "base", "'area':[8,0,32,16]");
    expect_json(get(daemon->admin, "/changes?since=1"), "{'chunks':1,'areas':[[32,0,48,16]]}");
}

TEST(nobody_was_within_sight_of_what_is_masked)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    post(daemon->admin, "/moments", bytes_of(""));
    push_player(daemon, "ann", "'x':5,'y':5");
    expect_json(get(daemon->admin, "/changes?since=1&who=1"), "{'players':['ann']}");
    put_mask(daemon, "base", "'area':[0,0,16,16]");
    expect_json(get(daemon->admin, "/changes?since=1&who=1"), "{'players':[]}");
}

TEST(a_masked_column_is_like_an_unexplored_one)
{
    WRITE_MCA("world/region", (struct mc_chunk){0, 0, .blocks = stone_floor});
    struct daemon *daemon = serve("world");
    expect_json(get(daemon->admin, "/column?x=3&y=-3"), "{'block':'stone'}");
    put_mask(daemon, "base", "'area':[3,-3,4,-2]");
    ck_assert_str_eq(get(daemon->admin, "/column?x=3&y=-3").body.data,
                     get(daemon->admin, "/column?x=999&y=999").body.data);
    expect_json(get(daemon->admin, "/column?x=4&y=-3"), "{'block':'stone'}");
}

TEST(heights_and_blocks_end_at_a_masks_edge)
{
    WRITE_MCA("world/region", (struct mc_chunk){0, 0, .blocks = stone_floor});
    struct daemon *daemon = serve("world");
    struct bytes nothing = get(daemon->admin, "/shell/5/5").body;
    ck_assert(!bytes_equal(get(daemon->admin, "/shell/0/-1").body, nothing));
    put_mask(daemon, "base", "'area':[0,-16,15,0]");
    struct reply heights = get(daemon->admin, "/heights/0/0/-1?border=0");
    ck_assert_uint_eq(count_visible(decode_png(heights.body, 0, 0)), CHUNK_SIDE);
    size_t index;
    json_t *block,
        *blocks =
            json_object_get(json_of(get(daemon->admin, "/chunks/0/-1?format=blocks")), "blocks");
    ck_assert_uint_ge(json_array_size(blocks), CHUNK_SIDE);
    json_array_foreach (blocks, index, block)
        ck_assert_int_eq(json_integer_value(json_array_get(block, 0)), 15);

    put_mask(daemon, "base", "'area':[0,-16,16,0]");
    expect_status(get(daemon->admin, "/chunks/0/-1?format=blocks"), 404);
    ck_assert(bytes_equal(get(daemon->admin, "/shell/0/-1").body, nothing));
}

TEST(exports_leave_it_out_and_a_site_loses_what_it_had)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(40, 0, BLUE)));
    put(daemon->admin, "/markers/vault", json("{'x':645,'y':5}"));
    run_chunkmap(0, "export", "--db", STORE, "--site", "site");
    ck_assert_int_eq(access("site/map-main/layer-world/0/2/0.png", F_OK), 0);

    put_mask(daemon, "base", "'area':[600,-50,700,50]");
    run_chunkmap(0, "export", "--db", STORE, "--site", "site");
    ck_assert_int_ne(access("site/map-main/layer-world/0/2/0.png", F_OK), 0);
    run_shell("if grep -r vault site; then exit 1; fi");
    expect_contains(read_file("site/map-main/info.json").data,
                    "\"chunks\":1,\"bounds\":[0,0,16,16]");
    ck_assert_uint_eq(
        count_visible(decode_png(read_file("site/map-main/layer-world/2/0/0.png"), 0, 0)), 16);
    run_chunkmap(0, "export", "--db", STORE, "whole.png");
    struct image whole = decode_png(read_file("whole.png"), 0, 0);
    ck_assert_uint_eq(count_visible(whole), CHUNK_PIXELS);
    ck_assert_int_lt(area_width(whole.area), 32);
}
