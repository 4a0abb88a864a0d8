/* Whom a game hides, nobody else sees. */
#include "tests/support/api.h"
#include "tests/support/games/stand_in.h"

TEST(spectators_and_tagged_players_are_hidden_for_as_long_as_they_are_so)
{
    struct stand_in *game = stand_in_rcon();
    stand_in_put(game, (struct actor){1, "Ann", .x = 1});
    stand_in_put(game, (struct actor){2, "Bob", .x = 2, .is_spectator = true});
    stand_in_put(game, (struct actor){3, "Cy", .x = 3, .has_hidden_tag = true});
    struct daemon *daemon = serve("--game", game->url, "--show-players");
    await_players(daemon->admin, "{'x':1},{'x':2},{'x':3}");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'name':'Ann'}]}");
    expect_json(get(daemon->guest, "/players"), "{'players':[{'name':'Ann'}]}");

    stand_in_put(game, (struct actor){1, "Ann", .x = 4, .is_spectator = true});
    stand_in_put(game, (struct actor){3, "Cy", .x = 5});
    await_players(daemon->admin, "{'x':4},{'x':2},{'x':5}");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'name':'Cy'}]}");
}
