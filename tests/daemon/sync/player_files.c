/* The files in which games keep their players: odd ones, huge ones, and what a change costs. */
#include "tests/support/api.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/nbt.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/stores.h"

#include <unistd.h>

static void write_players(const char *players)
{
    write_regions("save/Player/7", CHUNKS(plain(0, 0, RED)));
    write_file("save/players.xml",
               json(text("<persistentplayerdata>%s</persistentplayerdata>", players)));
}

static const char *claims(int count)
{
    struct buffer xml = {0};
    for (int i = 0; i < count; i++)
        buffer_printf(&xml, "<lpblock pos='%d,60,0'/>", i);
    return text("<player id='7'>%s</player>", bytes_from(&xml).data);
}

TEST(a_vending_machine_is_no_quest)
{
    write_players("<player id='7'><questpositions><position id='1' positiondatatype='2' "
                  "pos='1,60,1'/></questpositions><vendingmachinepositions><position "
                  "pos='2,60,2'/></vendingmachinepositions></player>");
    json_t *markers =
        json_object_get(json_of(get(serve("save")->admin, "/markers?group=quests")), "markers");
    ck_assert_uint_eq(json_array_size(markers), 1);
    ck_assert(json_matches(markers, "[{'x':1}]"));
}

TEST_ROWS(a_flood_of_claims_is_cut_or_refused, 2)
{
    write_players(claims(row ? 300000 : 1001));
    struct daemon *daemon = serve("save");
    await_source(daemon, "current", row ? "past the limit of 100000" : "first 1000 places");
    expect_chunk(daemon->admin, "world", plain(0, 0, RED));
    expect_status(get(daemon->admin, "/markers/claim-999-60-0?layer=player.7"), row ? 404 : 200);
    expect_status(get(daemon->admin, "/markers/claim-1000-60-0?layer=player.7"), 404);
}

TEST(a_flood_of_names_is_refused)
{
    struct buffer names = {0};
    for (int i = 0; i < 400000; i++)
        buffer_append_text(&names, i ? ",{}" : "[{}");
    buffer_append_text(&names, "]");
    write_file("server/usercache.json", bytes_from(&names));
    write_dat("server/world/level.dat", "{'Data':{}}");
    write_dat("server/world/playerdata/00000000-0000-0000-0000-000000000001.dat", "{}");
    write_file("server/world/region/r.0.0.mca", NO_BYTES);
    await_source(serve("server/world"), "current", "usercache.json is passed over");
}

TEST(one_moved_player_rewrites_one_marker)
{
    write_players(text("%s<player id='8' position='1,60,1'/>", claims(20)));
    run_chunkmap(0, "import", "save", "--db", STORE);
    sqlite3 *store = sql_open(STORE);
    sql_run(store, "CREATE TRIGGER updated BEFORE UPDATE ON markers BEGIN SELECT raise(FAIL, "
                   "'updated'); END; CREATE TRIGGER added BEFORE INSERT ON markers WHEN new.layer "
                   "!= 'player.8' BEGIN SELECT raise(FAIL, 'added'); END");
    sqlite3_close(store);
    write_players(text("%s<player id='8' position='2,60,1'/>", claims(19)));
    run_chunkmap(0, "import", "save", "--db", STORE);
    struct daemon *daemon = serve("save");
    expect_json(get(daemon->admin, "/markers?layers=player.8"), "{'markers':[{'x':2}]}");
    expect_status(get(daemon->admin, "/markers/claim-18-60-0?layer=player.7"), 200);
    expect_status(get(daemon->admin, "/markers/claim-19-60-0?layer=player.7"), 404);
}

#define WITH_EIGHT "%s<player id='8' playername='%s' position='%d,60,1'/>"

TEST(among_many_markers_a_new_name_and_a_forgotten_players_return_are_noticed)
{
    write_players(text(WITH_EIGHT, claims(40), "Ann", 1));
    struct daemon *daemon = serve("save");
    write_players(text(WITH_EIGHT, claims(40), "Bea", 1));
    while (!strstr(get(daemon->admin, "/players").body.data, "Bea"))
        usleep(POLL_MICROSECONDS);
    expect_status(del(daemon->admin, "/players/8?forget=1"), 204);
    write_players(text(WITH_EIGHT, claims(39), "Bea", 1));
    while (get(daemon->admin, "/markers/claim-39-60-0?layer=player.7").status != 404)
        usleep(POLL_MICROSECONDS);
    ck_assert_ptr_null(strstr(get(daemon->admin, "/players").body.data, "Bea"));
    write_players(text(WITH_EIGHT, claims(39), "Bea", 2));
    while (!strstr(get(daemon->admin, "/players").body.data, "Bea"))
        usleep(POLL_MICROSECONDS);
    expect_json(get(daemon->admin, "/markers?layers=player.8"), "{'markers':[{'x':2}]}");
}
