/* The daemon follows a stand-in for Minecraft. */
#include "tests/support/config.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/stand_in.h"

#define UUID "ffffffff-0000-0001-8000-00000000000"
#define HAS " has the following entity data: "

static const struct actor ann = {1, "Ann", .x = 784.63, .height = 12, .z = -450.8, .yaw = 98.5};

static const char *stone(int x, int y, int z)
{
    (void)x;
    (void)z;
    return y < 4 ? "stone" : NULL;
}

TEST_ROWS(each_dimension_has_its_map, 2)
{
    struct stand_in *game = stand_in_rcon();
    pthread_mutex_lock(&game->lock);
    game->separator = row ? "\n" : "";
    pthread_mutex_unlock(&game->lock);
    WRITE_MCA("world/region", {.blocks = stone});
    WRITE_MCA(row ? "world_nether/DIM-1/region" : "world/DIM-1/region", {.blocks = stone});
    struct daemon *daemon = serve("world", "--game", game->url);
    await_link(daemon, "{'state':'connected','players':0}");

    stand_in_put(game, ann);
    stand_in_put(game, (struct actor){2, "§6[VIP] §rBob", .dimension = "minecraft:the_nether"});
    await_players(daemon->admin,
                  "{'id':'" UUID "2','name':'[VIP] Bob','map':'nether','heading':180},"
                  "{'id':'" UUID "1','name':'Ann','map':'main','x':784.63,'y':450.8,'height':12,"
                  "'heading':278.5}");
    stand_in_put(game, (struct actor){1, "Ann", .dimension = "minecraft:the_end"});
    stand_in_put(game, (struct actor){2, "Bob", .x = 7});
    await_players(daemon->admin,
                  "{'name':'Ann','online':true,'map':null},{'name':'Bob','map':'main','x':7}");
    expect_json(get(daemon->admin, "/maps/nether/markers"), "{'markers':[]}");
    expect_contains(daemon_log(daemon), "no map shows minecraft:the_end");
}

TEST(a_config_names_any_other_dimension)
{
    struct stand_in *game = stand_in_rcon();
    stand_in_put(game, (struct actor){1, "Ann", .dimension = "mod:moon"});
    stand_in_put(game, (struct actor){2, "Bob", .dimension = "mod:mars"});
    WRITE_MCA("world/dimensions/mod/mars/region", {.blocks = stone});
    struct daemon *daemon = serve_config(
        text("{'maps':[{'id':'a','game':'%s'},{'id':'b','game_map':'a','dimension':'mod:moon'},"
             "{'id':'c','game_map':'a','sources':['world/dimensions/mod/mars']}]}",
             game->url));
    await_players(daemon->admin, "{'name':'Ann','map':'b'},{'name':'Bob','map':'c'}");
}

TEST(a_reply_that_is_not_understood_is_named)
{
    struct stand_in *game = stand_in_rcon();
    stand_in_put(game, (struct actor){1, "Ann", .dimension = "Not An Id"});
    struct daemon *daemon = serve("--game", game->url);
    await_link(daemon, "{'state':'waiting'}");
    expect_contains(get(daemon->admin, "/info").body.data, "@s Dimension` is not understood");
    expect_contains(post(daemon->guest, "/sign-in", bytes_of("")).body.data, "link_down");
}

TEST(folia_is_named_even_while_nobody_is_on)
{
    struct stand_in *game = stand_in_rcon();
    game->is_folia = true;
    struct daemon *daemon = serve("--game", game->url);
    await_link(daemon, "{'state':'waiting'}");
    expect_contains(get(daemon->admin, "/info").body.data, "Folia lacks the commands");
    expect_json(get(daemon->guest, "/info"), "{'sign_in':false}");
}

/* Ann is at x 800 in the overworld and at x 100 in the Nether, and keeps changing. */
static void pass_through_portal(struct stand_in *game, const char *command)
{
    struct actor *actor = game->actors.items;
    if (!text_has_ending(command, game->polls % 2 ? "Pos" : "UUID"))
        return;
    actor->dimension = actor->dimension ? NULL : "minecraft:the_nether";
    actor->x = actor->dimension ? 100 : 800;
}

TEST(a_portal_between_two_commands_uncovers_nothing_on_the_wrong_map)
{
    struct stand_in *game = stand_in_rcon();
    WRITE_MCA("world/region", {.x = 6, .blocks = stone});
    WRITE_MCA("world/DIM-1/region", {.x = 6, .blocks = stone});
    struct daemon *daemon = serve("world", "--game", game->url, "--explore-radius", "20");
    stand_in_put(game, (struct actor){1, "Ann", .x = 800});
    await_players(daemon->admin, "{'map':'main','x':800}");
    pthread_mutex_lock(&game->lock);
    game->after_command = pass_through_portal;
    pthread_mutex_unlock(&game->lock);
    stand_in_await_polls(game);
    stand_in_await_polls(game);
    pthread_mutex_lock(&game->lock);
    game->after_command = NULL;
    pthread_mutex_unlock(&game->lock);
    stand_in_put(game, (struct actor){1, "Ann", .x = 101, .dimension = "minecraft:the_nether"});
    await_players(daemon->admin, "{'map':'nether','x':101}");
    expect_status(get(daemon->admin, "/maps/nether/chunks/6/-1?layer=player." UUID "1"), 200);
    expect_status(get(daemon->admin, "/chunks/6/-1?layer=player." UUID "1"), 404);
}

TEST(another_tools_reply_drops_nobody)
{
    struct stand_in *game = stand_in_rcon();
    game->stray_reply = "Saved the game";
    stand_in_put(game, ann);
    await_players(serve("--game", game->url)->admin, "{'name':'Ann','online':true}");
}

TEST(a_player_is_serialised_less_than_twice_in_a_poll)
{
    struct stand_in *game = stand_in_rcon();
    for (int i = 0; i < 12; i++)
        stand_in_put(game, (struct actor){i, text("player %d", i), .has_hidden_tag = i % 4 == 1,
                                          .is_spectator = i % 4 == 2,
                                          .dimension = i % 3 ? NULL : "minecraft:the_end"});
    serve("--game", game->url);
    stand_in_await_polls(game);
    stand_in_await_polls(game);
    pthread_mutex_lock(&game->lock);
    int polls = game->polls, serialisations = game->serialisations;
    pthread_mutex_unlock(&game->lock);
    ck_assert_int_le(serialisations, 12 * (polls + polls / 2 + 1));
}

TEST(long_replies_are_read_to_their_end)
{
    struct stand_in *game = stand_in_rcon();
    for (int i = 0; i < 150; i++)
        stand_in_put(game, (struct actor){i, text("player %03d", i), .x = i});
    struct daemon *daemon = serve("--game", game->url, "--explore-radius", "0");
    await_link(daemon, "{'state':'connected','players':150}");
    json_t *players = json_object_get(json_of(get(daemon->admin, "/players")), "players");
    for (int i = 0; i < 150; i++)
        expect(
            json_matches(json_array_get(players, i), text("{'name':'player %03d','x':%d}", i, i)),
            "player %d is wrong", i);
    ck_assert_int_eq(game->connections, 1);
}

TEST(a_reply_of_exactly_one_piece_ends_too)
{
    struct stand_in *game = stand_in_rcon();
    size_t size = 4096 - strlen(HAS "[0.00d, 0.00d, 0.00d]");
    stand_in_put(game, (struct actor){1, .name = bytes_repeated('x', size).data});
    await_link(serve("--game", game->url), "{'state':'connected','players':1}");
    ck_assert_int_eq(game->connections, 1);
}

TEST_ROWS(a_trigger_signs_a_player_in_again_and_again, 2)
{
    struct stand_in *game = stand_in_rcon();
    game->objective_title = row ? "§6[Our] web map" : "map";
    stand_in_put(game, ann);
    stand_in_put(game, (struct actor){2, .name = "Bob"});
    struct daemon *daemon = serve("--game", game->url);
    for (int i = 0; i < 2; i++) {
        struct pending_sign_in sign_in = begin_sign_in(daemon);
        ck_assert_str_eq(sign_in.say, text("/trigger map set %s", sign_in.code));
        stand_in_trigger(game, 2, sign_in.code);
        await_signed_in(sign_in, UUID "2");
        pthread_mutex_lock(&game->lock);
        game->has_objective = false; /* An operator has removed it. */
        pthread_mutex_unlock(&game->lock);
    }
}

static const char *const names[] = {
    "Ann",
    "x has 0 [map]Ann",
    "x" HAS "[1d, 2d, 3d]Ann",
    "Ann" HAS "[I; -1, 1, -2147483648, 1]x",
    "y" HAS "[1d, 2d, 3d]y" HAS "[I; 0, 0, 0, 9]y" HAS "\"minecraft:overworld\"y" HAS "[1f, 2f]x",
    "x has the following entity data:",
};

TEST_ROWS(a_hostile_name_changes_only_its_own_text, COUNT(names))
{
    struct stand_in *game = stand_in_rcon();
    stand_in_put(game, (struct actor){2, .name = names[row]});
    stand_in_put(game, ann);
    struct daemon *daemon = serve("--game", game->url);
    await_link(daemon, "{'state':'connected','players':2}");
    expect_json(get(daemon->admin, "/markers/live?layer=shared." UUID "1"),
                "{'name':'Ann','x':784.63}");
    expect_json(get(daemon->admin, "/markers/live?layer=shared." UUID "2"), "{'x':0}");
    struct pending_sign_in own = begin_sign_in(daemon), anns = begin_sign_in(daemon);
    stand_in_trigger(game, 2, own.code);
    stand_in_trigger(game, 1, anns.code);
    await_signed_in(anns, UUID "1");
    if (strstr(names[row], "entity data"))
        expect_still_waiting(own); /* No reply can tell for sure who this is. */
    else
        await_signed_in(own, UUID "2");
}

TEST(a_name_that_imitates_a_score_signs_nobody_in)
{
    struct stand_in *game = stand_in_rcon();
    stand_in_put(game, ann);
    struct daemon *daemon = serve("--game", game->url);
    struct pending_sign_in sign_in = begin_sign_in(daemon);
    stand_in_put(game, (struct actor){2, .name = text("Ann has %s [map]x", sign_in.code)});
    stand_in_await_polls(game);
    expect_still_waiting(sign_in);
}
