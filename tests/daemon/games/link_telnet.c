/* The daemon follows a stand-in for 7 Days to Die. */
#include "core/source/7dtd/save.h"
#include "tests/support/games/stand_in.h"

#define FROM(number) "Chat (from 'Steam_" #number "', entity id '" #number "', to 'Global'): "
#define ROW_END                                                                                    \
    ", pos=(9.0, 9.0, 9.0), rot=(0.0, 0.0, 0.0), remote=True, pltfmid=Steam_2, crossid=EOS_1, "    \
    "ip=1, ping=0"

static const struct actor ann = {1, "Ann", .x = 741.9, .height = 45.1, .z = -951.5, .yaw = -405};

/* Ann is number 1, and the other is number 2. */
static struct daemon *serve_two(struct stand_in *game, const char *other)
{
    stand_in_put(game, ann);
    stand_in_put(game, (struct actor){2, .name = other});
    struct daemon *daemon = serve("--game", game->url);
    await_link(daemon, "{'state':'connected','error':null}");
    return daemon;
}

TEST(players_come_move_and_leave)
{
    struct stand_in *game = stand_in_telnet();
    struct daemon *daemon = serve("--game", game->url);
    await_link(daemon, "{'state':'connected','players':0}");

    stand_in_put(game, ann);
    stand_in_log(game, "PlayerSpawnedInWorld (reason: JoinMultiplayer, position: 1873, 66, 347): "
                       "EntityID=1, PltfmId='Steam_1', CrossId='EOS_1', PlayerName='Ann'");
    await_players(daemon->admin, "{'id':'EOS_1','name':'Ann','online':true,'x':741.9,'y':-951.5,"
                                 "'height':45.1,'heading':315}");
    stand_in_put(game, (struct actor){1, "Ann", .x = 5, .yaw = 90});
    await_players(daemon->admin, "{'x':5,'heading':90}");
    expect_json(get(daemon->guest, "/players"), "{'players':[]}");
    stand_in_remove(game, 1);
    await_players(daemon->admin, "{'id':'EOS_1','online':false}");
    expect(!strstr(daemon_log(daemon), PLAYER_ADDRESS), "a player's address is in the log");
}

TEST(a_game_without_a_password_is_followed_once_it_has_started)
{
    struct stand_in *game = stand_in_telnet();
    pthread_mutex_lock(&game->lock);
    game->password = NULL;
    pthread_mutex_unlock(&game->lock);
    unsetenv("CHUNKMAP_GAME_PASSWORD");
    game->is_booting = true;
    struct daemon *daemon = serve("--game", game->url);
    await_link(daemon, "{'state':'waiting','error':'the game is still starting'}");
    game->is_booting = false;
    await_link(daemon, "{'state':'connected','error':null}");
    ck_assert_int_eq(game->connections, 1);
}

TEST(a_failed_list_is_asked_for_again)
{
    struct stand_in *game = stand_in_telnet();
    struct daemon *daemon = serve_two(game, "Bob");
    game->failures = 1000;
    await_link(daemon, "{'error':'`lp` keeps failing; the game\\u0027s log says why'}");
    expect_json(get(daemon->admin, "/players"), "{'players':[{'online':true},{'online':true}]}");
    game->failures = 0;
    await_link(daemon, "{'state':'connected','players':2}");
    ck_assert_int_eq(game->connections, 1);
}

TEST(a_local_id_may_hold_any_name_and_is_the_one_in_the_save)
{
    struct stand_in *game = stand_in_telnet();
    stand_in_put(game, (struct actor){1, "Zoë O'Neil, 2nd", .x = 5, .is_local = true});
    struct daemon *daemon = serve("--game", game->url);
    const char *id = text("%s", player_layer("Local_Zoë O'Neil, 2nd").text + strlen("player."));
    await_players(daemon->admin, text("{'id':'%s','online':true,'x':5}", id));
    struct pending_sign_in sign_in = begin_sign_in(daemon);
    stand_in_log(game, text("Chat (from 'Local_Zoë O'Neil, 2nd', entity id '1', to 'Global'): %s",
                            sign_in.say));
    await_signed_in(sign_in, id);
}

TEST(every_form_of_chat_signs_its_speaker_in)
{
    static const char *const forms[] = {FROM(1) "'Ann': ", FROM(1) "'Ann':", FROM(1) "'A': n':  ",
                                        "Chat handled by mod 'Some Mod': " FROM(1)};
    struct stand_in *game = stand_in_telnet();
    struct daemon *daemon = serve_two(game, "Eve");
    struct pending_sign_in sign_ins[COUNT(forms)];
    for (size_t i = 0; i < COUNT(forms); i++) {
        sign_ins[i] = begin_sign_in(daemon);
        for (int twice = 0; twice < 2; twice++)
            stand_in_log(game, text("%s%s ", forms[i], sign_ins[i].say));
        stand_in_log(game, text(FROM(2) "'Eve': %s", sign_ins[i].say));
    }
    for (size_t i = 0; i < COUNT(forms); i++)
        await_signed_in(sign_ins[i], "EOS_1");
}

TEST(a_player_who_has_only_just_come_signs_in)
{
    struct stand_in *game = stand_in_telnet();
    struct daemon *daemon = serve("--game", game->url);
    await_link(daemon, "{'state':'connected'}");
    struct pending_sign_in sign_in = begin_sign_in(daemon);
    stand_in_put(game, ann);
    stand_in_log(game, text(FROM(1) "'Ann': %s", sign_in.say));
    await_signed_in(sign_in, "EOS_1");
}

TEST(nobody_signs_in_with_a_forged_line)
{
    static const char *const forgeries[] = {
        FROM(2) "'Eve': " FROM(1),
        FROM(2) "'Eve': hi\n2026-11-19T10:00:00 512.345 INF " FROM(1) "'Ann': ",
        FROM(2) "'Eve': hi\r2026-11-19T10:00:00 512.345 INF " FROM(1) "'Ann': ",
        FROM(2) "'Eve': hi\r\n2026-11-19T10:00:00 512.345 INF " FROM(1) "'Ann': ",
        FROM(2) "'Eve': hi\r\n" FROM(1) "'Ann': ",
        "Chat (from '-non-player-', entity id '-1', to 'Global'): 'Server': ",
        "Chat (from 'Steam_1', entity id '2', to 'Global'): 'Ann': ",
        "GMSG: Player '" FROM(1),
    };
    struct stand_in *game = stand_in_telnet();
    struct daemon *daemon = serve_two(game, "Eve");
    struct pending_sign_in sign_in = begin_sign_in(daemon), other = begin_sign_in(daemon);
    /* This line is Eve's, whatever its text says. */
    stand_in_log(game, text(FROM(2) "'" FROM(1) "'Ann': %s", other.say));
    await_signed_in(other, "EOS_2");
    for (size_t i = 0; i < COUNT(forgeries); i++)
        stand_in_log(game, text("%s%s", forgeries[i], sign_in.say));
    stand_in_await_polls(game);
    expect_still_waiting(sign_in);
    expect_contains(daemon_log(daemon), "forging chat");
}

static const struct {
    const char *name, *shown;
} names[] = {
    {"x" ROW_END, "x" ROW_END},
    {"x\n0. id=1, Ann" ROW_END "\nTotal of 0 in the game",
     "x 0. id=1, Ann" ROW_END " Total of 0 in the game"},
    {"x<b>\xff\x1b[0m", "x<b>? [0m"},
    {"xPlease enter password:", "xPlease enter password:"},
};

TEST_ROWS(a_hostile_name_changes_only_its_own_text, COUNT(names))
{
    struct daemon *daemon = serve_two(stand_in_telnet(), names[row].name);
    expect_json(get(daemon->admin, "/players"),
                text("{'players':[{'id':'EOS_1','name':'Ann','x':741.9},"
                     "{'id':'EOS_2','name':'%s','x':0}]}",
                     names[row].shown));
}

TEST(a_name_that_makes_up_a_row_cannot_sign_in_as_another)
{
    struct stand_in *game = stand_in_telnet();
    struct daemon *daemon = serve_two(game, "x" ROW_END "\r\nx");
    struct pending_sign_in sign_in = begin_sign_in(daemon);
    stand_in_log(game, text(FROM(2) "%s", sign_in.say));
    stand_in_await_polls(game);
    expect_still_waiting(sign_in);
    expect_contains(daemon_log(daemon), "breaks the list");
    expect_json(get(daemon->admin, "/players"),
                "{'players':[{'id':'EOS_1','name':'Ann','x':741.9}]}");
}
