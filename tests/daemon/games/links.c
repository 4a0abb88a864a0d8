/* These tests cover what all game links share: their settings, states, reloads and ends. */
#include "core/base/clock.h"
#include "tests/support/config.h"
#include "tests/support/games/stand_in.h"
#include "tests/support/metrics.h"

#include <unistd.h>

#define TEST_BOTH(name) TEST_ROWS(name, 2)

static struct stand_in *start_game(int row)
{
    struct stand_in *game = row ? stand_in_rcon() : stand_in_telnet();
    stand_in_put(game, (struct actor){1, .name = "Ann"});
    return game;
}

static const char *config_for(const struct stand_in *game)
{
    return text("{'maps':[{'id':'main','game':{'url':'%s/','password_file':'password'}}]}",
                game->url);
}

TEST_BOTH(a_link_comes_back_after_a_restart)
{
    struct stand_in *game = start_game(row);
    struct daemon *daemon = serve("--game", game->url);
    await_link(daemon, text("{'link':'%s','state':'connected','players':1}", game->url));
    expect_metric(daemon, "game_state{map=\"main\",state=\"connected\"}", 1);
    expect_metric(daemon, "game_players{map=\"main\"}", 1);
    struct reply info = expect_json(get(daemon->guest, "/info"), "{'sign_in':true}");
    expect(!json_object_get(json_of(info), "game"), "a guest is told of the link");

    game->is_mute = true;
    stand_in_hang_up(game);
    await_link(daemon, "{'state':'waiting','players':0}");
    expect_json(get(daemon->admin, "/players"), "{'players':[{'online':false}]}");
    while (game->connections < 2)
        usleep(POLL_MICROSECONDS);
    game->is_mute = false;
    stand_in_hang_up(game);
    await_players(daemon->admin, "{'online':true}");
}

TEST_BOTH(a_wrong_password_is_tried_once_and_again_at_a_reload)
{
    struct stand_in *game = start_game(row), *metronome = start_game(row);
    write_file("password", bytes_of("not the sésame"));
    struct daemon *daemon =
        serve_config(text("{'maps':[{'id':'main','game':{'url':'%s','password_file':'password'}},"
                          "{'id':'other','game':'%s'}]}",
                          game->url, metronome->url));
    await_link(daemon, "{'state':'refused'}");
    stand_in_await_polls(metronome);
    ck_assert_int_eq(game->wrong_passwords, 1);
    ck_assert_int_eq(game->connections, 1);
    const char *said = strstr(daemon_log(daemon), "refuses the password");
    expect(said && !strstr(said + 1, "refuses"), "it is not said once: %s", daemon_log(daemon));
    expect(!strstr(get(daemon->admin, "/info").body.data, "sésame"), "the password is served");

    write_file("password", bytes_of(BYTE_ORDER_MARK GAME_PASSWORD " \r\n"));
    reload_config(daemon, config_for(game));
    await_link(daemon, "{'state':'connected'}");
    expect(!strstr(daemon_log(daemon), "sésame"), "the password is in the log");
}

TEST_BOTH(a_reload_keeps_replaces_or_ends_a_link)
{
    struct stand_in *game = start_game(row), *next = start_game(row);
    write_file("password", bytes_of(GAME_PASSWORD));
    struct daemon *daemon = serve_config(config_for(game));
    await_players(daemon->admin, "{'name':'Ann','online':true}");
    reload_config(daemon, config_for(game));
    stand_in_put(game, (struct actor){1, "Ann", .x = 3});
    await_players(daemon->admin, "{'x':3}");
    ck_assert_int_eq(game->connections, 1);

    reload_config(daemon, config_for(next));
    await_players(daemon->admin, "{'x':0}");
    reload_config(daemon, "{'maps':[{'id':'main'}]}");
    expect_json(get(daemon->admin, "/players"), "{'players':[{'online':false}]}");
    expect_json(get(daemon->admin, "/info"), "{'sign_in':false}");
}

/* The link would wait for 20 seconds. */
TEST_BOTH(a_silent_game_holds_up_nothing)
{
    struct stand_in *game = start_game(row);
    game->is_mute = true;
    struct daemon *daemon = serve("--game", game->url);
    while (!game->connections)
        usleep(POLL_MICROSECONDS);
    expect_json(get(daemon->admin, "/info"), "{'game':{'state':'connecting'}}");
    micros start = clock_now();
    stop(daemon);
    ck_assert_int_lt(clock_now() - start, 15 * SECOND);
}

TEST_BOTH(check_tries_the_link)
{
    struct stand_in *game = start_game(row);
    expect_contains(run_chunkmap(0, "check", "--game", game->url).output, "players online: 1");
    setenv("CHUNKMAP_GAME_PASSWORD", "wrong", true);
    expect_contains(run_chunkmap(1, "check", "--game", game->url).log, "refuses the password");
    unsetenv("CHUNKMAP_GAME_PASSWORD");
    expect_contains(run_chunkmap(1, "check", "--game", game->url).log, "CHUNKMAP_GAME_PASSWORD");
}

TEST(the_wrong_protocol_is_named)
{
    struct stand_in *game = stand_in_telnet();
    pthread_mutex_lock(&game->lock);
    game->password = NULL;
    pthread_mutex_unlock(&game->lock);
    const char *url = text("rcon%s", strchr(game->url, ':'));
    expect_contains(run_chunkmap(1, "check", "--game", url).log, "not RCON");
}

TEST(mistakes_are_named_without_the_password)
{
    const char *log = run_chunkmap(2, "check", "--game", "rcon://:sesame@127.0.0.1:1").log;
    expect(strstr(log, "CHUNKMAP_GAME_PASSWORD") && !strstr(log, "sesame"), "%s", log);
    expect_contains(run_chunkmap(2, "check", "--game", "telnet://127.0.0.1").log, "HOST:PORT");
    expect_contains(run_chunkmap(2, "check", "--game", "127.0.0.1:1").log, "telnet://");

    struct stand_in *game = stand_in_rcon();
    write_config(config_for(game));
    expect_contains(run_chunkmap(1, "check", "--config", CONFIG).log, "password");
    write_file("password", bytes_of("one\ntwo\n"));
    expect_contains(run_chunkmap(1, "check", "--config", CONFIG).log, "one line");
    write_config(text("{'maps':[{'id':'a'},{'id':'b','game_map':'a','game':'%s'}]}", game->url));
    expect_contains(run_chunkmap(1, "check", "--config", CONFIG).log, "belongs on the game_map");
    ck_assert_int_eq(game->connections, 0);
}

static void write_mod_file(const char *players)
{
    write_file("world/chunkmap/next", json(text("{'time':0,'players':%s}", players)));
    ck_assert_int_eq(rename("world/chunkmap/next", "world/chunkmap/players.json"), 0);
}

/* tests/deploy runs the real mod. */
TEST(a_luanti_world_is_linked_once_its_mod_writes)
{
    write_file("world/world.mt", bytes_of("backend = sqlite3\n"));
    struct daemon *daemon = launch("world", "--db", STORE, "--show-players");
    expect_json(get(daemon->guest, "/info"), "{'sign_in':false}");
    const char *ann = "'x':1.5,'y':2,'height':3,'heading':90";
    write_mod_file(
        text("{'ann':{%s},'far':{'x':1e300,'y':0,'height':0,'heading':0},'a b':{%s}}", ann, ann));
    await_players(daemon->guest, text("{'id':'ann',%s},{'id':'far','online':true,'x':null}", ann));
    struct pending_sign_in sign_in = begin_sign_in(daemon);
    write_mod_file(text("{'ann':{%s,'code':'%s'}}", ann, sign_in.code));
    await_signed_in(sign_in, "ann");
    expect_json(get(daemon->guest, "/info"), "{'sign_in':true}");

    set_file_time("world/chunkmap/players.json", 1000);
    await_players(daemon->guest, "");
    stop(daemon);
    ck_assert_int_eq(remove("world/chunkmap/players.json"), 0);
    daemon = launch("world", "--db", STORE);
    while (!strstr(daemon_log(daemon), "the game or its chunkmap mod has stopped"))
        usleep(POLL_MICROSECONDS);
}
