/* Claims, towns and places from the files of a server's plugins. */
#include "tests/support/events.h"
#include "tests/support/games/games.h"
#include "tests/support/games/minecraft.h"
#include "tests/support/games/plugins.h"
#include "tests/support/players.h"
#include "tests/support/store/stores.h"

#include <unistd.h>

#define CLAIMS "/maps/main/markers?layers=claims,places"

static void write_plugin_file(const char *path, struct bytes content)
{
    write_file(text("server/%s", path), content);
}

static void write_server(void)
{
    WRITE_MCA("server/world/region", {.blocks = stone_floor});
    for (const struct plugin_file *files = plugin_files(), *it = files; it < files + PLUGIN_FILES;
         it++)
        write_plugin_file(it->path, it->content);
}

static struct daemon *serve_server(void)
{
    write_server();
    return serve("server/world");
}

static void expect_claim(struct client *client, const char *id, const char *fields)
{
    const char *layer = strstr(id, "dynmap") || strstr(id, "essentials") ? "places" : "claims";
    expect_json(get(client, text("/markers/%s?layer=%s", id, layer)), text("{%s}", fields));
}

static void await_told(struct daemon *daemon, const char *words)
{
    while (!strstr(get(daemon->admin, "/info").body.data, words))
        usleep(POLL_MICROSECONDS);
}

TEST(every_format_lands_exact_to_the_block)
{
    struct daemon *daemon = serve_server();
    struct client *admin = daemon->admin;
    expect_claim(admin, "worldguard-market",
                 "'name':'market','group':'regions','icon':'claim','x':1,'y':0.5,"
                 "'shape':{'polygon':[[-4,3],[6,3],[6,-2],[-4,-2]]},'data':{'owners':['Ann'],"
                 "'members':['Cy','group builders'],'area':50,'heights':[0,90]}");
    expect_claim(
        admin, "worldguard-port",
        "'shape':{'polygon':[[0.5,-0.5],[8.5,-0.5],[0.5,-8.5]]},'data':{'owners':['Ann']}");
    expect_claim(admin, "griefprevention-1",
                 "'shape':{'polygon':[[100,0],[110,0],[110,-10],[100,-10]]},"
                 "'data':{'owners':['Bob'],'owner_ids':['" BOB_ID "']}");
    expect_claim(admin, "griefprevention-2", "'data':{'owners':['Bob'],'area':4}");
    expect_claim(
        admin, "towny-Oldtown",
        "'color':'#ff6600','description':'Nation: North','data':{'owner_ids':['" ANN_ID
        "'],'members':['Dee']},'shape':{'polygons':[[[[32,-16],[32,0],[0,0],[0,-16],[32,-16]]]]}");
    expect_claim(admin, "ftbchunks-" TEAM_ID, "'x':56,'y':8,'data':{'members':['Bob']}");
    expect_claim(admin, "opac-" BOB_ID,
                 "'name':'Riverside (Bob)','color':'#0000ff','x':-8,'y':-72");
    expect_claim(admin, "essentials-mine", "'name':'Mine','x':1.5,'y':-2.5,'height':12");
    expect_claim(admin, "dynmap-rail-markers-a",
                 "'name':'Salt é','description':'One\\ntwo','group':'Trains & boats','icon':'home',"
                 "'data':{'off_at_first':true}");
    expect_claim(admin, "dynmap-rail-circles-b", "'shape':{'circle':3}");

    const char *all = get(admin, CLAIMS).body.data;
    expect_contains(all, "\"Zoë's\"");
    expect_contains(all, "\"Bob's subdivision\"");
    expect(!strstr(all, "secret") && !strstr(all, "192.0.2") && !strstr(all, "7777"), "%s", all);
    expect_json(get(admin, CLAIMS "&q=ANN&group=regions"), "{'markers':[{},{}]}");
}

static const char *const nethers[] = {"world_nether/DIM-1", "world/DIM-1",
                                      "world/dimensions/minecraft/the_nether"};

TEST_ROWS(a_claim_is_on_the_map_of_its_dimension, COUNT(nethers))
{
    WRITE_MCA("elsewhere/region", {.blocks = stone_floor});
    write_plugin_file(CLAIM_FILES "1.yml", grief_claim("world", 0, ANN_ID));
    write_plugin_file(CLAIM_FILES "2.yml", grief_claim("world_nether", 0, ANN_ID));
    write_plugin_file(CLAIM_FILES "3.yml", grief_claim("creative", 0, ANN_ID));
    ck_assert_int_eq(
        (row ? symlink("../elsewhere", "server/world") : rename("elsewhere", "server/world")), 0);
    WRITE_MCA(text("server/%s/region", nethers[row]), {.blocks = stone_floor});
    struct daemon *daemon = serve("server/world");
    expect_json(get(daemon->admin, CLAIMS), "{'markers':[{'id':'griefprevention-1'}]}");
    expect_json(get(daemon->admin, "/maps/nether/markers"),
                "{'markers':[{'id':'griefprevention-2'}]}");
}

TEST(worlds_that_have_claims_but_no_map_are_named)
{
    write_server();
    WRITE_MCA("server/world_nether/DIM-1/region", {.blocks = stone_floor});
    write_plugin_file(CLAIM_FILES "7.yml", grief_claim("world_nether", 0, ANN_ID));
    write_plugin_file(CLAIM_FILES "8.yml", grief_claim("creative", 0, ANN_ID));
    write_plugin_file("plugins/WorldGuard/worlds/arena/regions.yml",
                      read_file("server/" REGIONS_FILE));
    write_plugin_file("plugins/WorldGuard/worlds/bare/regions.yml", bytes_of("regions: {}\n"));
    write_plugin_file("plugins/Towny/data/townblocks/mines/0_0_16.data",
                      bytes_of("town=Oldtown\n"));
    await_told(serve("server/world"), "have no map: arena, creative, mines;");
}

TEST(a_change_sends_only_its_own_events_and_history_has_the_town_as_it_was)
{
    struct daemon *daemon = serve_server();
    json_t *moment = json_of(expect_status(post(daemon->admin, "/moments", json("{}")), 201));
    struct stream *stream = listen_to(daemon->admin, "layers=claims");
    write_plugin_file(CELL_FILES "2_0_16.data", bytes_of("town=Oldtown\n"));
    expect_event(stream, "marker", "{'id':'towny-Oldtown','data':{'area':768}}");
    write_plugin_file(CLAIM_FILES "3.yml", grief_claim("world", 200, ANN_ID));
    expect_event(stream, "marker", "{'id':'griefprevention-3'}");
    unlink("server/" CLAIM_FILES "3.yml");
    expect_event(stream, "marker-removed", "{'id':'griefprevention-3'}");
    ck_assert_str_eq(events_so_far(stream, daemon, "claims"), "");
    expect_json(get(daemon->admin, text("/markers/towny-Oldtown?layer=claims&at=%lld",
                                        json_integer_value(json_object_get(moment, "id")))),
                "{'data':{'area':512}}");
}

/* Each cut is followed by a change elsewhere, which shows that it has been seen. */
TEST(a_file_that_is_missing_empty_or_half_written_keeps_its_claims)
{
    struct daemon *daemon = serve_server();
    struct stream *stream = listen_to(daemon->admin, "layers=claims,places");
    const struct plugin_file *files = plugin_files();
    for (int share = 0; share < 4; share++) {
        for (int i = 1; i < PLUGIN_FILES; i++)
            write_plugin_file(files[i].path, (struct bytes){files[i].content.data,
                                                            files[i].content.size * share / 4});
        write_plugin_file(CLAIM_FILES "9.yml", grief_claim("world", share, ANN_ID));
        expect_event(stream, "marker", "{'id':'griefprevention-9'}");
    }
    await_told(daemon, "stays as it was");
    unlink("server/" REGIONS_FILE);
    await_told(daemon, "regions.yml is missing");
    struct bytes before = get(daemon->admin, CLAIMS).body;

    stop(daemon);
    for (int i = 2; i < PLUGIN_FILES; i++)
        write_plugin_file(files[i].path, NO_BYTES);
    daemon = serve("server/world");
    ck_assert_str_eq(get(daemon->admin, CLAIMS).body.data, before.data);
}

TEST(a_new_season_does_not_inherit_what_was_only_kept)
{
    struct daemon *daemon = serve_server();
    write_plugin_file(REGIONS_FILE, NO_BYTES);
    remove_tree("server/" CLAIM_FILES);
    remove_tree("server/" CELL_FILES);
    expect_status(put(daemon->admin, "/content-key", json("{'key':'next'}")), 200);
    await_ready(daemon);
    expect_json(get(daemon->admin, "/markers?layers=claims"),
                "{'markers':[{'group':'teams'},{'name':'Riverside (Bob)'}]}");
}

TEST(removing_a_plugin_or_its_last_region_removes_its_claims)
{
    struct daemon *daemon = serve_server();
    struct stream *stream = listen_to(daemon->admin, "layers=claims");
    write_plugin_file(REGIONS_FILE, bytes_of("regions: {}\n"));
    await_event(stream, "marker-removed", "{'id':'worldguard-port'}");
    remove_tree("server/plugins/Towny");
    await_event(stream, "marker-removed", "{'id':'towny-Oldtown'}");
}

/* A region of size 0 is left out. */
static void write_regions(const int sizes[5])
{
    struct buffer file = {0};
    buffer_append_text(&file, "regions:\n");
    for (int i = 0; i < 5; i++)
        if (sizes[i])
            buffer_printf(
                &file,
                "  r%d:\n    type: cuboid\n    min: {x: 1, z: 1}\n    max: {x: %d,\n      z: 1}\n",
                i, sizes[i]);
    write_plugin_file(REGIONS_FILE, bytes_from(&file));
}

TEST(of_a_rewritten_file_only_the_changed_region_is_sent)
{
    write_server();
    write_regions((int[]){1, 2, 3, 4, 5});
    struct daemon *daemon = serve("server/world");
    struct stream *stream = listen_to(daemon->admin, "layers=claims");
    write_regions((int[]){1, 2, 9, 4, 5});
    expect_event(stream, "marker", "{'id':'worldguard-r2','data':{'area':9}}");
    write_regions((int[]){1, 0, 9, 4, 5});
    expect_event(stream, "marker-removed", "{'id':'worldguard-r1'}");
    expect_json(get(daemon->admin, CLAIMS "&group=regions"),
                "{'markers':[{'x':1.5},{'x':5.5},{'x':3},{'x':3.5}]}");
}

/* The change elsewhere shows that the cut has been seen. */
TEST_ROWS(a_file_that_is_cut_between_two_entries_keeps_its_claims, 2)
{
    write_server();
    write_regions((int[]){1, 2, 3, 4, 5});
    struct bytes whole = read_file("server/" REGIONS_FILE);
    int cut = (int)(strstr(whole.data, "  r3:") - whole.data);
    const char *padded = text("#%*s\n%s", row ? 4094 - cut : 0, "", whole.data);
    write_plugin_file(REGIONS_FILE, bytes_of(padded));
    struct daemon *daemon = serve("server/world");
    struct stream *stream = listen_to(daemon->admin, "layers=claims");
    ck_assert_int_eq(truncate("server/" REGIONS_FILE, strstr(padded, "  r3:") - padded), 0);
    write_plugin_file(CLAIM_FILES "9.yml", grief_claim("world", 0, ANN_ID));
    expect_event(stream, "marker", "{'id':'griefprevention-9'}");
    expect_json(get(daemon->admin, CLAIMS "&group=regions"), "{'markers':[{},{},{},{},{}]}");
    if (row)
        await_told(daemon, "as after a crash");
    else
        await_event(stream, "marker-removed", "{'id':'worldguard-r4'}");
}

static void expect_ids(struct client *client, const char *query, const char *ids)
{
    const char *listed = "";
    size_t index;
    json_t *marker, *page = json_of(expect_status(get(client, text("/markers?%s", query)), 200));
    json_array_foreach (json_object_get(page, "markers"), index, marker)
        listed = text("%s%.17s ", listed, json_string_value(json_object_get(marker, "id")));
    ck_assert_str_eq(listed, ids);
}

TEST(a_player_reads_their_own_claims_and_a_stranger_none_until_they_are_opened)
{
    static const char bobs[] = "griefprevention-1 griefprevention-2 opac-00000000-000 ";
    struct daemon *daemon = serve_server();
    struct client *bob = sign_in_as(daemon, BOB_ID), *ann = sign_in_as(daemon, ANN_ID);
    expect_ids(daemon->guest, "", "");
    expect_status(get(daemon->guest, "/markers?layers=claims"), 401);
    expect_ids(bob, "", bobs);
    expect_ids(bob, "layers=claims", bobs);
    expect_ids(bob, "area=-16,-80,0,-64", "opac-00000000-000 ");
    expect_status(get(bob, "/markers?layers=places"), 403);
    expect_claim(bob, "griefprevention-1", "'x':105");
    expect_status(get(ann, "/markers/griefprevention-1?layer=claims"), 403);
    expect_status(get(ann, "/markers/none?layer=claims"), 403);

    expect_status(post(daemon->admin, "/moments", json("{}")), 201);
    struct stream *streams[] = {listen_to(bob, ""), listen_to(ann, ""),
                                listen_to(daemon->guest, "")};
    write_plugin_file(CLAIM_FILES "1.yml", grief_claim("world", 500, ANN_ID));
    struct event lost = await_event(streams[0], "marker-removed", "{'id':'griefprevention-1'}");
    expect(!strstr(lost.text, "505"), "%s", lost.text);
    await_event(streams[1], "marker", "{'id':'griefprevention-2','layer':'claims'}");
    expect_ids(bob, "", "opac-00000000-000 ");
    expect_ids(bob, "at=1", bobs);
    expect_ids(ann, "at=1&group=claims", "");
    ck_assert_ptr_null(strstr(events_so_far(streams[2], daemon, "world"), "grief"));

    expect_status(
        ask(daemon->admin, (struct request){"PATCH", "/settings",
                                            .body = json("{'public_layers':['world','claims']}")}),
        200);
    expect_ids(daemon->guest, "group=towns", "towny-Oldtown ");
    expect_ids(ann, "group=towns", "towny-Oldtown ");
}

TEST(a_team_that_hides_its_claims_leaves_them_to_its_owner)
{
    struct daemon *daemon = serve_server();
    struct stream *stream = listen_to(daemon->admin, "layers=claims");
    expect_status(post(daemon->admin, "/moments", json("{}")), 201);
    struct bytes team = read_file("server/" TEAM_FILE);
    memcpy(strstr(team.data, "public"), "allies", strlen("allies"));
    write_plugin_file(TEAM_FILE, team);
    expect_event(stream, "marker-removed", "{'id':'ftbchunks-" TEAM_ID "'}");
    expect_ids(daemon->admin, "layers=claims&group=teams", "");
    expect_ids(sign_in_as(daemon, BOB_ID), "group=teams", "");
    expect_ids(sign_in_as(daemon, ANN_ID), "group=teams", "ftbchunks-0000000 ");
    expect_ids(daemon->admin, "layers=claims&group=teams&at=1", "");
    expect_json(get(sign_in_as(daemon, ANN_ID), "/markers?group=teams&at=1"),
                "{'markers':[{'layer':'player." ANN_ID "'}]}");
    expect_sound(STORE);
}

static void expect_no_bob(struct daemon *daemon, const char *query)
{
    const char *all = expect_status(get(daemon->admin, text(CLAIMS "&%s", query)), 200).body.data;
    expect(!strstr(all, "Bob") && !strstr(all, BOB_ID), "%s", all);
    expect_contains(all, "\"Someone's claim\"");
    expect_contains(all, "\"Riverside (Someone)\"");
    expect_contains(all, "\"Ann\"");
    expect_ids(daemon->admin, text("q=bob&%s", query), "");
}

TEST(a_forgotten_players_claims_stay_without_their_name_until_they_play_again)
{
    struct daemon *daemon = serve_server();
    expect_status(put(daemon->admin, "/content-key", json("{'key':'next'}")), 200);
    await_ready(daemon);
    json_t *moment = json_of(expect_status(post(daemon->admin, "/moments", json("{}")), 201));
    struct stream *stream = listen_to(daemon->admin, "layers=claims");
    write_plugin_file(CLAIM_FILES "1.yml", grief_claim("world", 300, BOB_ID));
    await_event(stream, "marker", "{'id':'griefprevention-1'}");
    expect_status(del(daemon->admin, "/players/" BOB_ID "?forget=1"), 204);
    expect_no_bob(daemon, "");
    expect_no_bob(daemon, "season=initial");
    expect_no_bob(daemon, text("at=%lld", json_integer_value(json_object_get(moment, "id"))));
    ck_assert(!memmem(read_file(STORE).data, read_file(STORE).size, "\"Bob\"", 5));
    expect_sound(STORE);

    expect_status(put(daemon->admin, "/content-key", json("{'key':'third'}")), 200);
    await_ready(daemon);
    expect_no_bob(daemon, "");
    stream = listen_to(daemon->admin, "layers=claims");
    push_player(daemon, BOB_ID, "'x':0,'y':0");
    write_plugin_file(CLAIM_FILES "9.yml", grief_claim("world", 0, ANN_ID));
    await_event(stream, "marker", "{'id':'opac-" BOB_ID "','name':'Riverside (Bob)'}");
}

TEST(a_name_outlasts_the_servers_memory_of_it)
{
    stop(serve_server());
    write_plugin_file("usercache.json", bytes_of("[]"));
    expect_claim(serve("server/world")->admin, "worldguard-market", "'data':{'owners':['Ann']}");
}

TEST(a_flood_of_names_is_not_parsed_for_the_claims_either)
{
    write_server();
    struct buffer names = {0};
    for (int i = 0; i < 400000; i++)
        buffer_append_text(&names, i ? ",{}" : "[{}");
    buffer_append_text(&names, "]");
    write_plugin_file("usercache.json", bytes_from(&names));
    struct daemon *daemon = serve("server/world");
    await_told(daemon, "far larger than the game makes it");
    expect_claim(daemon->admin, "worldguard-market", "'data':{'area':50}");
}

static const char *const databases[][3] = {
    {"WorldGuard/config.yml", "regions:\n  sql:\n    use: true\n    password: hush\n",
     "worldguard"},
    {"GriefPreventionData/database.properties", "jdbcUrl=jdbc\\:mysql\\://hush\n",
     "griefprevention"},
    {"Towny/settings/database.yml", "database:\n  database_load: MySQL\n  password: hush\n",
     "towny"}};

TEST_ROWS(a_plugin_that_is_set_to_mysql_gets_one_line_and_no_stale_claims, COUNT(databases))
{
    write_plugin_file(text("plugins/%s", databases[row][0]), bytes_of(databases[row][1]));
    struct daemon *daemon = serve_server();
    await_told(daemon, "is set to MySQL");
    expect_json(get(daemon->admin, text(CLAIMS "&q=%s", databases[row][2])), "{'markers':[]}");
    const char *log = daemon_log(daemon), *line = strstr(log, "is set to MySQL");
    expect(line && !strstr(line + 1, "is set to MySQL") && !strstr(log, "hush"), "%s", log);
}

TEST(a_folder_of_many_files_is_followed_by_notifications)
{
    write_server();
    for (int i = 0; i < 2100; i++)
        write_file(text("server/" CELL_FILES "%d_%d_16.data", i % 50, 5 + i / 50),
                   bytes_of("town=Oldtown\n"));
    struct daemon *daemon = serve("server/world");
    struct stream *stream = listen_to(daemon->admin, "layers=claims");
    write_file("server/" CELL_FILES "9_9_16.data", bytes_of("town=Another\n"));
    expect_event(stream, "marker", "{'data':{'area':537856}}");
    write_plugin_file(CELL_FILES "2_0_16.data", bytes_of("town=Oldtown\n"));
    expect_event(stream, "marker", "{'data':{'area':538112}}");
}

TEST_ROWS(luantis_areas_are_read_in_both_forms, 2)
{
    write_luanti_settings("world", "backend = sqlite3\n");
    sql_run_on("world/map.sqlite", text(BLOCKS_TABLE "%s", luanti_grass_sql(0)));
    write_file("world/areas.dat", areas_file(row));
    expect_json(get(serve("world")->admin, CLAIMS),
                "{'markers':[{'id':'areas-2','name':'<Shop>','data':{'owner_ids':['ann','bob'],"
                "'heights':[1,5]},'shape':{'polygon':[[-4,2],[0,2],[0,4],[-4,4]]}}]}");
}

static const char *const areas_settings[][2] = {
    {"kept/land.json", "luanti/kept/land.json"},
    {"/in/a/container/land.json", "luanti/worlds/world/land.json"}};

TEST_ROWS(the_servers_settings_may_name_another_file_of_areas, COUNT(areas_settings))
{
    write_luanti_settings("luanti/worlds/world", "backend = sqlite3\n");
    sql_run_on("luanti/worlds/world/map.sqlite", text(BLOCKS_TABLE "%s", luanti_grass_sql(0)));
    write_file("luanti/minetest.conf",
               bytes_of(text("areas.filename = %s\r\n", areas_settings[row][0])));
    struct daemon *daemon = serve("luanti/worlds/world");
    await_told(daemon, "land.json, which areas.filename in minetest.conf names, is missing");
    stop(daemon);
    write_file(areas_settings[row][1], areas_file(false));
    expect_json(get(serve("luanti/worlds/world")->admin, CLAIMS), "{'markers':[{'id':'areas-2'}]}");
}
