/* A generated layer works wherever a stored one does. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/generator.h"
#include "tests/support/players.h"

#include <unistd.h>

#define ANN "player.ann"
#define ORIGIN ((struct tile_id){0})

static struct chunk land_chunk(int edition, int32_t x, int32_t y)
{
    struct chunk chunk = {.x = x, .y = y};
    struct image image = chunk_image(&chunk);
    image_copy(image, mock_land(edition, (struct window){0, image.area}));
    return chunk;
}

static struct image picture(struct mock *mock, struct daemon *daemon, const char *path)
{
    return decode_png(expect_status(mock_serve(mock, daemon, "GET", path), 200).body, 0, 0);
}

TEST(its_pictures_are_those_of_a_stored_copy)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    expect_json(mock_serve(mock, daemon, "POST", "/reveal?layers=copy&area=-256,-256,512,512"),
                "{'changed':2304}");
    ck_assert_int_eq(mock->requests, 9);
    struct chunk glass = plain(1, 1, RGBA(255, 0, 0, 100));
    write_chunks(daemon, "roads", CHUNKS(plain(0, 0, RED), glass, plain(-1, 3, BLUE)));
    static const char *const paths[] = {"/tiles/0/0/0?layers=roads,%s",
                                        "/tiles/0/0/0?layers=%s,roads",
                                        "/tiles/0/0/0?fog=soft&layers=roads,%s",
                                        "/xyz/18/131072/131071.png?layers=%s",
                                        "/overview?area=-100,-50,300,256&layers=roads,%s",
                                        "/view?x=3&y=250&span=200&rotation=30&layers=roads,%s"};
    for (size_t i = 0; i < COUNT(paths); i++)
        expect_same_image(picture(mock, daemon, text(paths[i], "world")),
                          picture(mock, daemon, text(paths[i], "copy")), paths[i]);
    expect_chunk(daemon->guest, "world", land_chunk(0, -3, 17));
    ck_assert_int_eq(mock->requests, 9);
}

TEST_ROWS(a_picture_asks_for_its_own_tiles_at_its_own_level, 2)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template, "--pool-mb", row ? "0" : "50");
    picture(mock, daemon, "/tiles/0/7/7?fog=soft&layers=roads,world");
    ck_assert_int_eq(mock->requests, 1);
    struct reply reply = mock_serve(mock, daemon, "GET", "/overview?area=0,0,16384,8192&max=516");
    expect_header(reply, "X-Map-Level", "5");
    expect_agreement(overview_of(reply), mock_land(0, (struct window){5, {0, 0, 512, 256}}), "it");
    ck_assert_int_eq(mock->requests, 3);
    expect_problem(get(daemon->guest, "/overview"), 400, "`area` is needed");
}

TEST(nothing_shows_or_is_asked_for_outside_the_bounds)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template, "--bounds", "-10,0,100,50");
    expect_json(get(daemon->guest, "/info"),
                "{'layers':[{'name':'world','generated':true,'bounds':[-10,0,100,50],"
                "'reduce':'mean','fog':'hard'}]}");
    ck_assert_int_eq(count_visible(get_tile(daemon->guest, (struct tile_id){0, 1, 0}, "")), 0);
    struct image whole = overview_of(mock_serve(mock, daemon, "GET", "/overview"));
    expect_agreement(whole, mock_land(0, (struct window){0, {-10, 0, 100, 50}}), "the overview");
    ck_assert_int_eq(count_visible(whole), 5500);
    expect_json(mock_serve(mock, daemon, "POST", "/reveal?layers=" ANN), "{'changed':32}");
    ck_assert_int_eq(mock->requests, 2);
}

TEST(it_takes_markers_and_properties_but_no_chunks_and_has_no_past)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    struct client *admin = daemon->admin;
    expect_problem(put(admin, "/chunks/0/0?layers=roads,world", rgb555_body(plain(0, 0, RED))), 409,
                   "generator");
    expect_problem(del(admin, "/chunks?area=all"), 409, "generator");
    expect_problem(post(admin, "/reveal?from=roads", NO_BYTES), 409, "generator");
    expect_status(put(admin, "/markers/home", json("{'x':1,'y':2}")), 201);
    expect_json(
        ask(admin, (struct request){"PATCH", "/layers/world", .body = json("{'title':'Land'}")}),
        "{'title':'Land','generated':true,'reduce':'mean'}");
    expect(json_matches(layer_info(admin, "world"), "{'title':'Land','bounds':null}"), "no title");

    write_chunks(daemon, "roads", CHUNKS(plain(0, 0, RED)));
    expect_status(post(admin, "/moments", NO_BYTES), 201);
    expect_problem(get(admin, "/tiles/0/0/0?at=1"), 404, "has no past");
    expect_problem(get(admin, "/view?x=0&y=0&at=1&layers=roads,world"), 404, "has no past");
    expect_color(get_tile(admin, ORIGIN, "at=1&layers=roads"), 0, 0, RED);
    ck_assert_ptr_null(strstr(get(admin, "/info?at=1").body.data, "generated"));
    expect_land(mock_serve(mock, daemon, "GET", "/tiles/0/0/0?season=initial"), 0, ORIGIN);
    switch_world(daemon, "next");
    expect_problem(get(admin, "/tiles/0/0/0?season=initial"), 404, "has no past");
}

TEST(a_reveal_stores_what_the_generator_draws_now)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    expect_problem(post(daemon->admin, "/reveal?layers=" ANN, NO_BYTES), 422, "smaller `area`");
    const char *reveal = "/reveal?layers=" ANN "&area=-1,0,1,1";
    expect_json(mock_serve(mock, daemon, "POST", reveal), "{'changed':2}");
    expect_only(daemon->admin, ANN, CHUNKS(land_chunk(0, -1, 0), land_chunk(0, 0, 0)));
    expect(json_matches(layer_info(daemon->admin, ANN), "{'reduce':'mean'}"), "the rule is pick");

    mock->edition = 1;
    expect_status(post(daemon->admin, "/invalidate?area=9,9,10,10", NO_BYTES), 200);
    expect_json(mock_serve(mock, daemon, "POST", reveal), "{'changed':0}");
    expect_json(mock_serve(mock, daemon, "POST", text("%s&overwrite=1", reveal)), "{'changed':1}");
    expect_chunk(daemon->admin, ANN, land_chunk(1, 0, 0));

    expect_status(post(daemon->admin, "/invalidate?area=9,9,10,10", NO_BYTES), 200);
    int socket = send_head(dial(daemon), "POST", reveal, AS_ADMIN);
    answer_with(mock_next(mock), 500, "", NO_BYTES);
    expect_busy(read_reply(socket), "repeat the request");
}

TEST(a_walk_uncovers_it_and_keeps_what_is_in_sight_current)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template, "--explore-radius", "10");
    struct stream *stream = listen_to(daemon->admin, "");
    push_player(daemon, "ann", "'x':1000,'y':8,'ttl':600");
    answer_with(mock_expect(mock, 0, 3, 0), 500, "", NO_BYTES);
    answer(mock, mock_expect(mock, 0, 3, 0));
    await_tiles(stream, ANN, area_of_cell(62, 0, CHUNK_SHIFT));
    expect_only(daemon->admin, ANN, CHUNKS(land_chunk(0, 62, 0)));
    push_player(daemon, "ann", "'x':984,'y':8,'ttl':600");
    await_tiles(stream, ANN, area_of_cell(61, 0, CHUNK_SHIFT));
    mock_expect_rest(mock);

    mock->edition = 1;
    expect_status(post(daemon->admin, "/invalidate", NO_BYTES), 200);
    answer(mock, mock_expect(mock, 0, 3, 0));
    await_tiles(stream, ANN, area_of_cell(61, 0, CHUNK_SHIFT));
    expect_only(daemon->admin, ANN, CHUNKS(land_chunk(1, 61, 0), land_chunk(0, 62, 0)));
}

TEST(what_a_player_has_seen_is_fetched_after_a_restart)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template, "--explore-radius", "10");
    push_player(daemon, "ann", "'x':8,'y':8");
    mock_next(mock);
    stop(daemon);
    daemon = serve(mock->template);
    struct stream *stream = listen_to(daemon->admin, "");
    answer(mock, mock_expect(mock, 0, 0, 0));
    await_tiles(stream, ANN, area_of_cell(0, 0, CHUNK_SHIFT));
    expect_only(daemon->admin, ANN, CHUNKS(land_chunk(0, 0, 0)));
}

TEST(a_private_one_is_neither_shown_nor_asked_for_others)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template, "--private");
    struct client *writer = grant(daemon, "'role':'write','layers':['" ANN "']");
    static const char *const paths[] = {"/tiles/0/0/0",  "/overview?area=0,0,9,9",
                                        "/view?x=0&y=0", "/xyz/1/0/0.png",
                                        "/chunks/0/0",   "/tilejson.json"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        expect_status(get(daemon->guest, paths[i]), 401);
        expect_status(get(writer, paths[i]), 403);
    }
    expect_status(post(writer, "/reveal?layers=" ANN "&area=0,0,9,9", NO_BYTES), 403);
    expect_status(post(writer, "/invalidate", NO_BYTES), 403);
    ck_assert_ptr_null(layer_info(writer, "world"));
    mock_expect_rest(mock);
}

static void export_from(struct mock *mock, const char *output, const char *flag, bool stumbles)
{
    struct process process = process_start(ARGUMENTS("export", output, mock->template, "--db",
                                                     STORE, "--area", "-20,10,300,90", flag));
    if (stumbles)
        answer_with(mock_next(mock), 503, "", NO_BYTES);
    answer_until(mock, fileno(process.output));
    struct outcome outcome = process_wait(&process);
    expect(outcome.status == 0, "the export failed: %s", outcome.log);
}

TEST(an_area_of_it_is_exported_without_a_daemon)
{
    struct mock *mock = mock_new();
    export_from(mock, "land.png", NULL, true);
    expect_same_image(decode_png(read_file("land.png"), -20, 10),
                      mock_land(0, (struct window){0, {-20, 10, 300, 90}}), "the export");
    ck_assert_int_eq(mock->requests, 4);
    export_from(mock, "tiles", NULL, false);
    struct image tile = decode_png(read_file("tiles/17/65536/65535.png"), 0, 0);
    expect_agreement(tile, mock_land(0, (struct window){1, {0, 5, 150, 45}}), "a tile");
    ck_assert_int_eq(count_visible(tile), 6000);
    struct bytes info = NO_BYTES;
    for (int run = 0; run < 3; run++) {
        mock->edition = run > 0;
        export_from(mock, "site", "--site", false);
        struct bytes before = info;
        info = read_file("site/map-main/info.json");
        expect(bytes_equal(before, info) == (run == 2), "the version must follow the land");
        expect_agreement(decode_png(read_file("site/map-main/layer-world/0/1/0.png"), 255, -1),
                         mock_land(mock->edition, (struct window){0, {255, 10, 300, 90}}),
                         "the site");
    }
    expect_contains(read_file("site/map-main/info.json").data, "\"bounds\":[-20,10,300,90]");
    expect_contains(run_chunkmap(1, "export", "all", "--site", mock->template, "--db", STORE).log,
                    "--area is needed");
    expect_contains(run_chunkmap(1, "export", "all.png", mock->template, "--db", STORE).log,
                    "--area is needed");
}

TEST_ROWS(an_export_of_tiles_keeps_several_requests_open, 2)
{
    struct mock *mock = mock_new();
    struct process process =
        process_start(ARGUMENTS("export", "tiles", mock->template, "--db", STORE, "--area",
                                "0,0,768,9", row ? "--site" : NULL));
    struct asked open[] = {mock_next(mock), mock_next(mock), mock_next(mock)};
    for (size_t i = 0; i < COUNT(open); i++)
        answer(mock, open[i]);
    answer_until(mock, fileno(process.output));
    ck_assert_int_eq(process_wait(&process).status, 0);
    ck_assert_int_eq(mock->requests, 3 + 2 + 16);
}
