/* What a game pushes of its players, and who may see it. */
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/players.h"

#define TWO_DIMENSIONS "{'maps':[{'id':'top'},{'id':'below','game_map':'top'},{'id':'other'}]}"

static void expect_listed(struct client *client, const char *players)
{
    expect_json(get(client, "/players"), text("{'players':[%s]}", players));
}

static void ally(struct daemon *daemon)
{
    push_player(daemon, "ann", "'x':1,'y':1,'allies':['bob'],'ttl':600");
    push_player(daemon, "bob", "'x':2,'y':2,'allies':['ann'],'ttl':600");
}

TEST(a_position_is_a_marker_that_is_announced)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->admin, "");
    push_player(daemon, "ann", "'name':'<b>Zoë\\n','x':1.5,'y':-2,'height':64,'heading':-90");
    const char *marker = "{'id':'live','layer':'shared.ann','name':'<b>Zoë\\n','x':1.5,'y':-2,"
                         "'height':64,'heading':270}";
    await_event(stream, "marker", marker);
    expect_json(get(daemon->admin, "/markers/live?layer=shared.ann"), marker);
    expect_listed(daemon->admin, "{'id':'ann','online':true,'x':1.5,'y':-2,'heading':270}");

    expect_status(del(daemon->admin, "/players/ann"), 204);
    await_event(stream, "marker-removed", "{'layer':'shared.ann','id':'live'}");
    expect_listed(daemon->admin, "{'id':'ann','name':'<b>Zoë\\n','online':false,'x':null}");
}

TEST(a_player_who_is_not_pushed_again_goes_offline)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->admin, "");
    push_player(daemon, "ann", "'x':0,'y':0,'ttl':0.2");
    await_event(stream, "marker-removed", "{'layer':'shared.ann','id':'live'}");
    expect_listed(daemon->admin, "{'online':false}");
}

TEST(the_list_has_those_online_first_and_then_goes_by_name)
{
    struct daemon *daemon = serve();
    expect_json(post(daemon->admin, "/players",
                     json("[{'id':'1','name':'al'},{'id':'2','name':'Zed','x':0,'y':0},"
                          "{'id':'3','name':'Bo'},{'id':'4','name':'max','x':0,'y':0}]")),
                "{'written':4}");
    expect_listed(daemon->admin, "{'name':'max'},{'name':'Zed'},{'name':'al'},{'name':'Bo'}");
}

TEST(live_and_last_seen_are_one_player)
{
    struct daemon *daemon = serve();
    expect_status(put(daemon->admin, "/markers/position?layer=player.ann", json("{'x':9,'y':9}")),
                  201);
    struct client *ann = sign_in_as(daemon, "ann");
    push_player(daemon, "ann", "'x':1,'y':1");
    expect_json(get(ann, "/markers"), "{'markers':[{'id':'live','x':1}]}");
    expect_status(del(daemon->admin, "/players/ann"), 204);
    expect_json(get(ann, "/markers"), "{'markers':[{'id':'position','x':9}]}");
    expect_listed(ann, "{'id':'ann','online':false,'x':9}");
}

TEST(only_show_players_makes_positions_public)
{
    struct daemon *daemon = serve();
    push_player(daemon, "ann", "'x':1,'y':1");
    expect_listed(daemon->guest, "");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[]}");
    stop(daemon);

    daemon = serve("--show-players");
    push_player(daemon, "ann", "'x':1,'y':1");
    expect_listed(daemon->guest, "{'id':'ann','x':1}");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'id':'live'}]}");
    expect_status(get(daemon->guest, "/markers?layers=player.ann"), 401);
}

TEST(allies_must_name_each_other)
{
    struct daemon *daemon = serve();
    struct client *ann = sign_in_as(daemon, "ann"), *bob = sign_in_as(daemon, "bob");
    push_player(daemon, "ann", "'x':1,'y':1,'allies':['bob']");
    push_player(daemon, "bob", "'x':2,'y':2");
    expect_listed(ann, "{'id':'ann'}");
    expect_listed(bob, "{'id':'bob'}");

    push_player(daemon, "bob", "'allies':['ann']");
    expect_listed(ann, "{'id':'ann','ally':false},{'id':'bob','ally':true,'x':2}");
    expect_status(get(ann, "/markers/live?layer=shared.bob"), 200);
    expect_status(get(ann, "/markers?layers=player.bob"), 403);
}

TEST(allies_outlast_positions_without_them_and_a_restart)
{
    struct daemon *daemon = serve();
    const char *token = sign_in_as(daemon, "ann")->token;
    ally(daemon);
    push_player(daemon, "bob", "'x':3,'y':3");
    stop(daemon);
    daemon = serve();
    expect_listed(client_new(daemon->origin, token), "{'id':'ann'},{'id':'bob','ally':true}");
}

TEST(an_open_page_follows_a_change_of_allies)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(sign_in_as(daemon, "ann"), "");
    ally(daemon);
    await_event(stream, "reset", "{}");
    push_player(daemon, "bob", "'x':3,'y':3");
    await_event(stream, "marker", "{'layer':'shared.bob','x':3}");

    push_player(daemon, "bob", "'x':4,'y':4,'allies':[]");
    expect_event(stream, "reset", "{}");
    push_player(daemon, "bob", "'x':5,'y':5");
    ck_assert_str_eq(events_so_far(stream, daemon, "world"), "");
}

TEST(a_player_is_on_one_map_of_their_game_at_a_time)
{
    struct daemon *daemon = serve_config(TWO_DIMENSIONS);
    struct client *ann = sign_in_as(daemon, "ann");
    expect_status(put(daemon->admin, "/maps/top/players/ann", json("{'x':1,'y':1}")), 200);
    expect_status(put(daemon->admin, "/maps/below/players/ann", json("{'x':8,'y':8}")), 200);
    expect_json(get(ann, "/maps/top/markers"), "{'markers':[]}");
    expect_json(get(ann, "/maps/below/markers"), "{'markers':[{'id':'live','x':8}]}");
    expect_listed(ann, "{'id':'ann','online':true,'map':'below','x':8}");

    expect_json(get(daemon->admin, "/maps/other/players"), "{'players':[]}");
    expect_status(get(ann, "/maps/other/markers?layers=player.ann"), 403);
}

TEST(where_a_player_was_last_seen_is_hidden_while_they_are_on_another_map)
{
    struct daemon *daemon = serve_config(TWO_DIMENSIONS);
    put(daemon->admin, "/maps/top/markers/position?layer=player.ann", json("{'x':5,'y':5}"));
    struct stream *stream = listen_to(daemon->admin, "");
    put(daemon->admin, "/maps/top/players/ann", json("{'x':1,'y':1}"));
    expect_event(stream, "marker-removed", "{'id':'position'}");
    expect_event(stream, "marker", "{'id':'live'}");
    expect_status(put(daemon->admin, "/maps/below/players/ann", json("{'x':8,'y':8}")), 200);
    expect_event(stream, "marker-removed", "{'id':'live'}");
    expect_json(get(daemon->admin, "/markers"), "{'markers':[]}");
    expect_status(get(daemon->admin, "/markers/live?layer=shared.ann"), 404);
    expect_listed(daemon->admin, "{'online':true,'map':'below','x':8}");

    put(daemon->admin, "/maps/below/players/ann", json("{'x':9,'y':9,'ttl':0.05}"));
    expect_event(stream, "marker", "{'id':'position','x':5}");
    expect_json(get(daemon->admin, "/markers"), "{'markers':[{'id':'position'}]}");
}

TEST(the_list_has_all_who_are_online_and_a_limited_number_of_others)
{
    struct daemon *daemon = serve();
    post(daemon->admin, "/players",
         json("[{'id':'a'},{'id':'b'},{'id':'c'},{'id':'y','x':0,'y':0},{'id':'z','x':0,'y':0}]"));
    expect_json(get(daemon->admin, "/players?limit=1"),
                "{'players':[{'id':'y'},{'id':'z'},{'id':'a'}],'more':2}");
    expect_problem(get(daemon->admin, "/players?limit=10001"), 422, "10000");
}

TEST(a_game_token_pushes_players_and_does_nothing_else)
{
    struct daemon *daemon = serve("--private");
    struct client *game = grant(daemon, "'role':'game'");
    expect_status(put(game, "/players/ann", json("{'x':1,'y':1}")), 200);
    expect_listed(game, "");
    expect_status(get(game, "/overview"), 403);
    expect_status(put(game, "/markers/m?layer=shared.ann", json("{'x':1,'y':1}")), 403);

    struct client *others[] = {sign_in_as(daemon, "ann"),
                               grant(daemon, "'role':'write','layers':['*']")};
    for (size_t i = 0; i < COUNT(others); i++)
        expect_problem(put(others[i], "/players/ann", json("{'x':9,'y':9}")), 403, "game token");
}

TEST(a_bad_push_is_refused_whole_with_its_cause)
{
    static const char *const pushes[][2] = {
        {"{'id':'b','x':1}", "go together"},
        {"{'id':'b','x':'1','y':1}", "number"},
        {"{'id':'b','allies':'a'}", "list"},
        {"{'id':'b','allies':['a,c']}", "allies"},
        {"{'id':'b','name':7}", "string"},
        {"{'id':'b','z':1}", "\"z\""},
        {"{'id':'b','x':1,'y':1,'ttl':0}", "ttl"},
        {"{'id':'a b'}", "player 1"},
        {"{'x':1,'y':1}", "player 1"},
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(pushes); i++)
        expect_problem(post(daemon->admin, "/players",
                            json(text("[{'id':'a','x':0,'y':0},%s]", pushes[i][0]))),
                       400, pushes[i][1]);
    expect_problem(post(daemon->admin, "/players",
                        json("[{'id':'a','x':0,'y':0},{'id':'b','x':1e300,'y':0}]")),
                   422, "\"x\"");
    expect_listed(daemon->admin, "");
    expect_json(get(daemon->admin, "/markers"), "{'markers':[]}");

    struct bytes crowd = numbered_markers("p", 501, "");
    expect_problem(post(daemon->admin, "/players", crowd), 422, "500 players");
}

TEST(a_long_name_is_shortened)
{
    struct daemon *daemon = serve();
    push_player(daemon, "ann", text("'x':0,'y':0,'name':'%s'", bytes_repeated('n', 5000).data));
    json_t *players = json_object_get(json_of(get(daemon->admin, "/players")), "players");
    size_t length = json_string_length(json_object_get(json_array_get(players, 0), "name"));
    ck_assert(length > 100 && length <= 200);
}

TEST(a_stranger_learns_neither_where_a_player_logged_out_nor_the_way_they_took)
{
    struct daemon *daemon = serve("--show-players");
    put(daemon->admin, "/markers/position?layer=player.bob", json("{'x':5,'y':5}"));
    push_player(daemon, "bob", "'name':'Bob'");
    struct stream *live = listen_to(daemon->guest, "");
    int64_t start = live->last_id;
    for (int x = 701; x <= 703; x++) {
        push_player(daemon, "ann", text("'x':%d,'y':0,'ttl':600", x));
        await_event(live, "marker", text("{'x':%d}", x));
    }
    expect_json(get(daemon->guest, "/players"), "{'players':[{'id':'ann'}]}");
    expect_json(get(daemon->guest, "/info"), "{'layers':[{'name':'world'}]}");
    expect_event(listen_from(daemon->guest, start), "marker", "{'x':703}");
}

TEST_ROWS(nobody_else_sees_a_hidden_player, 3)
{
    struct daemon *daemon = serve("--show-players");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    put(daemon->admin, "/markers/position?layer=player.ann", json("{'x':5,'y':5}"));
    ally(daemon);
    struct client *ann = sign_in_as(daemon, "ann"), *bob = sign_in_as(daemon, "bob");
    struct stream *stream = listen_to(bob, "");
    if (row == 2)
        push_player(daemon, "ann", "'hidden':true");
    else
        expect_json(choose(row ? ann : daemon->admin, "ann", "'hidden':true"), "{'hidden':true}");
    expect_event(stream, "marker-removed", "{'layer':'shared.ann','id':'live'}");
    push_player(daemon, "ann", row == 2 ? "'x':9,'y':9" : "'x':9,'y':9,'hidden':false");
    write_chunks(daemon, "player.ann", CHUNKS(plain(0, 0, BLUE)));
    ck_assert_str_eq(events_so_far(stream, daemon, "all-players"), "");
    expect_listed(daemon->guest, "{'id':'bob'}");
    expect_listed(bob, "{'id':'bob'},{'id':'ann','online':false,'x':null}");
    expect_listed(ann, "{'id':'ann','online':true,'x':9,'hidden':true},{'id':'bob'}");
    expect_status(get(bob, "/view?follow=ann"), 404);
    expect_status(get(ann, "/view?follow=ann"), 200);

    stop(daemon);
    daemon = serve("--show-players");
    push_player(daemon, "ann", "'x':9,'y':9");
    expect_listed(daemon->guest, "");
    expect_status(choose(daemon->admin, "ann", "'hidden':false"), 200);
    expect_listed(daemon->guest, "{'id':'ann','x':9}");
}

TEST(a_game_token_with_layers_runs_a_whole_match)
{
    struct daemon *daemon = serve_config(TWO_DIMENSIONS);
    struct client *game = grant(daemon, "'role':'game','map':'other','layers':['world','units']");
    expect_status(put(game, "/maps/other/chunks/0/0", rgb555_body(plain(0, 0, RED))), 200);
    expect_status(put(game, "/maps/other/markers/m?layer=units", json("{'x':1,'y':1}")), 201);
    expect_status(put(game, "/maps/other/markers/m?layer=player.ann", json("{'x':1,'y':1}")), 403);
    expect_status(put(game, "/maps/other/players/ann",
                      json("{'x':1,'y':1,'color':'#123456','icon':'skull','data':{'hp':3}}")),
                  200);
    json_t *made = json_of(expect_status(
        post(game, "/maps/other/tokens", json("{'role':'player','player':'ann'}")), 201));
    struct client *ann =
        client_new(daemon->origin, json_string_value(json_object_get(made, "token")));
    expect_json(get(ann, "/maps/other/markers/live?layer=shared.ann"),
                "{'color':'#123456','icon':'skull','data':{'hp':3}}");

    expect_problem(post(game, "/maps/other/tokens", json("{'role':'read','layers':['*']}")), 403,
                   "only");
    expect_status(post(game, "/maps/top/tokens", json("{'role':'player','player':'ann'}")), 403);
    expect_problem(del(game, "/maps/other/players/ann?forget=1"), 403, "admin");
    expect_problem(put(game, "/maps/other/players/ann", json("{'x':1,'y':1,'color':'red'}")), 400,
                   "color");
}

TEST(the_admin_is_told_who_was_within_sight_of_a_change)
{
    struct daemon *daemon = serve("--explore-radius", "10");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED), plain(9, 0, RED)));
    push_player(daemon, "ann", "'x':8,'y':8,'ttl':600");
    push_player(daemon, "bob", "'x':8,'y':8,'ttl':600");
    expect_status(post(daemon->admin, "/moments", bytes_of("")), 201);
    push_player(daemon, "bob", "'x':152,'y':8,'ttl':600");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE)));
    expect_json(get(daemon->admin, "/changes?since=1&who=1&area=0,0,16,16"),
                "{'chunks':1,'players':['ann']}");
    expect_json(get(daemon->admin, "/changes?since=1&who=1"), "{'players':['ann','bob']}");
    expect_problem(get(sign_in_as(daemon, "ann"), "/changes?since=1&who=1"), 403, "admin");
}
