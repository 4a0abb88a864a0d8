#include "tests/support/api.h"
#include "tests/support/games/saves.h"

#define ORIGIN_TILE ((struct tile_id){0, 0, 0})

TEST(a_new_key_is_an_empty_world_and_the_old_one_returns_whole)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world,player.7", CHUNKS(speckled(1, 1, 1)));
    expect_status(put(daemon->admin, "/markers/home", json("{'x':1,'y':2}")), 201);
    struct image before = get_tile(daemon->guest, ORIGIN_TILE, "");

    switch_world(daemon, "season 2");
    expect_json(get(daemon->guest, "/info"), "{'content_key':'season 2'}");
    expect_header(get(daemon->guest, "/tiles/0/0/0"), "X-Content-Key", "season 2");
    ck_assert_uint_eq(count_visible(get_tile(daemon->guest, ORIGIN_TILE, "")), 0);
    expect_json(get(daemon->guest, "/markers"), "{'markers':[]}");
    write_chunks(daemon, "world", CHUNKS(plain(2, 2, BLUE)));

    switch_world(daemon, "initial");
    expect_same_image(get_tile(daemon->guest, ORIGIN_TILE, ""), before, "the old world");
    expect_only(daemon->admin, "player.7", CHUNKS(speckled(1, 1, 1)));
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'id':'home'}]}");

    switch_world(daemon, "season 2");
    stop(daemon);
    expect_only(serve()->guest, "world", CHUNKS(plain(2, 2, BLUE)));
}

TEST(a_source_fills_only_the_newest_world)
{
    write_map_file("save/Player/7.map", 3, CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve("save", "--no-watch");
    write_map_file("save/Player/7.map", 3, CHUNKS(plain(0, 0, BLUE), plain(1, 0, BLUE)));
    switch_world(daemon, "wiped");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLUE), plain(1, 0, BLUE)));

    switch_world(daemon, "initial");
    expect_status(post(daemon->admin, "/invalidate", bytes_of("")), 200);
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
    stop(daemon);

    daemon = serve("save");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
    expect_only(daemon->admin, "player.7", CHUNKS(plain(0, 0, RED)));
}

TEST(a_write_meant_for_another_world_is_refused)
{
    struct daemon *daemon = serve();
    struct client *admin = daemon->admin;
    struct bytes blue = rgb555_body(plain(0, 0, BLUE)), marker = json("{'x':1,'y':2}");
    switch_world(daemon, "next");
    expect_status(put(admin, "/chunks/0/0?content_key=next", rgb555_body(plain(0, 0, RED))), 200);
    expect_status(put(admin, "/markers/a?content_key=next", marker), 201);

    expect_problem(put(admin, "/chunks/0/0?content_key=initial", blue), 409, "next");
    expect_problem(
        post(admin, "/chunks?content_key=initial", records(CHUNKS(plain(0, 0, BLUE)), rgb555_body)),
        409, "next");
    expect_problem(del(admin, "/chunks?area=all&content_key=initial"), 409, "next");
    expect_problem(post(admin, "/invalidate?content_key=initial", bytes_of("")), 409, "next");
    expect_problem(put(admin, "/markers/b?content_key=initial", marker), 409, "next");
    expect_problem(del(admin, "/markers/a?content_key=initial"), 409, "next");
    expect_only(admin, "world", CHUNKS(plain(0, 0, RED)));
    expect_json(get(admin, "/markers"), "{'markers':[{'id':'a'}]}");
}

TEST(worlds_are_listed_and_all_but_the_current_can_be_deleted)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    switch_world(daemon, "next");
    expect_json(get(daemon->admin, "/content-keys"),
                "{'current':'next','content_keys':[{'key':'initial','current':false},"
                "{'key':'next','current':true}]}");

    expect_problem(del(daemon->admin, "/content-keys/next"), 409, "next");
    expect_problem(del(daemon->admin, "/content-keys/never"), 404, "never");
    expect_status(del(daemon->admin, "/content-keys/initial"), 204);
    expect_json(get(daemon->admin, "/content-keys"), "{'content_keys':[{'key':'next'}]}");

    switch_world(daemon, "initial");
    expect_no_chunk(daemon->guest, "world", 0, 0);
    expect_only(daemon->guest, "world", NO_CHUNKS);
}

TEST(a_bad_key_is_refused)
{
    static const char *const bodies[] = {"{}", "{'key':5}", "{'key':''}",
                                         "{'key':'a\\r\\nSet-Cookie: b'}"};
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(bodies); i++)
        expect_problem(put(daemon->admin, "/content-key", json(bodies[i])), 400, "key");
    expect_problem(put(daemon->admin, "/content-key", bytes_of("next")), 400, "JSON");
    expect_json(get(daemon->guest, "/info"), "{'content_key':'initial'}");
}
