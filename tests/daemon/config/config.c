/* --config, and `chunkmap check`. */
#include "tests/support/config.h"
#include "core/base/file.h"
#include "tests/support/api.h"
#include "tests/support/games/png_files.h"
#include "tests/support/games/saves.h"

#define SQUARE ((struct area){0, 0, 32, 32})

static const char *mistakes_in(const char *config)
{
    write_config(config);
    return run_chunkmap(1, "check", "--config", CONFIG).log;
}

TEST(a_maps_definition_is_shown_in_info)
{
#define DEFINITION                                                                                 \
    "{'id':'cave','name':'Höhle','scale':0.5,'background':'#102030','minimap_span':40,"           \
    "'zoom':{'nearest':4,'farthest':900},'unit':'ft',"                                             \
    "'axes':{'x':{'name':'east','sign':1},'y':{'name':'z','sign':-1}}}"
    expect_json(get(serve_config("{'maps':[" DEFINITION "]}")->guest, "/info"), DEFINITION);
}

TEST(public_layers_are_patterns)
{
    struct client *guest = serve_config("{'maps':[{'id':'a','public_layers':['team.*']}]}")->guest;
    expect_status(get(guest, "/overview?layers=team.red"), 200);
    expect_status(get(guest, "/overview"), 401);
}

TEST(paths_are_relative_to_a_file_as_windows_saves_it)
{
    write_picture("mes cartes/été/Niveau 1.PNG", SQUARE, 1);
    write_file("mes cartes/Carte.JSON",
               json("\xef\xbb\xbf{\r\n\t'db': 'données/store.db',\r\n\t'maps': [{'id': 'a', "
                    "'sources': [{'path': 'été/Niveau 1.PNG', 'bounds': [0, 0, 32, 32]}]}]\r\n}"));
    run_chunkmap(0, "import", "--config", "mes cartes/Carte.JSON");
    struct daemon *daemon = await_ready(launch("--db", "mes cartes/données/store.db"));
    expect_layer(daemon->guest, "world", 4, SQUARE);
}

TEST_ROWS(sources_on_the_command_line_replace_those_of_one_map, 2)
{
    write_map_file("one/Player/7.map", 3, CHUNKS(plain(0, 0, RED)));
    write_map_file("two/Player/7.map", 3, CHUNKS(plain(0, 0, BLUE), plain(1, 0, BLUE)));
    write_config("{'db':'unused.db','default_map':'b',"
                 "'maps':[{'id':'a','sources':['one']},{'id':'b','sources':['one']}]}");
    struct daemon *daemon =
        row ? serve("--config", CONFIG, "two", "--map", "a") : serve("--config", CONFIG, "two");
    const char *info = "{'layers':[{'chunks':%d},{'chunks':%d}]}";
    expect_json(get(daemon->admin, "/maps/a/info"), text(info, 1 + row, 1 + row));
    expect_json(get(daemon->admin, "/maps/b/info"), text(info, 2 - row, 2 - row));
    ck_assert(!file_exists("unused.db"));
}

TEST(a_mistyped_map_is_refused)
{
    write_config("{'maps':[{'id':'nether'}]}");
    expect_contains(
        run_chunkmap(1, "import", "--config", CONFIG, "--db", STORE, "--map", "neter").log,
        "no map \"neter\"");
}

TEST(limits_come_from_the_file)
{
    struct daemon *daemon = serve_config("{'limits':{'chunk_batch_mb':0.001,'streams':0}}");
    struct bytes batch = records(speckled_block((struct area){0, 0, 2, 2}, 1), rgb555_body);
    expect_status(post(daemon->admin, "/chunks", batch), 413);
    expect_problem(get(daemon->guest, "/events"), 503, "streams");
}

TEST(a_missing_source_is_reported_by_check_and_waited_for_by_serve)
{
    expect_contains(mistakes_in("{'maps':[{'id':'a','sources':['later/level.png']},{'id':'b'}]}"),
                    "maps[0].sources[0]: cannot read");
    setenv("CHUNKMAP_TOKEN", ADMIN_TOKEN, true);
    struct daemon *daemon = launch("--config", CONFIG, "--db", STORE);
    await_source(daemon, "waiting", "No such file");
    expect_status(get(daemon->guest, "/ready"), 503);
    expect_status(get(daemon->guest, "/maps/b/ready"), 200);
    write_picture("later/level.png", SQUARE, 1);
    await_source(daemon, "current", NULL);
    expect_json(get(daemon->guest, "/info"), "{'layers':[{'chunks':4}]}");
}

TEST(another_scale_for_a_filled_world_waits_for_a_new_content_key)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a','scale':2}]}");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    stop(daemon);
    daemon = serve_config("{'maps':[{'id':'a','scale':4}]}");
    expect_contains(daemon_log(daemon), "new content key");
    expect_json(get(daemon->guest, "/info"), "{'scale':2,'layers':[{'bounds':[0,0,32,32]}]}");
    switch_world(daemon, "wider");
    expect_json(get(daemon->guest, "/info"), "{'scale':4}");
}

TEST(check_lists_a_sound_config_and_writes_nothing)
{
    write_picture("level.png", SQUARE, 1);
    write_config("{'db':'new/store.db','maps':[{'id':'a','sources':[{'path':'level.png',"
                 "'layer':'floor'}]}]}");
    expect_contains(run_chunkmap(0, "check", "--config", CONFIG).output, "layer floor");
    ck_assert(!folder_exists("new"));
}

TEST(check_reports_every_mistake_at_once_with_its_place)
{
    write_picture("level.png", SQUARE, 1);
    write_file("notes.txt", bytes_of("not a map"));
    const char *log = mistakes_in(
        "{'listen':'nowhere','default_map':'z','maps':["
        "{'id':'a','colour':1,'sources':['gone',{'path':'notes.txt','layer':'n'}]},"
        "{'id':'b','sources':[{'path':'level.png','bounds':[0,0,0,9]}],'icons':'none'},"
        "{'id':'a','zoom':{'nearest':500,'farthest':50},'max_age':'60','background':'red'},"
        "{'sources':['level.png','level.png']}, 7]}");
    const char *mistakes[] = {"listen: ",
                              "default_map: there is no map \"z\"",
                              "maps[0].colour: unknown key",
                              "maps[0].sources[0]: cannot read",
                              "maps[0].sources[1]: ",
                              "notes.txt is not a source",
                              "maps[1].sources[0].bounds: these bounds are empty",
                              "maps[1].icons: ",
                              "maps[2].zoom: the zoom limits are in the wrong order",
                              "maps[2].max_age: must be a whole number",
                              "maps[2].background: must be a colour",
                              "maps[2]: the id \"a\" is repeated",
                              "maps[3]: a map needs an \"id\"",
                              "maps[3].sources[1]: two sources would fill",
                              "maps[4]: must be an object"};
    for (size_t i = 0; i < COUNT(mistakes); i++)
        expect_contains(log, mistakes[i]);
    run_chunkmap(1, "serve", "--config", CONFIG, "--db", STORE, "--listen", "127.0.0.1:0");
    ck_assert(!file_exists(STORE));
}

TEST(pictures_of_one_map_must_agree_on_the_scale)
{
    write_picture("level.png", SQUARE, 1);
    expect_contains(mistakes_in("{'maps':[{'id':'a','sources':["
                                "{'path':'level.png','layer':'floor','bounds':[0,0,8,8]},"
                                "{'path':'level.png','layer':'roof','bounds':[0,0,16,16]}]}]}"),
                    "maps[0].sources[1]: a map has one scale");
}

static const struct {
    const char *file, *line, *cause;
} not_json[] = {
    {"{\n'maps':[],\n}", "line 3", "no comma may follow"},
    {"{\r\n// maps\r\n}", "line 2", "no comments"},
    {"{\n'db':'C:\\maps\\store.db'}", "line 2", "backslash"},
    {"{\n\u201cdb\u201d:1}", "line 2", "straight double quotes"},
    {"{\n'db':'caf\xe9.db'}", "line 2", "UTF-8"},
    {"\xff\xfe{", "line 1", "UTF-16"},
    {"{'maps':[],\n'maps':[]}", "line 2", "duplicate"},
};

TEST_ROWS(what_is_not_json_is_refused_with_its_line_and_cause, COUNT(not_json))
{
    const char *log = mistakes_in(not_json[row].file);
    expect_contains(log, not_json[row].line);
    expect_contains(log, not_json[row].cause);
}

TEST(a_store_is_no_source)
{
    stop(serve());
    expect_contains(run_chunkmap(1, "import", STORE, "--db", "other.db").log, "name it with --db");
    struct daemon *daemon = serve_config("{'maps':[{'id':'main'}]}");
    expect_contains(reload_config(daemon, "{'maps':[{'id':'main','sources':['" STORE "']}]}"),
                    "the store cannot be a source");
}
