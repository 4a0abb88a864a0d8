/* What a signed-in player may write. */
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/saves.h"
#include "tests/support/players.h"

#define PLACE json("{'x':1,'y':2}")

TEST(a_player_adds_edits_and_deletes_a_waypoint)
{
    struct daemon *daemon = serve("--private");
    struct client *ann = sign_in_as(daemon, "ann");
    const char *path = "/markers/mine?layer=player.ann";
    expect_status(put(ann, path, json("{'x':1,'y':2,'description':'<i>Iron\\nand coal'}")), 201);
    expect_status(ask(ann, (struct request){"PATCH", path, .body = json("{'x':5}")}), 200);
    expect_json(get(ann, path), "{'x':5,'y':2,'description':'<i>Iron\\nand coal'}");
    expect_status(del(ann, path), 204);
    expect_status(get(ann, path), 404);
}

TEST(an_ally_sees_shared_waypoints_and_cannot_change_them)
{
    struct daemon *daemon = serve();
    struct client *ann = sign_in_as(daemon, "ann"), *bob = sign_in_as(daemon, "bob");
    push_player(daemon, "ann", "'allies':['bob']");
    push_player(daemon, "bob", "'allies':['ann']");
    expect_status(put(ann, "/markers/hoard?layer=player.ann", PLACE), 201);
    expect_status(put(ann, "/markers/camp?layer=shared.ann", PLACE), 201);
    expect_json(get(bob, "/markers"), "{'markers':[{'id':'camp'}]}");
    expect_status(put(bob, "/markers/camp?layer=shared.ann", PLACE), 403);
    expect_status(del(bob, "/markers/camp?layer=shared.ann"), 403);
}

TEST(a_player_writes_nothing_but_waypoints)
{
    write_regions("save/Player/EOS_0a", CHUNKS(plain(0, 0, RED)));
    write_file("save/players.xml",
               json("<persistentplayerdata><player platform='EOS' userid='0a' position='1,2,3'>"
                    "<bedroll pos='4,5,6'/></player></persistentplayerdata>"));
    struct daemon *daemon = serve("save");
    struct client *player = sign_in_as(daemon, "EOS_0a");
    push_player(daemon, "EOS_0a", "'x':7,'y':7,'ttl':600");
    struct bytes before = get(daemon->admin, "/markers").body;
    const struct request writes[] = {
        {"PUT", "/markers/m", .body = PLACE},
        {"PUT", "/markers/live?layer=shared.EOS_0a", .body = PLACE},
        {"PATCH", "/markers/live?layer=shared.EOS_0a", .body = PLACE},
        {"DELETE", .path = "/markers/live?layer=shared.EOS_0a"},
        {"POST", "/markers?layer=shared.EOS_0a", .body = json("[{'id':'live','x':0,'y':0}]")},
        {"PUT", "/markers/position?layer=player.EOS_0a", .body = PLACE},
        {"PUT", "/markers/bedroll?layer=player.EOS_0a", .body = PLACE},
        {"DELETE", .path = "/markers/bedroll?layer=player.EOS_0a"},
        {"DELETE", .path = "/markers?layers=shared.EOS_0a"},
        {"PUT", "/markers/m?layer=shared.EOS_0a", .body = json("{'x':0,'y':0,'group':' Players'}")},
        {"PUT", "/markers/m?layer=shared.EOS_0a", .body = json("{'x':0,'y':0,'icon':'player'}")},
        {"PUT", "/markers/m?layer=player-caves.EOS_0a", .body = PLACE},
        {"PUT", "/markers/m?layer=all-players", .body = PLACE},
        {"PUT", "/chunks/0/0?layers=player.EOS_0a", .body = rgb555_body(plain(0, 0, BLUE))},
        {"DELETE", .path = "/chunks?layers=player.EOS_0a&area=0,0,16,16"},
        {"PATCH", "/layers/player.EOS_0a", .body = json("{'title':'Admin'}")},
        {"DELETE", .path = "/layers/player.EOS_0a"},
    };
    for (size_t i = 0; i < COUNT(writes); i++)
        expect_status(ask(player, writes[i]), 403);
    ck_assert(bytes_equal(get(daemon->admin, "/markers").body, before));
}

TEST(a_player_has_a_limit_of_waypoints)
{
    struct daemon *daemon = serve_config("{'limits':{'waypoints':3}}");
    struct client *ann = sign_in_as(daemon, "ann");
    expect_json(get(ann, "/info"), "{'you':{'waypoint_limit':3}}");
    expect_problem(post(ann, "/markers?layer=player.ann", numbered_markers("m", 4, "")), 422,
                   "3 waypoints");
    expect_json(get(ann, "/markers"), "{'markers':[]}");

    expect_status(post(ann, "/markers?layer=player.ann", numbered_markers("m", 3, "")), 200);
    expect_problem(put(ann, "/markers/more?layer=shared.ann", PLACE), 422, "limits.waypoints");
    expect_status(put(ann, "/markers/m0?layer=player.ann", PLACE), 200);
    expect_status(put(ann, "/markers/m0?layer=shared.ann", PLACE), 201);
    expect_status(put(sign_in_as(daemon, "bob"), "/markers/m?layer=player.bob", PLACE), 201);
}

TEST(a_waypoint_has_a_limit_of_bytes)
{
    struct buffer corners = {0};
    for (int i = 0; i < 1000; i++)
        buffer_printf(&corners, ",[%d,%d]", 1000 + i, 1000 + i % 2);
    struct bytes line =
        json(text("{'x':0,'y':0,'shape':{'line':[[0,0]%s]}}", bytes_from(&corners).data));
    struct daemon *daemon = serve();
    expect_problem(put(sign_in_as(daemon, "ann"), "/markers/m?layer=player.ann", line), 422,
                   "8192 bytes");
}

TEST(a_shape_cannot_tint_the_whole_map)
{
    struct daemon *daemon = serve();
    struct client *ann = sign_in_as(daemon, "ann");
    const char *path = "/markers/m?layer=shared.ann";
    expect_problem(put(ann, path, json("{'x':0,'y':0,'shape':{'circle':1e6}}")), 422, "2048");
    expect_problem(
        put(ann, path, json("{'x':0,'y':0,'shape':{'polygon':[[0,0],[1e9,0],[0,1e9]]}}")), 422,
        "2048");
    expect_status(put(ann, path, json("{'x':0,'y':0,'shape':{'circle':1000}}")), 201);
    expect_problem(put(daemon->admin, path, json("{'x':0,'y':0,'shape':{'circle':1e12}}")), 422,
                   "radius");
    expect_status(put(daemon->admin, path, json("{'x':0,'y':0,'shape':{'circle':3e7}}")), 200);
}

TEST(a_player_has_a_few_pings_which_end_by_themselves)
{
    struct daemon *daemon = serve();
    struct client *ann = sign_in_as(daemon, "ann");
    push_alliance(daemon, "ann", "bob");
    push_player(daemon, "ann", "'x':0,'y':0,'ttl':600");
    struct stream *stream = listen_to(sign_in_as(daemon, "bob"), "");
    const char *path = "/markers/here?layer=shared.ann";
    expect_status(put(ann, path, json("{'x':1,'y':2,'ttl':0.05}")), 201);
    expect_event(stream, "marker", "{'id':'here'}");
    expect_event(stream, "marker-removed", "{'id':'here'}");
    expect_problem(put(ann, path, json("{'x':1,'y':2,'ttl':86400}")), 422, "3600");
    expect_status(post(ann, "/markers?layer=shared.ann", numbered_markers("p", 5, ",'ttl':600")),
                  200);
    expect_problem(put(ann, path, json("{'x':1,'y':2,'ttl':9}")), 422, "5 pings");
}

static void write_backpacks(const char *backpacks)
{
    write_file("incoming", json(text("<persistentplayerdata><player platform='EOS' userid='0a'>%s"
                                     "</player></persistentplayerdata>",
                                     backpacks)));
    ck_assert_int_eq(rename("incoming", "save/players.xml"), 0);
}

TEST(the_games_marker_takes_its_id_back_and_nobody_can_edit_it)
{
    write_regions("save/Player/EOS_0a", CHUNKS(plain(0, 0, RED)));
    write_backpacks("");
    struct daemon *daemon = serve("save");
    struct client *player = sign_in_as(daemon, "EOS_0a");
    const char *path = "/markers/backpack-1?layer=player.EOS_0a";
    expect_status(put(player, path, PLACE), 201);
    struct stream *stream = listen_to(player, "");
    write_backpacks("<backpack id='1' pos='5,61,-37'/>");
    await_event(stream, "marker", "{'id':'backpack-1','x':5}");
    expect_json(get(player, "/markers"),
                "{'markers':[{'id':'backpack-1','x':5},{'id':'waypoint-1','x':1}]}");
    expect_problem(put(daemon->admin, path, PLACE), 409, "game's files");
    expect_problem(ask(daemon->admin, (struct request){"PATCH", path, .body = PLACE}), 409,
                   "game's files");
}
