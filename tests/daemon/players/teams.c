/* Allies whom players name themselves, the land that they share, and where their rights begin. */
#include "tests/support/events.h"
#include "tests/support/players.h"
#include "tests/support/store/stores.h"

struct pair {
    struct daemon *daemon;
    struct client *ann, *bob;
};

static struct pair serve_pair(const char *flag)
{
    struct daemon *daemon = serve("--private", "--explore-radius", "10", flag);
    write_chunks(daemon, "world", speckled_block((struct area){0, 0, 9, 1}, 1));
    push_player(daemon, "ann", "'name':'Ann Lee'");
    push_player(daemon, "bob", "'name':'Bob'");
    return (struct pair){daemon, sign_in_as(daemon, "ann"), sign_in_as(daemon, "bob")};
}

static void name_each_other(struct pair pair)
{
    expect_status(choose(pair.ann, "ann", "'allies':['bob']"), 200);
    expect_status(choose(pair.bob, "bob", "'allies':['ann']"), 200);
}

static void take_moment(struct daemon *daemon)
{
    expect_status(post(daemon->admin, "/moments", bytes_of("")), 201);
}

TEST(players_name_each_other_by_name_or_id)
{
    struct pair pair = serve_pair("--public-history");
    struct stream *stream = listen_to(pair.ann, "");
    expect_json(
        choose(pair.bob, "bob", "'allies':[' ann LEE ','cy']"),
        "{'team':{'allies':[],'named':[{'id':'ann','known':true},{'id':'cy','known':false}]}}");
    expect_event(stream, "layer", "{'layer':'player.ann'}");
    expect_json(get(pair.ann, "/info"),
                "{'you':{'team':{'named_by':[{'id':'bob','name':'Bob'}]}}}");
    expect_json(choose(pair.ann, "ann", "'allies':['bob']"),
                "{'team':{'allies':[{'id':'bob','shares_land':false}],'named_by':[]}}");
    push_player(pair.daemon, "ann", "'allies':[]");
    expect_json(get(pair.daemon->admin, "/players"),
                "{'players':[{'allies':['bob']},{'allies':['ann']}]}");

    expect_problem(choose(pair.ann, "ann", "'allies':['No One']"), 400, "No One");
    expect_problem(choose(pair.ann, "ann", "'allies':'bob'"), 400, "list");
    expect_problem(choose(pair.ann, "ann", "'share_land':1"), 400, "true or false");
    expect_status(choose(pair.ann, "bob", "'share_land':true"), 403);
    switch_world(pair.daemon, "next");
    expect_json(get(pair.ann, "/info"), "{'you':{'team':{'allies':[],'named':[]}}}");
    expect_status(get(pair.ann, "/markers?layers=shared.bob"), 403);
}

TEST(shared_land_reaches_allies_alone_until_it_is_turned_off)
{
    struct pair pair = serve_pair("--show-players");
    struct daemon *daemon = pair.daemon;
    name_each_other(pair);
    put(daemon->admin, "/markers/shop", json("{'x':3,'y':3,'discoverable':true}"));
    put(pair.ann, "/markers/hoard?layer=player.ann", json("{'x':3,'y':3}"));
    push_player(daemon, "ann", "'x':8,'y':8");
    expect_only(pair.bob, "shared.ann", NO_CHUNKS);
    expect_status(choose(pair.ann, "ann", "'share_land':true"), 200);
    struct stream *bobs = listen_to(pair.bob, ""), *strangers = listen_to(daemon->guest, "");
    push_player(daemon, "ann", "'x':88,'y':8");
    await_tiles(bobs, "shared.ann", (struct area){80, 0, 96, 16});
    expect_only(pair.bob, "shared.ann", CHUNKS(speckled(0, 0, 1), speckled(5, 0, 1)));
    expect_json(get(pair.bob, "/info"), "{'you':{'team':{'layers':['player.bob','shared.ann']}}}");
    expect_json(get(pair.bob, "/markers?live=0"), "{'markers':[{'id':'shop'}]}");
    expect_status(get(daemon->guest, "/overview?layers=shared.ann"), 401);
    expect_json(get(daemon->guest, "/markers?live=0"), "{'markers':[]}");
    ck_assert_ptr_null(strstr(events_so_far(strangers, daemon, "shared.cy"), "tiles"));

    expect_json(del(daemon->admin, "/chunks?layers=player.ann&area=0,0,16,16"), "{'changed':1}");
    expect_only(pair.bob, "shared.ann", CHUNKS(speckled(5, 0, 1)));
    expect_status(choose(pair.ann, "ann", "'share_land':false"), 200);
    expect_only(pair.bob, "shared.ann", NO_CHUNKS);
    expect_only(pair.ann, "player.ann", CHUNKS(speckled(5, 0, 1)));
    expect_sound(STORE);
}

TEST_ROWS(the_latest_choice_to_share_land_holds_after_a_season_is_undone, 2)
{
    struct pair pair = serve_pair("--show-players");
    struct daemon *daemon = pair.daemon;
    name_each_other(pair);
    push_player(daemon, "ann", "'x':8,'y':8");
    expect_status(choose(pair.ann, "ann", row ? "'share_land':false" : "'share_land':true"), 200);
    switch_world(daemon, "mistake");
    expect_status(choose(pair.ann, "ann", row ? "'share_land':true" : "'share_land':false"), 200);
    expect_status(post(daemon->admin, "/content-keys/undo", NO_BYTES), 200);
    expect_only(pair.bob, "shared.ann", row ? CHUNKS(speckled(0, 0, 1)) : NO_CHUNKS);
    expect_sound(STORE);
}

TEST(a_new_ally_gets_no_event_and_no_moment_from_before)
{
    struct pair pair = serve_pair("--public-history");
    struct daemon *daemon = pair.daemon;
    int64_t start = listen_to(pair.bob, "")->last_id;
    put(pair.ann, "/markers/base?layer=shared.ann", json("{'x':3,'y':3}"));
    take_moment(daemon);
    expect_status(del(pair.ann, "/markers/base?layer=shared.ann"), 204);
    name_each_other(pair);
    put(pair.ann, "/markers/camp?layer=shared.ann", json("{'x':4,'y':4}"));
    take_moment(daemon);

    struct stream *replay = listen_from(pair.bob, start);
    expect_event(replay, "reset", "{}");
    ck_assert_str_eq(events_so_far(replay, daemon, "all-players"), "");
    expect_json(get(pair.bob, "/markers?at=1"), "{'markers':[]}");
    expect_status(get(pair.bob, "/markers/base?layer=shared.ann&at=1"), 403);
    expect_status(get(pair.bob, "/tiles/0/0/0?layers=shared.ann&at=1"), 403);
    expect_status(get(pair.bob, "/changes?layers=shared.ann&since=1"), 403);
    expect_json(get(pair.bob, "/markers?at=2"), "{'markers':[{'id':'camp'}]}");
    expect_status(get(pair.bob, "/changes?layers=shared.ann&since=2"), 200);

    switch_world(daemon, "next");
    name_each_other(pair);
    expect_json(get(pair.bob, "/markers?season=initial&q=camp"), "{'markers':[]}");
}

TEST(the_operators_markers_for_all_players_reach_those_who_have_signed_in)
{
    struct pair pair = serve_pair("--show-players");
    struct daemon *daemon = pair.daemon;
    expect_json(get(daemon->admin, "/info"), "{'players_layer':'all-players'}");
    expect_status(put(daemon->admin, "/markers/road?layer=all-players", json("{'x':3,'y':3}")),
                  201);
    expect_json(get(pair.ann, "/markers"), "{'markers':[{'id':'road'}]}");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[]}");
}

TEST(a_listener_who_asks_and_may_read_the_past_hears_when_it_changes)
{
    struct pair pair = serve_pair("--show-players");
    struct stream *anns = listen_to(pair.ann, "history=1"),
                  *strangers = listen_to(pair.daemon->guest, "history=1");
    take_moment(pair.daemon);
    expect_event(anns, "history", "{}");
    expect_status(del(pair.daemon->admin, "/moments/1"), 204);
    expect_event(anns, "history", "{}");
    ck_assert_str_eq(events_so_far(strangers, pair.daemon, "shared.cy"), "");
}
