/* Luanti worlds that the real game server has written, to SQLite and to a real PostgreSQL. */
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/games/postgres.h"
#include "tests/support/store/stores.h"

#include <netinet/in.h>
#include <unistd.h>

#define SERVER "/usr/games/minetestserver"
#define COLORS "a:grass 40 140 60\na:gold 250 200 9\na:rack 200 0 0\na:rock 9 9 9\n"
#define GOLD RGB(250, 200, 9)
#define ANN_AND_BO                                                                                 \
    "INSERT INTO player (name, pitch, yaw, posX, posY, posZ, hp, breath) VALUES"                   \
    " ('ann', 0, 90, 105, 35, -200, 20, 10), ('Bo', 0, 0, 0, -290000, 0, 20, 10)"

/* A story is the part of this mod that builds. */
static const char mod[] =
    "for _, name in ipairs{'grass', 'gold', 'rack', 'rock', 'sign', 'book'} do\n"
    "  minetest.register_node('a:' .. name, {})\n"
    "end\n"
    "function fill(name, x0, y0, z0, x1, y1, z1)\n"
    "  minetest.load_area(vector.new(x0, y0, z0), vector.new(x1, y1, z1))\n"
    "  for x = x0, x1 do for y = y0, y1 do for z = z0, z1 do\n"
    "    minetest.set_node(vector.new(x, y, z), {name = 'a:' .. name})\n"
    "  end end end\n"
    "end\n"
    "function write(name, x, y, z, key, text)\n"
    "  fill(name, x, y, z, x, y, z)\n"
    "  local meta = minetest.get_meta(vector.new(x, y, z))\n"
    "  meta:set_string(key, text)\n"
    "  meta:get_inventory():set_size('main', 2)\n"
    "end\n"
    "local heights, left = {0, -28976, -27008}, 3\n"
    "minetest.after(0, function() for _, y in ipairs(heights) do\n"
    "  minetest.emerge_area(vector.new(0, y, 0), vector.new(0, y, 0), function()\n"
    "    left = left - 1\n"
    "    if left == 0 then minetest.after(0, function() %s minetest.request_shutdown() end) end\n"
    "  end)\n"
    "end end)\n";

static const char first_story[] =
    "fill('grass', -32, 2, -32, 47, 2, 47) fill('gold', -3, 3, -3, 2, 9, 2)\n"
    "write('sign', 20, 3, -7, 'text', '[map] Old mill')\n"
    "write('sign', 21, 3, -7, 'text', 'My secret')\n"
    "write('book', 22, 3, -7, 'text', '[map]\\nMy diary')\n"
    "write('sign', -20, -5, 30, 'utext', minetest.serialize{91, 77, 97, 112, 93, 10, 214})\n"
    "fill('rock', 0, -28941, 0, 15, -28939, 15) fill('rack', 0, -28970, 0, 15, -28970, 15)\n"
    "fill('gold', 16, -27000, 0, 31, -27000, 15)\n";

static int free_udp_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ck_assert(bind(probe, (struct sockaddr *)&address, size) == 0 &&
              getsockname(probe, (struct sockaddr *)&address, &size) == 0);
    close(probe);
    return ntohs(address.sin_port);
}

static void play(const char *world, const char *story)
{
    write_file(text("%s/game/mods/a/init.lua", world), bytes_of(text(mod, story)));
    write_file(
        "minetest.conf",
        bytes_of(text(
            "bind_address = 127.0.0.1\nport = %d\nipv6_server = false\nserver_announce = "
            "false\nmg_name = singlenode\nfixed_map_seed = 1\nstatic_spawnpoint = (4, 3, -6)\n",
            free_udp_port())));
    run_shell(text("HOME=$PWD exec " SERVER " --world %s --config minetest.conf --logfile game.log",
                   world));
}

static void create_world(const char *world, const char *settings)
{
    if (access(SERVER, X_OK) != 0)
        test_skip(SERVER " is missing");
    write_file(text("%s/world.mt", world), bytes_of(text("gameid = mineclonia\n%s", settings)));
    write_file(text("%s/game/game.conf", world), bytes_of("name = Story\n"));
    write_file(text("%s/game/mods/a/mod.conf", world), bytes_of("name = a\n"));
    write_file(text("%s/colors.txt", world), bytes_of(COLORS));
    play(world, first_story);
}

static struct image look(struct daemon *daemon, const char *map)
{
    return overview_of(expect_status(get(daemon->admin, text("/maps/%s/overview", map)), 200));
}

static void expect_first_story(struct daemon *daemon)
{
    expect_json(get(daemon->admin, "/markers?layers=world"),
                "{'markers':[{'name':'Ö','x':-19.5,'y':30.5,'height':-5},{'name':'Old "
                "mill','x':20.5,'y':-6.5,'height':3},{'id':'spawn','x':4.5,'y':-5.5,'height':3}]}");
    expect_json(get(daemon->admin, "/markers?layers=player.ann"),
                "{'markers':[{'name':'ann','x':11,'y':-19.5,'height':3.5,'heading':270}]}");
    expect_json(get(daemon->admin, "/players"),
                "{'players':[{'id':'ann','map':'main'},{'id':'Bo','map':'nether'}]}");
    struct image nether = look(daemon, "nether"), end = look(daemon, "end");
    expect_color(nether, 8, 8, RGB(200, 0, 0));
    expect_color(end, 24, 8, GOLD);
    ck_assert_uint_eq(count_visible(nether) + count_visible(end), (size_t)2 * CHUNK_PIXELS);
}

TEST(mineclone_has_three_maps_with_their_players_signs_and_spawn)
{
    create_world("worlds/a", "backend = sqlite3\nplayer_backend = sqlite3\n");
    sql_run_on("worlds/a/players.sqlite", "CREATE TABLE IF NOT EXISTS player (name PRIMARY KEY, "
                                          "pitch, yaw, posX, posY, posZ, hp, breath);" ANN_AND_BO);
    struct daemon *daemon = serve_classic("worlds/a");
    expect_first_story(daemon);

    struct stream *stream = listen_to(daemon->admin, "");
    play("worlds/a", "fill('gold', 20, 3, -7, 20, 3, -7)");
    await_event(stream, "marker-removed", "{'id':'sign_20_3_6'}");
    expect_contains(get(daemon->admin, "/markers").body.data, "Ö");

    struct stream *below = stream_open(daemon->admin, "/maps/end/events", NULL);
    write_file("worlds/a/chunkmap/players.json",
               json("{'players':{'ann':{'x':20,'y':3,'height':-26999,'heading':0}}}"));
    await_event(below, "marker", "{'layer':'shared.ann','id':'live'}");

    write_file("worlds/a/areas.dat", json("[{'name':'Far','pos1':{'x':0,'y':-27000,'z':0},"
                                          "'pos2':{'x':9,'y':-26990,'z':9}}]"));
    await_event(below, "marker", "{'layer':'claims','name':'Far'}");
    expect_json(get(daemon->admin, "/markers?layers=claims"), "{'markers':[]}");
}

TEST(postgresql_is_followed_through_a_restart_and_its_password_never_shows)
{
    struct database *database = database_create();
    const char *settings = text("backend = postgresql\nplayer_backend = "
                                "postgresql\npgsql_connection = %s\npgsql_player_connection = %s\n",
                                database->connection, database->connection);
    create_world("worlds/a", settings);
    create_world("worlds/b", "backend = sqlite3\n");
    database_run(database, ANN_AND_BO);
    struct daemon *daemon = serve_classic("worlds/b");
    struct image from_sqlite = look(daemon, "main");
    stop(daemon);
    remove_store(STORE);
    const char *writes = database_run(database, "SELECT txid_current() + 1");
    daemon = serve_classic("worlds/a", "--log-level", "debug");
    expect_same_image(look(daemon, "main"), from_sqlite, "the map from PostgreSQL");
    expect_first_story(daemon);
    ck_assert_str_eq(database_run(database, "SELECT txid_current()"), writes);

    struct stream *stream = listen_to(daemon->admin, "");
    database_stop(database);
    while (!strstr(daemon_log(daemon), "cannot reach the database that pgsql_connection"))
        usleep(POLL_MICROSECONDS);
    expect_same_image(look(daemon, "main"), from_sqlite, "the map without its database");
    ck_assert(!strstr(get(daemon->admin, "/info").body.data, POSTGRES_PASSWORD));
    database_start(database);
    play("worlds/a", "fill('gold', 32, 2, 32, 47, 2, 47)");
    await_tiles(stream, "world", area_of_cell(2, 2, CHUNK_SHIFT));
    expect_color(look(daemon, "main"), 40, 40, GOLD);
    database_run(database, "DELETE FROM blocks WHERE posx = -2 AND posz = -2");
    await_tiles(stream, "world", area_of_cell(-2, -2, CHUNK_SHIFT));
    expect_no_chunk(daemon->admin, "world", -2, -2);
    stop(daemon);
    ck_assert(!strstr(daemon_log(daemon), POSTGRES_PASSWORD));
    run_chunkmap(0, "import", "worlds/a", "--db", STORE);
    expect_contains(run_chunkmap(0, "import", "worlds/a", "--db", STORE).log,
                    "a, a Luanti world: 0 parts read");

    const char *const mistakes[][2] = {{"password=wrong-secret", "password authentication failed"},
                                       {"password=my secret", "is not a connection string"}};
    for (size_t i = 0; i < COUNT(mistakes); i++) {
        write_file("worlds/a/world.mt",
                   bytes_of(text("backend = postgresql\npgsql_connection = %s %s\n",
                                 database->connection, mistakes[i][0])));
        const char *log = run_chunkmap(1, "import", "worlds/a", "--db", STORE).log;
        expect_contains(log, mistakes[i][1]);
        ck_assert(!strstr(log, "secret"));
    }
}

TEST(the_reported_case_has_its_nether_and_end_apart)
{
    struct daemon *daemon = serve(real_data("cases/luanti-dimensions"));
    ck_assert(json_matches(layer_info(daemon->admin, "world"), "{'chunks':1}"));
    ck_assert(color_at(look(daemon, "nether"), 56, 8) && color_at(look(daemon, "end"), 100, 8));
}
