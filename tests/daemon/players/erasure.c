/* Erasing land with its history, and forgetting a player. */
#include "tests/support/events.h"
#include "tests/support/players.h"
#include "tests/support/store/stores.h"

#define BASE "area=16,0,32,16"

static bool files_hold(struct bytes wanted)
{
    static const char *const paths[] = {STORE, STORE "-wal"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        struct bytes file = file_size(paths[i]) ? read_file(paths[i]) : bytes_of("");
        if (memmem(file.data, file.size, wanted.data, wanted.size))
            return true;
    }
    return false;
}

/* Gives a stretch from the middle of the largest content of level 0. */
static struct bytes sample_largest_content(void)
{
    sqlite3 *sqlite = sql_open(STORE);
    sqlite3_stmt *row;
    sqlite3_prepare_v2(sqlite,
                       "SELECT substr(data, 40, 24) FROM contents ORDER BY length(data) DESC", -1,
                       &row, NULL);
    ck_assert_int_eq(sqlite3_step(row), SQLITE_ROW);
    struct bytes sample = {memcpy(scratch(24), sqlite3_column_blob(row, 0), 24), 24};
    sqlite3_finalize(row);
    sqlite3_close(sqlite);
    return sample;
}

/* Ann has seen the base and shares her land. Bob has seen only the chunk beside it. */
static struct daemon *serve_base(void)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), speckled(1, 0, 1)));
    expect_status(choose(daemon->admin, "ann", "'share_land':true"), 200);
    push_player(daemon, "ann", "'name':'Annabelle Q','x':24,'y':8");
    push_player(daemon, "bob", "'x':8,'y':8");
    expect_status(post(daemon->admin, "/moments", bytes_of("")), 201);
    return daemon;
}

TEST(erasing_with_history_takes_every_copy_and_its_bytes)
{
    struct daemon *daemon = serve_base();
    struct bytes sample = sample_largest_content();
    ck_assert(files_hold(sample));
    static const char *const layers[] = {"world", "player.ann", "shared.ann"};
    for (size_t i = 0; i < COUNT(layers); i++)
        get_tile(daemon->admin, (struct tile_id){0, 0, 0}, text("layers=%s&at=1", layers[i]));

    expect_json(del(daemon->admin, "/chunks?" BASE "&history=1&dry_run=1"), "{'changed':4}");
    expect_chunk(daemon->admin, "player.ann", speckled(1, 0, 1));
    expect_json(del(daemon->admin, "/chunks?" BASE "&history=1"), "{'changed':4}");
    for (size_t i = 0; i < 2 * COUNT(layers); i++)
        expect_color(get_tile(daemon->admin, (struct tile_id){0, 0, 0},
                              text("layers=%s%s", layers[i / 2], i % 2 ? "&at=1" : "")),
                     20, 5, FOG);
    expect_only(daemon->admin, "player.bob", CHUNKS(plain(0, 0, RED)));
    ck_assert(!files_hold(sample));
    expect_sound(STORE);
}

TEST_ROWS(erasing_a_floor_or_its_copy_with_history_leaves_no_copy_behind, 2)
{
    struct daemon *daemon = serve_base();
    write_chunks(daemon, "caves", CHUNKS(plain(1, 0, BLUE)));
    expect_status(ask(daemon->admin, (struct request){"PATCH", "/layers/caves",
                                                      .body = json("{'floor':[-64,-1]}")}),
                  200);
    push_player(daemon, "ann", "'x':24,'y':8,'height':-9");
    expect_status(post(daemon->admin, "/moments", bytes_of("")), 201);
    expect_status(get(daemon->admin, "/chunks/1/0?layer=shared-caves.ann&at=2"), 200);

    expect_status(del(daemon->admin, text("/chunks?" BASE "&history=1&layers=%s",
                                          row ? "player-caves.ann" : "caves")),
                  200);
    for (int i = 0; i < 4; i++)
        expect_status(get(daemon->admin, text("/chunks/1/0?layer=%s-caves.ann%s",
                                              i / 2 ? "shared" : "player", i % 2 ? "&at=2" : "")),
                      404);
    expect_chunk(daemon->admin, "player.ann", speckled(1, 0, 1));
}

TEST(a_pattern_names_the_layers_of_all_players)
{
    struct daemon *daemon = serve_base();
    struct client *writer = grant(daemon, "'role':'write','layers':['player.*']");
    expect_problem(del(writer, "/chunks?area=all&layers=player.*"), 403, "admin");
    expect_json(del(daemon->admin, "/chunks?area=all&layers=player.*"), "{'changed':2}");
    expect_only(daemon->admin, "shared.ann", NO_CHUNKS);
    expect_only(daemon->admin, "world", CHUNKS(plain(0, 0, RED), speckled(1, 0, 1)));
    expect_status(get(daemon->admin, "/chunks/1/0?layer=player.ann&at=1"), 200);
}

TEST(a_forgotten_player_is_gone_from_every_season_and_moment)
{
    struct daemon *daemon = serve_base();
    struct client *ann = sign_in_as(daemon, "ann"), *bob = sign_in_as(daemon, "bob");
    expect_status(
        put(ann, "/markers/home?layer=shared.ann", json("{'x':1,'y':1,'name':'Annabelle Q'}")),
        201);
    switch_world(daemon, "next");
    push_alliance(daemon, "ann", "bob");
    struct stream *stream = listen_to(bob, "");
    int64_t start = stream->last_id;
    push_player(daemon, "ann", "'x':24,'y':8");
    expect_status(get(daemon->admin, "/overview?layers=player.ann&season=initial&at=1"), 200);
    expect_json(del(daemon->admin, "/players/ann?forget=1&dry_run=1"),
                "{'layers':4,'chunks':1,'markers':1,'tokens':1}");
    expect_status(del(daemon->admin, "/players/ann?forget=1"), 204);

    expect_status(get(ann, "/info"), 401);
    await_event(stream, "reset", "{}");
    expect_event(listen_from(daemon->admin, start), "reset", "{}");
    expect_json(get(daemon->admin, "/players"), "{'players':[{'id':'bob','allies':[]}]}");
    static const char *const times[] = {"", "season=initial", "season=initial&at=1",
                                        "season=initial&at=2"};
    for (size_t i = 0; i < COUNT(times); i++) {
        ck_assert_ptr_null(
            strstr(get(daemon->admin, text("/info?%s", times[i])).body.data, ".ann"));
        ck_assert_ptr_null(
            strstr(get(daemon->admin, text("/markers?%s", times[i])).body.data, ".ann"));
        ck_assert_uint_eq(count_visible(get_tile(daemon->admin, (struct tile_id){0, 0, 0},
                                                 text("layers=player.ann&%s", times[i]))),
                          0);
    }
    ck_assert(!files_hold(bytes_of("Annabelle Q")));
    expect_sound(STORE);
    push_player(daemon, "ann", "'x':24,'y':8");
    expect_json(get(daemon->admin, "/players?q=ann"), "{'players':[{'name':'ann','online':true}]}");
}
