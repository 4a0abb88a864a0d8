/* What a Minecraft world's files know besides the land. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/games.h"
#include "tests/support/games/nbt.h"

#define ANN "00000000-0000-4000-8000-00000000000a"
#define ANNS_LAYER "player." ANN
#define ANNS_FILE "server/world/playerdata/" ANN ".dat"
#define WORLD "server/world"
#define NAMES "server/usercache.json"

static void write_land(const char *dimension)
{
    WRITE_MCA(text("%s/region", dimension), {.blocks = stone_floor});
}

static void expect_markers(struct daemon *daemon, const char *map, const char *markers)
{
    expect_json(get(daemon->admin, text("/maps/%s/markers", map)),
                text("{'markers':[%s]}", markers));
}

static const struct {
    const char *folder, *nether, *file;
} player_formats[] = {
    {"playerdata", "DIM-1", "{'Dimension':-1,%s,'SpawnX':-3,'SpawnY':70,'SpawnZ':8}"},
    {"playerdata", "DIM-1",
     "{'Dimension':'minecraft:the_nether',%s,'SpawnX':-3,'SpawnY':70,'SpawnZ':8,"
     "'SpawnDimension':'minecraft:overworld'}"},
    {"playerdata", "../world_nether/DIM-1",
     "{'Dimension':'minecraft:the_nether',%s,'SpawnX':-3,'SpawnY':70,'SpawnZ':8}"},
    {"players/data", "dimensions/minecraft/the_nether",
     "{'Dimension':'minecraft:the_nether',%s,"
     "'respawn':{'pos:I':[-3,70,8],'dimension':'minecraft:overworld'}}"},
};

TEST_ROWS(a_player_and_their_bed_are_each_on_the_map_of_their_dimension, COUNT(player_formats))
{
    write_land(WORLD);
    write_land(text(WORLD "/%s", player_formats[row].nether));
    const char *file = text(WORLD "/%s/" ANN ".dat", player_formats[row].folder);
    write_dat(file, text(player_formats[row].file,
                         "'Pos':[10.254,64.0,-20.5],'Rotation:F':[-450.0,12.0]"));
    write_file(text("%s_old", file), bytes_of("the game's backup"));
    write_file(NAMES, json(BYTE_ORDER_MARK "[{'name':'Ann','uuid':'" ANN "'}]\r\n"));
    struct daemon *daemon = serve(WORLD);
    await_source(daemon, "current", NULL);
    expect_markers(daemon, "main",
                   "{'layer':'" ANNS_LAYER "','id':'bed','name':'Ann: bed','x':-2.5,'y':-8.5}");
    expect_markers(daemon, "nether",
                   "{'layer':'" ANNS_LAYER "','id':'position','name':'Ann','x':10.25,'y':20.5,"
                   "'height':64,'heading':90}");
    ck_assert(json_matches(layer_info(daemon->admin, ANNS_LAYER), "{'title':'Ann'}"));
    expect_json(get(daemon->admin, "/players"),
                "{'players':[{'id':'" ANN "','name':'Ann','online':false,'map':'nether'}]}");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[]}");
}

TEST(a_players_markers_follow_their_file_and_keep_a_name_that_the_server_forgets)
{
    write_land(WORLD);
    write_dat(ANNS_FILE, "{'Pos':[1.0,2.0,3.0]}");
    write_file(NAMES, json("[{'name':'Ann','uuid':'" ANN "'}]"));
    struct daemon *daemon = serve(WORLD);
    struct stream *stream = listen_to(daemon->admin, "");
    write_file(NAMES, json("[]"));
    write_dat(ANNS_FILE, "{'Dimension':'minecraft:the_end','Pos':[1.0,2.0,3.0],'LastDeathLocation':"
                         "{'pos:I':[5,-40,6],'dimension':'minecraft:overworld'}}");
    await_event(stream, "marker-removed", "{'id':'position'}");
    expect_markers(daemon, "main",
                   "{'id':'death','name':'Ann: last death','x':5.5,'y':-6.5,'height':-40}");

    write_file(ANNS_FILE, (struct bytes){read_file(ANNS_FILE).data, 20});
    await_source(daemon, "current", ".dat is cut short");
}

static const char *const spawn_formats[] = {
    "'SpawnX':-192,'SpawnY':63,'SpawnZ':173",
    "'spawn':{'pos:I':[-192,63,173],'dimension':'minecraft:overworld'}"};

TEST_ROWS(the_spawn_and_a_border_that_was_set_follow_level_dat, COUNT(spawn_formats))
{
    static const char level[] =
        "{'Data':{%s,'BorderCenterX':80.0,'BorderCenterZ':160.0,'BorderSize':%s}}";
    write_land(WORLD);
    write_land(WORLD "/DIM-1");
    write_dat(WORLD "/level.dat", text(level, spawn_formats[row], "59999968.0"));
    struct daemon *daemon = serve(WORLD);
    expect_markers(daemon, "main", "{'id':'spawn','layer':'world','x':-191.5,'y':-173.5}");
    expect_markers(daemon, "nether", "");

    struct stream *main = listen_to(daemon->guest, ""),
                  *nether = stream_open(daemon->guest, "/maps/nether/events", NULL);
    write_dat(WORLD "/level.dat", text(level, spawn_formats[row], "100.0"));
    await_event(main, "marker",
                "{'id':'border','shape':{'line':[[30,-210],[130,-210],[130,-110],[30,-110],"
                "[30,-210]]}}");
    await_event(nether, "marker", "{'id':'border','x':10,'y':29.5}");
}

TEST_ROWS(a_dimensions_own_border_goes_before_the_worlds, 2)
{
    const char *folder = row ? WORLD "/dimensions/minecraft/overworld" : WORLD;
    write_land(folder);
    write_dat(WORLD "/level.dat",
              "{'Data':{'BorderCenterX':7.0,'BorderCenterZ':7.0,'BorderSize':9.0}}");
    write_dat(text("%s/data%s/world_border.dat", folder, row ? "/minecraft" : ""),
              "{'data':{'center_x':0.0,'center_z':0.0,'size':2000.0}}");
    expect_markers(serve(WORLD), "main", "{'id':'border','x':0,'y':999.5}");
}

#define AT "'x':3,'y':4,'z':5"
#define QUOTED(words) "'\\'" words "\\''"
#define COMPONENT(words) "'{\\'text\\':\\'" words "\\'}'"

static const struct {
    int version;
    const char *sign;
} sign_formats[] = {
    {V1_13, "'id':'Sign','Text1':'[map]','Text2':'Zoë','Text3':'','Text4':'12'"},
    {V1_13,
     "'id':'Sign','Text1':" QUOTED("[map]") ",'Text2':" QUOTED("§4Zoë") ",'Text3':'null',"
                                                                        "'Text4':" QUOTED("12")},
    {V1_16, "'id':'minecraft:sign','Text1':" COMPONENT(
                " [MAP] ") ",'Text2':'{\\'text\\':\\'Z\\',"
                           "\\'extra\\':[\\'o\\',{\\'text\\':\\'ë\\'}]}','Text3':" COMPONENT("12")},
    {V1_18, "'id':'minecraft:hanging_sign','front_text':{'messages':[" QUOTED(
                "Keep out") "]},"
                            "'back_text':{'messages':[" QUOTED("[map]") "," COMPONENT(
                                "Zoë") "," QUOTED("12") "]}"},
    {V1_18, "'id':'minecraft:sign','front_text':{'messages':['[map]','','Zoë','12']}"},
    {V1_18, "'id':'minecraft:sign','front_text':{'messages':[{'':'[map]'},"
            "{'text':'Z','color':'red','extra':['oë']},{'':'12'},{'':''}]}"},
};

static struct mc_chunk chunk_with(int x, int version, const char *entities)
{
    return with_fields(
        (struct mc_chunk){x, .blocks = stone_floor, .version = version},
        text("{'%s':[%s]}", version < V1_18 ? "TileEntities" : "block_entities", entities));
}

TEST_ROWS(a_sign_that_opts_in_is_a_marker, COUNT(sign_formats))
{
    WRITE_MCA(WORLD "/region",
              chunk_with(0, sign_formats[row].version,
                         text("{%s," AT "},{'id':'minecraft:sign','Text1':'Our base',"
                              "'Text2':'[map]','x':9,'y':4,'z':9}",
                              sign_formats[row].sign)));
    expect_markers(serve(WORLD), "main",
                   "{'id':'sign_3_4_5','group':'signs','name':'Zoë 12','x':3.5,'y':-5.5}");
}

#define SIGN(name) "{'id':'minecraft:sign','front_text':{'messages':['[map]','" name "']}," AT "}"

TEST(an_emoji_survives_the_way_that_java_writes_it)
{
    struct mc_chunk chunk = chunk_with(0, V1_18, SIGN("......"));
    memcpy(memmem(chunk.nbt.data, chunk.nbt.size, "......", 6), "\xed\xa0\xbc\xed\xbf\xa0", 6);
    WRITE_MCA(WORLD "/region", chunk);
    expect_markers(serve(WORLD), "main", "{'name':'\xf0\x9f\x8f\xa0'}");
}

TEST(a_sign_stays_while_other_chunks_change_and_goes_with_its_block)
{
    struct mc_chunk signed_chunk = chunk_with(0, V1_18, SIGN("Shop"));
    WRITE_MCA(WORLD "/region", signed_chunk);
    struct daemon *daemon = serve(WORLD);
    struct stream *stream = listen_to(daemon->guest, "");
    WRITE_MCA(WORLD "/region", signed_chunk, {9, .blocks = stone_floor});
    await_tiles(stream, "world", area_of_cell(9, -1, CHUNK_SHIFT));
    expect_markers(daemon, "main", "{'name':'Shop'}");
    WRITE_MCA(WORLD "/region", chunk_with(0, V1_18, ""), {9, .blocks = stone_floor});
    await_event(stream, "marker-removed", "{'id':'sign_3_4_5'}");
}

TEST(the_options_choose_the_markers_of_a_world_that_was_read_before)
{
    WRITE_MCA(WORLD "/region",
              chunk_with(0, V1_18,
                         SIGN("Shop") ",{'id':'minecraft:banner','CustomName':'Fort',"
                                      "'x':1,'y':90,'z':1},{'id':'minecraft:banner'," AT
                                      ",'CustomName':{'translate':'ominous_banner'}}"));
    static const struct {
        const char *flag, *other_flag, *markers;
    } runs[] = {{NULL, NULL, "{'name':'Shop'}"},
                {"--banners", NULL, "{'name':'Fort','group':'banners'},{'name':'Shop'}"},
                {"--banners", "--heights=0,50", "{'name':'Shop'}"},
                {"--no-markers", NULL, ""}};
    for (size_t i = 0; i < COUNT(runs); i++) {
        struct daemon *daemon = serve(WORLD, runs[i].flag, runs[i].other_flag);
        expect_markers(daemon, "main", runs[i].markers);
        stop(daemon);
    }
}

static struct mc_chunk visited_for(int x, int version, const char *ticks)
{
    return with_fields((struct mc_chunk){x, .blocks = stone_floor, .version = version},
                       text("{'InhabitedTime:L':%s}", ticks));
}

TEST(land_where_no_player_has_been_can_be_hidden_until_one_comes)
{
    struct mc_chunk chunks[] = {visited_for(0, V1_18, "4294967296"), visited_for(1, V1_18, "0"),
                                visited_for(2, V1_16, "0"), visited_for(3, V1_13, "0")};
    write_mca(WORLD "/region", chunks, COUNT(chunks));
    run_chunkmap(0, "import", WORLD, "--db", STORE);
    struct daemon *daemon = serve(WORLD, "--only-visited");
    await_source(daemon, "current", NULL);
    expect_layer(daemon->guest, "world", 1, (struct area){0, -16, 16, 0});
    struct stream *stream = listen_to(daemon->guest, "");
    chunks[2] = visited_for(2, V1_16, "20");
    write_mca(WORLD "/region", chunks, COUNT(chunks));
    await_tiles(stream, "world", area_of_cell(2, -1, CHUNK_SHIFT));
    expect_layer(daemon->guest, "world", 2, (struct area){0, -16, 48, 0});
}

TEST(the_dimensions_of_datapacks_and_mods_become_maps)
{
    write_land(WORLD);
    write_land(WORLD "/DIM7");
    write_land(WORLD "/dimensions/pack/sky_islands");
    write_land(WORLD "/dimensions/pack/space/moon");
    write_file(WORLD "/dimensions/pack/unvisited/region/readme", NO_BYTES);
    write_dat(ANNS_FILE, "{'Dimension':'pack:space/moon','Pos':[1.0,2.0,3.0]}");
    struct daemon *daemon = serve(WORLD);
    expect_json(get(daemon->guest, "/maps"),
                "{'maps':[{'id':'main'},{'id':'DIM7'},"
                "{'id':'pack.sky_islands','name':'world: Sky Islands'},{'id':'pack.space.moon'}]}");
    expect_markers(daemon, "pack.space.moon", "{'id':'position','name':'" ANN "'}");
    expect_markers(daemon, "pack.sky_islands", "");
}

TEST(a_real_world_shows_only_its_visited_chunks)
{
    struct daemon *daemon = serve(real_data("minecraft/1.17.1-coast"), "--only-visited");
    ck_assert(json_matches(layer_info(daemon->guest, "world"), "{'chunks':201}"));
}

TEST(a_real_bukkit_server_names_its_player_without_a_cache)
{
    struct daemon *daemon = serve(real_data("minecraft/1.17.1-paper/world"));
    expect_markers(daemon, "main",
                   "{'name':'player_1: bed','x':-267.5,'y':-125.5},"
                   "{'name':'player_1','x':-170.9,'y':-195.69,'heading':108},"
                   "{'id':'spawn','x':-191.5}");
    expect_markers(daemon, "nether", "");
}
