/* A game server's folder as the SOURCE. Every link here goes to a stand-in. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/games/game_worlds.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/png_files.h"
#include "tests/support/games/saves.h"
#include "tests/support/games/stand_in.h"

#include <unistd.h>

#define PROPERTIES "srv/server.properties"
#define SETTINGS "srv/serverconfig.xml"

static void write_level(const char *world, const char *regions)
{
    write_file(text("%s/level.dat", world), bytes_of(""));
    WRITE_MCA(text("%s/%s", world, regions), {.blocks = stone_floor});
}

/* `properties` are pairs of a name and a value. */
static void write_settings(const char *const *properties)
{
    const char *body = "<!-- <property name='UserDataFolder' value='absolute path'/> -->";
    for (; *properties; properties += 2)
        body = text("%s\r\n<property name='%s' value='%s'/>", body, properties[0], properties[1]);
    write_file(SETTINGS, bytes_of(text("<ServerSettings>%s</ServerSettings>", body)));
}

static const char *port_of(const struct stand_in *game)
{
    return strrchr(game->url, ':') + 1;
}

static void await_json(struct client *client, const char *path, const char *pattern)
{
    while (!json_matches(json_of(get(client, path)), pattern))
        usleep(10 * POLL_MICROSECONDS);
}

static void expect_no_password(struct daemon *daemon)
{
    const char *told = text("%s%s%s", daemon_log(daemon), get(daemon->admin, "/info").body.data,
                            get(daemon->admin, "/settings").body.data);
    expect(!strstr(told, "of the game"), "the password shows in: %s", told);
}

TEST(a_paper_server_gives_its_worlds_name_and_link)
{
    struct stand_in *game = stand_in_rcon();
    unsetenv("CHUNKMAP_GAME_PASSWORD");
    write_level("srv/Our world", "region");
    write_level("srv/Our world_nether", "DIM-1/region");
    write_level("srv/Creative", "region");
    write_level("srv/Creative_nether", "DIM-1/region");
    write_level("srv/backup", "region");
    write_file("srv/Our world/uid.dat", bytes_of("0123456789abcdef"));
    write_file("srv/backup/uid.dat", bytes_of("0123456789abcdef"));
    write_file(PROPERTIES,
               bytes_of(text(BYTE_ORDER_MARK
                             "level-name=Our world\r\n#motd=old\r\n"
                             "motd=\\u00A76Zo\\u00eb\\: §lland \\uD83D\\uDE00\\nsecond line\r\n"
                             "enable-rcon = TRUE\r\nrcon.port=%s\r\nserver-ip=\r\n"
                             "rcon.password=s\\u00e9same of \\\r\n   the game\r\n",
                             port_of(game))));
    const char *listing = "find srv -printf '%p %T@\\n' | sort";
    const char *before = run_shell(listing).output;
    struct daemon *daemon = serve_as_given("srv");
    expect_json(get(daemon->guest, "/maps"),
                "{'default':'main','maps':[{'id':'main','name':'Zoë: land 😀'},"
                "{'id':'nether','name':'Zoë: land 😀: the Nether'},"
                "{'id':'Creative','dimension':'minecraft:creative'},"
                "{'id':'Creative-nether','dimension':'minecraft:creative_nether'}]}");
    expect_status(get(daemon->guest, "/maps/Creative/tiles/0/0/0"), 401);
    stand_in_put(game, (struct actor){1, "Ann", .dimension = "minecraft:creative"});
    await_players(daemon->admin, "{'name':'Ann','map':'Creative'}");
    expect_contains(daemon_log(daemon), "backup gets no map");
    expect_contains(get(daemon->admin, "/settings").body.data, game->url);
    expect_no_password(daemon);
    stop(daemon);

    int connections = game->connections;
    daemon = serve(PROPERTIES, "--no-game", "--name", "Renamed");
    expect_json(get(daemon->guest, "/info"), "{'name':'Renamed','sign_in':false}");
    expect_json(get(daemon->guest, "/maps/nether/info"), "{'name':'Renamed: the Nether'}");
    stop(daemon);
    ck_assert_int_eq(game->connections, connections);
    ck_assert_str_eq(run_shell(listing).output, before);
}

TEST(the_line_to_change_is_named_and_its_change_is_followed)
{
    struct stand_in *game = stand_in_rcon();
    unsetenv("CHUNKMAP_GAME_PASSWORD");
    write_level("srv/world", "region");
    const char *rest = text("rcon.port=%s\nrcon.password=" GAME_PASSWORD "\n", port_of(game));
    write_file(PROPERTIES, bytes_of(text("motd=A Minecraft Server\nenable-rcon=false\n%s", rest)));
    struct daemon *daemon = serve("srv");
    expect_json(get(daemon->guest, "/info"), "{'name':'srv','sign_in':false}");
    expect_contains(daemon_log(daemon), "set enable-rcon=true in ");
    ck_assert_int_eq(game->connections, 0);

    write_file(PROPERTIES, bytes_of(text("enable-rcon=true\n%s", rest)));
    await_link(daemon, "{'state':'connected'}");
    write_level("srv/event", "region");
    await_json(daemon->guest, "/maps", "{'maps':[{'id':'main'},{'id':'event'}]}");
    expect_no_password(daemon);
}

TEST(a_copy_of_a_rented_server_links_only_where_a_flag_says)
{
    struct stand_in *named = stand_in_rcon(), *flagged = stand_in_rcon();
    unsetenv("CHUNKMAP_GAME_PASSWORD");
    write_level("srv/world", "region");
    write_file("srv/.chunkmap-pull", bytes_of(""));
    write_file(PROPERTIES, bytes_of(text("enable-rcon=true\nrcon.port=%s\nrcon.password=%s\n",
                                         port_of(named), GAME_PASSWORD)));
    struct daemon *daemon = serve("srv");
    expect_contains(daemon_log(daemon), "a server that runs elsewhere");
    stop(daemon);
    await_link(serve("srv", "--game", flagged->url), "{'state':'connected'}");
    ck_assert_int_eq(named->connections, 0);
}

TEST(a_dimension_gets_its_map_when_it_is_first_visited_and_keeps_it)
{
    write_level("world", "region");
    struct daemon *daemon = serve_as_given("world");
    struct request rename = {"PATCH", "/settings", .body = json("{'name':'Ours'}")};
    expect_status(ask(daemon->admin, rename), 200);
    WRITE_MCA("world/DIM1/region", {.blocks = stone_floor});
    await_json(daemon->admin, "/maps/end/info",
               "{'name':'Ours: the End','dimension':'minecraft:the_end','layers':[{'chunks':1}]}");
    expect_status(get(daemon->guest, "/maps/end/tiles/0/0/0"), 401);
    stop(daemon);
    remove_tree("world/DIM1");
    expect_json(get(serve("world")->guest, "/maps/end/info"), "{'name':'Ours: the End'}");
}

TEST(a_config_asks_for_dimensions_and_is_not_read_again_for_a_new_one)
{
    write_level("world", "region");
    WRITE_MCA("world/DIM1/region", {.blocks = stone_floor});
    struct daemon *daemon = serve_as_given(
        "--config", (write_config("{'maps':[{'id':'main','name':'Ours','dimensions':true,"
                                  "'public_layers':['world'],'sources':['world']}]}"),
                     CONFIG));
    write_config("{'half':");
    WRITE_MCA("world/DIM-1/region", {.blocks = stone_floor});
    await_json(daemon->guest, "/maps/nether/info", "{'layers':[{'chunks':1}]}");
    expect_json(get(daemon->guest, "/maps/end/info"), "{'name':'Ours: the End'}");
}

TEST(a_7_days_server_gives_its_save_world_claim_size_and_link)
{
    struct stand_in *game = stand_in_telnet();
    unsetenv("CHUNKMAP_GAME_PASSWORD");
    write_regions("data/Saves/Old County/Ours/Player/1", CHUNKS(plain(0, 0, BLUE)));
    write_regions("data/Saves/New County/Ours/Player/1", CHUNKS(plain(0, 0, RED)));
    write_file("data/Saves/Old County/Ours/main.ttw", bytes_of(""));
    set_file_time("data/Saves/Old County/Ours/main.ttw", SAVED_AT);
    write_file("data/Saves/New County/Ours/players.xml",
               json("<persistentplayerdata><player id='1'><lpblock pos='0,60,0'/></player>"
                    "</persistentplayerdata>"));
    write_picture("data/GeneratedWorlds/New County/splat3.png", (struct area){0, 0, 16, 16}, 1);
    write_picture("data/GeneratedWorlds/New County/biomes.png", (struct area){0, 0, 16, 16}, 1);
    write_settings(ARGUMENTS("ServerName", " Tom &amp; Co ", "UserDataFolder", "../data/",
                             "GameWorld", "RWG", "GameName", "Ours", "LandClaimSize", "7",
                             "TelnetEnabled", "True", "TelnetPort", port_of(game), "TelnetPassword",
                             GAME_PASSWORD));
    struct daemon *daemon = serve("srv");
    expect_json(get(daemon->guest, "/info"), "{'name':'Tom & Co'}");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, RED)));
    ck_assert(layer_info(daemon->admin, "preview") && !layer_info(daemon->guest, "preview"));
    expect_contains(get(daemon->admin, "/markers").body.data, "[[-3,-3],[4,-3],");
    await_link(daemon, "{'state':'connected'}");
    expect_contains(daemon_log(daemon), "the newest is taken");
    expect_no_password(daemon);
    stop(daemon);
    daemon = serve(SETTINGS, "--claim-size", "3", "--no-game");
    expect_contains(get(daemon->admin, "/markers").body.data, "[[-1,-1],[2,-1],");
}

TEST(a_servers_folder_and_file_have_one_store)
{
    write_regions(".local/share/7DaysToDie/Saves/Navezgane/Ours/Player/1",
                  CHUNKS(plain(0, 0, RED)));
    write_settings(ARGUMENTS("GameWorld", "Navezgane", "GameName", "Ours"));
    expect_contains(run_chunkmap(0, "import", "srv").log, "name=\"TelnetEnabled\" value=\"true\"");
    run_chunkmap(0, "import", SETTINGS);
    expect_contains(run_shell("ls .local/state/chunkmap/srv-*.db | wc -l").output, "1");
}

TEST(what_is_not_found_is_named)
{
    write_settings(ARGUMENTS("GameWorld", "Navezgane", "GameName", "Ours", "UserDataFolder",
                             "D:\\\\7d\\\\user", "TelnetPassword", GAME_PASSWORD));
    const char *log = run_chunkmap(1, "check", "srv").log;
    expect_contains(log, "no save Navezgane/Ours");
    expect_contains(log, "srv/user/Saves");
    write_file(SETTINGS, bytes_of("<ServerSettings><property name='a' value='a&b'/>"));
    expect_contains(run_chunkmap(1, "check", "srv").log, "serverconfig.xml, line 1");
    write_file(PROPERTIES, bytes_of("level-name=lost\n"));
    expect_contains(run_chunkmap(1, "check", PROPERTIES).log, "set level-name in ");
    log = run_chunkmap(1, "check", "SFTP://me:hunter2@127.0.0.1:1/world").log;
    expect_contains(log, "rclone");
    expect(!strstr(log, "hunter2"), "the log is: %s", log);
}

static void write_seeded_world(const char *folder, int seed)
{
    struct game_world world = old_world(MINECRAFT);
    world.seed = seed;
    write_game_world(&world);
    run_shell(text("mkdir -p srv; rm -rf '%s'; mv world '%s'", folder, folder));
}

TEST(another_level_name_is_a_new_season_and_a_plugins_reset_is_its_own)
{
    write_seeded_world("srv/spring", 1);
    write_seeded_world("srv/mines", 2);
    write_file(PROPERTIES, bytes_of("level-name=spring\n"));
    struct daemon *daemon = serve("srv");
    write_seeded_world("srv/mines", 3);
    await_json(daemon->admin, "/maps/mines/content-keys", "{'content_keys':[{},{}]}");
    expect_json(get(daemon->admin, "/maps/main/content-keys"), "{'content_keys':[{}]}");

    write_file(PROPERTIES, bytes_of("level-name=summer\n"));
    write_seeded_world("srv/summer", 4);
    await_json(daemon->admin, "/maps/main/content-keys", "{'content_keys':[{},{}]}");
    expect_json(get(daemon->admin, "/maps/mines/content-keys"), "{'content_keys':[{},{}]}");
}
