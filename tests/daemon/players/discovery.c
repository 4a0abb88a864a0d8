/* Traders and places show to whoever has uncovered their ground. */
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/games/saves.h"
#include "tests/support/players.h"

#define ANN "player.EOS_a"
#define BOB "player.EOS_b"
#define REKT "trader_rekt_5_5"
#define JEN "trader_jen_-100_40"
#define NONE "{'markers':[]}"

static void write_prefabs(const char *prefabs)
{
    write_file("incoming", json(text("<prefabs>%s</prefabs>", prefabs)));
    ck_assert_int_eq(rename("incoming", "land/prefabs.xml"), 0);
}

#define PREFAB(name, position) "<decoration name='" name "' position='" position "'/>"
#define TRADERS PREFAB("trader_rekt", "5,60,5") PREFAB("trader_jen", "-100,60,40")

/* Ann has been to Rekt, Bob to the chunk beside his, and nobody to Jen. */
static struct daemon *serve_game(void)
{
    write_regions("save/Player/EOS_a", CHUNKS(plain(0, 0, RED)));
    write_regions("save/Player/EOS_b", CHUNKS(plain(1, 0, RED), plain(0, 1, RED)));
    write_file("land/prefabs.xml", NO_BYTES);
    write_prefabs(TRADERS);
    return serve("save", "land", "--private");
}

static struct client *reader_of(struct daemon *daemon, const char *layer)
{
    return grant(daemon, text("'role':'read','layers':['%s']", layer));
}

TEST(a_player_finds_the_trader_on_their_ground_and_no_other)
{
    struct daemon *daemon = serve_game();
    struct client *ann = reader_of(daemon, ANN), *bob = reader_of(daemon, BOB),
                  *party = reader_of(daemon, "player.*");
    static const char *const queries[] = {"", "q=trader", "area=-500,-500,500,500", "from=0,0",
                                          "group=traders&limit=1"};
    for (size_t i = 0; i < COUNT(queries); i++) {
        const char *path = text("/markers?%s", queries[i]);
        expect_json(get(ann, path), "{'markers':[{'id':'" REKT "'}],'next':null}");
        expect_json(get(party, path), "{'markers':[{'id':'" REKT "'}],'next':null}");
        expect_json(get(bob, path), NONE);
    }
    expect_json(get(party, "/markers?layers=" BOB), NONE);
    expect_json(get(daemon->admin, "/markers?layers=" ANN), "{'markers':[{'id':'" REKT "'}]}");
    expect_json(get(daemon->admin, "/markers"), "{'markers':[{'id':'" JEN "'},{'id':'" REKT "'}]}");

    expect_json(get(ann, "/markers/" REKT "?layer=preview"), "{'name':'Trader Rekt'}");
    struct reply absent = expect_status(get(ann, "/markers/nobody?layer=nothing"), 403);
    ck_assert_str_eq(get(ann, "/markers/" JEN "?layer=preview").body.data, absent.body.data);
    ck_assert_str_eq(get(bob, "/markers/" REKT "?layer=preview").body.data, absent.body.data);
    expect_status(get(daemon->guest, "/markers/" REKT "?layer=preview"), 401);
}

TEST(a_discovery_is_announced_to_its_player_and_is_absent_from_their_past)
{
    struct daemon *daemon = serve_game();
    struct client *ann = reader_of(daemon, ANN), *bob = reader_of(daemon, BOB);
    expect_status(post(daemon->admin, "/moments", bytes_of("")), 201);
    struct stream *anns = listen_to(ann, ""), *bobs = listen_to(bob, ""),
                  *admins = listen_to(daemon->admin, "");
    write_regions("save/Player/EOS_a", CHUNKS(plain(-7, 2, RED)));
    await_event(anns, "marker", "{'id':'" JEN "','layer':'preview'}");
    ck_assert_ptr_null(strstr(events_so_far(admins, daemon, "world"), JEN));

    write_prefabs(PREFAB("trader_jen", "-100,60,40"));
    await_event(anns, "marker-removed", "{'id':'" REKT "','layer':'preview'}");
    ck_assert_ptr_null(strstr(events_so_far(bobs, daemon, BOB), "trader"));
    expect_json(get(ann, "/markers?q=trader"), "{'markers':[{'id':'" JEN "'}]}");
    expect_json(get(ann, "/markers?at=1"), "{'markers':[{'id':'" REKT "'}]}");
    expect_status(get(ann, "/markers/" REKT "?layer=preview&at=1"), 200);
    expect_status(get(ann, "/markers/" JEN "?layer=preview&at=1"), 403);
    expect_json(get(bob, "/markers?at=1"), NONE);
}

TEST(a_game_makes_its_own_markers_discoverable_by_walking)
{
    struct daemon *daemon = serve("--private", "--explore-radius", "20");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(50, 0, RED)));
    expect_status(post(daemon->admin, "/markers?layer=quests",
                       json("[{'id':'shrine','x':3,'y':3,'discoverable':true},"
                            "{'id':'trap','x':3,'y':3}]")),
                  200);
    struct client *ann = grant(daemon, "'role':'write','layers':['player.ann']");
    struct stream *stream = listen_to(ann, "");
    push_player(daemon, "ann", "'x':8,'y':8");
    await_event(stream, "marker", "{'id':'shrine'}");
    expect_json(del(ann, "/markers?layers=player.ann&area=all"), "{'changed':0}");
    expect_status(del(ann, "/markers/shrine?layer=quests"), 403);
    expect_json(get(ann, "/markers"), "{'markers':[{'id':'shrine'}]}");

    expect_status(put(daemon->admin, "/markers/shrine?layer=quests",
                      json("{'x':803,'y':3,'discoverable':true}")),
                  200);
    expect_event(stream, "marker-removed", "{'id':'shrine'}");
    ck_assert_str_eq(events_so_far(stream, daemon, "player.ann"), "");
}

TEST(a_players_marker_cannot_be_discoverable)
{
    struct daemon *daemon = serve();
    static const char *const refused[] = {"player.ann", "shared.ann"};
    for (size_t i = 0; i < COUNT(refused); i++)
        expect_problem(put(daemon->admin, text("/markers/a?layer=%s", refused[i]),
                           json("{'x':0,'y':0,'discoverable':true}")),
                       400, "discoverable");
}

TEST(a_visitor_finds_the_traders_on_public_explored_land)
{
    stop(serve_game());
    struct daemon *daemon = serve("save", "land", "--public");
    expect_status(
        put(daemon->admin, "/markers/chest?layer=loot", json("{'x':5,'y':5,'discoverable':true}")),
        201);
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'id':'" REKT "'}]}");
    struct stream *stream = listen_to(daemon->guest, "");
    write_regions("save/Player/EOS_a", CHUNKS(plain(-7, 2, RED)));
    await_event(stream, "marker", "{'id':'" JEN "'}");
}

static void put_sign(struct daemon *daemon, const char *id, const char *fields)
{
    struct reply reply = put(daemon->admin, text("/markers/%s", id),
                             json(text("{'y':3,'discoverable':true,%s}", fields)));
    ck_assert_int_lt(reply.status, 300);
}

TEST(a_place_stays_as_the_player_last_saw_it_until_they_look_again)
{
    struct daemon *daemon = serve("--private", "--explore-radius", "10");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    put_sign(daemon, "edited", "'x':1,'name':'Old'");
    put_sign(daemon, "taken", "'x':2");
    struct client *ann = sign_in_as(daemon, "ann");
    push_player(daemon, "ann", "'x':8,'y':8");
    push_player(daemon, "ann", "'x':808,'y':8");
    struct stream *stream = listen_to(ann, "");
    put_sign(daemon, "edited", "'x':1,'name':'New'");
    put_sign(daemon, "placed", "'x':3");
    expect_status(del(daemon->admin, "/markers/taken"), 204);
    expect_status(post(daemon->admin, "/moments", bytes_of("")), 201);
    ck_assert_str_eq(events_so_far(stream, daemon, "all-players"), "");
    const char *remembered = "{'markers':[{'id':'edited','name':'Old'},{'id':'taken'}]}";
    expect_json(get(ann, "/markers?layers=player.ann"), remembered);
    expect_json(get(ann, "/markers?q=new"), NONE);
    expect_json(get(ann, "/markers/edited"), "{'name':'Old'}");
    expect_status(get(ann, "/markers/placed"), 403);

    push_player(daemon, "ann", "'x':8,'y':8");
    await_event(stream, "marker", "{'id':'edited','name':'New'}");
    expect_event(stream, "marker", "{'id':'placed'}");
    expect_event(stream, "marker-removed", "{'id':'taken'}");
    expect_json(get(ann, "/markers?layers=player.ann"),
                "{'markers':[{'name':'New'},{'id':'placed'}]}");
    expect_json(get(ann, "/markers?layers=player.ann&at=1"), remembered);
}

TEST(land_that_a_game_reveals_again_brings_its_new_places)
{
    struct daemon *daemon = serve("--private");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    struct client *ann = sign_in_as(daemon, "ann");
    expect_status(post(daemon->admin, "/reveal?layers=player.ann", bytes_of("")), 200);
    put_sign(daemon, "first", "'x':3");
    expect_json(get(ann, "/markers"), NONE);
    expect_status(post(daemon->admin, "/reveal?layers=player.ann&area=0,0,9,9", bytes_of("")), 200);
    put_sign(daemon, "second", "'x':3");
    expect_json(get(ann, "/markers"), "{'markers':[{'id':'first'}]}");
    write_chunks(daemon, "player.ann", CHUNKS(plain(0, 0, BLUE)));
    expect_json(get(ann, "/markers"), "{'markers':[{'id':'first'},{'id':'second'}]}");
}

TEST(a_discoverable_marker_with_a_ttl_shows_only_within_sight)
{
    struct daemon *daemon = serve("--private", "--explore-radius", "20");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    struct client *ann = sign_in_as(daemon, "ann");
    push_player(daemon, "ann", "'x':0,'y':3,'ttl':600");
    struct stream *stream = listen_to(ann, "layers=player.ann");
    put_sign(daemon, "wolf", "'x':21,'ttl':600");
    expect_json(get(ann, "/markers?q=wolf"), NONE);
    put_sign(daemon, "wolf", "'x':15,'ttl':600");
    expect_event(stream, "marker", "{'id':'wolf','x':15}");
    expect_json(get(ann, "/markers/wolf"), "{'x':15}");
    push_player(daemon, "ann", "'x':-10,'y':3,'ttl':600");
    expect_event(stream, "marker-removed", "{'id':'wolf'}");
    expect_status(get(ann, "/markers/wolf"), 403);
    push_player(daemon, "ann", "'x':0,'y':3,'ttl':600");
    expect_event(stream, "marker", "{'id':'wolf'}");
    expect_status(del(daemon->admin, "/players/ann"), 204);
    expect_event(stream, "marker-removed", "{'id':'wolf'}");
    expect_json(get(ann, "/markers"), NONE);
}
