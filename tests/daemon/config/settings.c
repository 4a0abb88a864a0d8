/* What the operator changes while the daemon runs: settings, and the list of maps. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/saves.h"
#include "tests/support/players.h"

static struct reply patch(struct client *client, const char *path, const char *body)
{
    return ask(client, (struct request){.method = "PATCH", path, json(body)});
}

static void expect_end(struct stream *stream)
{
    while (next_event(stream).type)
        continue;
}

static struct client *on_map(struct daemon *daemon, const char *map, const char *token)
{
    return client_new(text("%s/maps/%s", daemon->origin, map), token);
}

TEST(settings_take_effect_at_once_and_last)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    struct daemon *daemon = serve_as_given("save");
    expect_json(get(daemon->admin, "/settings"),
                "{'name':'save','public_layers':[],'public_history':false,'show_players':false,"
                "'explore_radius':0,'history':{'every_minutes':60,'max_mb':null},'found':[]}");
    expect_status(get(daemon->guest, "/settings"), 401);
    const char *changed = "{'name':'Île <b>','public_layers':['world'],'public_history':true,"
                          "'show_players':true,'explore_radius':40,'history':{'max_mb':50}}";
    expect_json(patch(daemon->admin, "/settings", changed), changed);
    expect_chunk(daemon->guest, "world", plain(0, 0, RED));
    expect_json(get(daemon->guest, "/info"), "{'name':'Île <b>'}");
    expect_status(get(daemon->guest, "/moments"), 200);
    expect_json(patch(daemon->admin, "/settings", "{'history':{'keep_all_days':5}}"), changed);
    stop(daemon);

    daemon = serve_as_given("save");
    expect_json(get(daemon->admin, "/settings"), changed);
    expect_json(patch(daemon->admin, "/settings",
                      "{'name':null,'public_layers':null,'show_players':false,'history':false}"),
                "{'name':'save','public_layers':[],'explore_radius':40,'history':false}");
    expect_status(get(daemon->guest, "/tiles/0/0/0"), 401);
}

TEST(closing_a_map_ends_a_strangers_stream_and_pooled_pictures)
{
    struct daemon *daemon = serve_as_given();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_status(get(daemon->guest, "/tiles/0/0/0"), 200);
    struct stream *stream = stream_open(daemon->guest, "/events", NULL);
    expect_status(patch(daemon->admin, "/settings", "{'public_layers':[]}"), 200);
    expect_status(get(daemon->guest, "/tiles/0/0/0"), 401);
    expect_end(stream);
}

TEST(a_flag_or_config_key_wins_and_is_named)
{
    struct daemon *daemon = serve_as_given();
    expect_status(patch(daemon->admin, "/settings", "{'name':'Stored','public_layers':['a']}"),
                  200);
    stop(daemon);
    write_config("{'history':false,'maps':[{'id':'main','name':'Ours','show_players':false}]}");
    daemon = serve("--config", CONFIG, "--private", "--explore-radius", "9", "--public-history");
    static const char *const refused[][2] = {
        {"{'name':'New'}", "\"name\" in the config"},
        {"{'name':null}", "\"name\" in the config"},
        {"{'show_players':true}", "\"show_players\" in the config"},
        {"{'history':true}", "\"history\" in the config"},
        {"{'public_layers':['world']}", "--private"},
        {"{'explore_radius':8}", "--explore-radius"},
        {"{'public_history':false}", "--public-history"},
    };
    for (size_t i = 0; i < COUNT(refused); i++)
        expect_problem(patch(daemon->admin, "/settings", refused[i][0]), 409, refused[i][1]);
    struct reply settings =
        expect_json(get(daemon->admin, "/settings"),
                    "{'name':'Ours','public_layers':[],'fixed':{'public_layers':'--private'}}");
    expect_status(
        ask(daemon->admin, (struct request){.method = "PATCH", "/settings", settings.body}), 200);
    stop(daemon);

    daemon = serve_as_given("--public");
    expect_json(get(daemon->admin, "/settings"), "{'name':'Stored','public_layers':['a','world']}");
    expect_problem(patch(daemon->admin, "/settings", "{'public_layers':[]}"), 409, "--public");
    expect_json(patch(daemon->admin, "/settings", "{'public_layers':['world','claims']}"),
                "{'public_layers':['world','claims']}");
}

TEST(a_mistake_in_settings_is_named_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"{'name':'New','colour':1}", "colour"},
        {"{'name':''}", "name"},
        {"{'name':'New','public_layers':'world'}", "public_layers"},
        {"{'public_layers':['a b']}", "public_layers[0]"},
        {"{'show_players':'true'}", "without quotes"},
        {"{'explore_radius':-1}", "explore_radius"},
        {"{'name':'New','history':{'max_mb':0}}", "history.max_mb"},
        {"[]", "object"},
    };
    struct daemon *daemon = serve_as_given();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_problem(patch(daemon->admin, "/settings", cases[i][0]), 400, cases[i][1]);
    expect_json(get(daemon->admin, "/settings"), "{'name':'main','public_layers':['world']}");
}

TEST(a_map_is_added_beside_those_of_the_config_and_lasts)
{
    const char *config = "{'maps':[{'id':'main'}]}";
    struct daemon *daemon = serve_config(config);
    expect_status(put(daemon->guest, "/maps/arena", json("{}")), 401);
    expect_problem(put(daemon->admin, "/maps/main", json("{}")), 409, "config");
    expect_problem(del(daemon->admin, "/maps/main"), 409, "config");
    expect_problem(put(daemon->admin, "/maps/a%20b", json("{}")), 400, "map");
    expect_problem(put(daemon->admin, "/maps/a", json("{'game_map':'x'}")), 400, "game_map");
    expect_status(put(daemon->admin, "/maps/arena", json("{'name':'Arena','scale':2}")), 201);
    expect_status(put(daemon->admin, "/maps/arena", bytes_of("")), 200);
    expect_status(put(daemon->admin, "/maps/cave", json("{'game_map':'arena'}")), 201);
    expect_status(put(daemon->admin, "/maps/cave/players/7", json("{'x':1,'y':1}")), 200);
    expect_json(get(daemon->admin, "/maps/arena/players"), "{'players':[{'id':'7'}]}");
    expect_problem(del(daemon->admin, "/maps/arena"), 409, "cave");
    reload_config(daemon, config);
    stop(daemon);

    daemon = serve_config(config);
    expect_json(get(daemon->guest, "/maps"),
                "{'maps':[{'id':'main'},{'id':'arena','name':'Arena'},{'id':'cave'}]}");
    expect_json(get(daemon->guest, "/maps/arena/info"), "{'scale':2}");
}

TEST(a_deleted_map_leaves_nothing_to_one_that_takes_its_id)
{
    struct daemon *daemon = serve_as_given();
    struct client *root = daemon->admin, *guest = on_map(daemon, "arena", NULL);
    expect_problem(del(root, "/maps/main"), 409, "only map");
    expect_status(put(root, "/maps/arena", json("{'name':'Arena'}")), 201);
    expect_status(put(root, "/default-map", json("{'id':'arena'}")), 200);
    daemon->admin = on_map(daemon, "arena", ADMIN_TOKEN);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    push_player(daemon, "7", "'x':1,'y':1,'allies':['8']");
    push_player(daemon, "8", "'x':2,'y':1,'allies':['7']");
    expect_status(post(daemon->admin, "/moments", bytes_of("")), 201);
    struct client *reader = grant(daemon, "'role':'read','layers':['*']");
    ck_assert_uint_gt(count_visible(get_tile(guest, (struct tile_id){0}, "")), 0);
    struct stream *stream = stream_open(guest, "/events", NULL);

    expect_status(del(root, "/maps/arena"), 204);
    expect_end(stream);
    expect_status(get(guest, "/info"), 404);
    expect_status(del(root, "/maps/arena"), 404);

    expect_status(put(root, "/maps/arena", bytes_of("")), 201);
    expect_json(get(root, "/maps"), "{'default':'main','maps':[{'id':'main'},{'name':'arena'}]}");
    ck_assert_uint_eq(count_visible(get_tile(guest, (struct tile_id){0}, "")), 0);
    expect_json(get(daemon->admin, "/players"), "{'players':[]}");
    expect_json(get(daemon->admin, "/moments"), "{'moments':[]}");
    expect_status(get(reader, "/info"), 401);
    expect_status(get(grant(daemon, "'role':'player','player':'7'"), "/markers?layers=shared.8"),
                  403);
    stream = stream_open(guest, "/events", NULL);
    write_chunks(daemon, "world", CHUNKS(plain(1, 0, BLUE)));
    await_event(stream, "tiles", "{'layer':'world'}");
    stop(daemon);
    run_chunkmap(0, "check", "--db", STORE);
}
