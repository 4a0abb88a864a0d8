/* What a save's players.xml tells of each player. */
#include "tests/support/players.h"
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/saves.h"

#include <iconv.h>
#include <unistd.h>

#define LAYER "player.EOS_0a"
#define PLAYER(attributes, children)                                                               \
    "<player platform='EOS' userid='0a' " attributes ">" children "</player>"
#define BEDROLL "<bedroll pos='-8,70,13'/>"

static struct bytes document(const char *players)
{
    return json(text("<persistentplayerdata>\n%s\n</persistentplayerdata>\n", players));
}

/* By renaming, so that the daemon never sees half of it. */
static void write_players(struct bytes content)
{
    write_file("incoming", content);
    ck_assert_int_eq(rename("incoming", "save/players.xml"), 0);
}

static struct daemon *serve_players(struct bytes content)
{
    write_regions("save/Player/EOS_0a", CHUNKS(plain(0, 0, RED)));
    write_players(content);
    return serve("save");
}

static void expect_title(struct daemon *daemon, const char *layer, const char *title)
{
    json_t *entry = layer_info(daemon->admin, layer);
    ck_assert_pstr_eq(json_string_value(json_object_get(entry, "title")), title);
}

static void expect_markers(struct daemon *daemon, const char *layer, const char *markers)
{
    expect_json(get(daemon->admin, text("/markers?layers=%s", layer)),
                text("{'markers':[%s]}", markers));
}

TEST(a_player_has_a_name_and_markers_in_their_own_layer)
{
    struct daemon *daemon = serve_players(
        document(PLAYER("playername='&lt;b&gt;Zoë &amp; co' position='-7,74,17'", BEDROLL
                        "<backpack id='1' pos='5,61,-37'/><lpblock pos='100,72,-200'/>"
                        "<questpositions><position id='-13' positiondatatype='2' pos='49,59,429'/>"
                        "</questpositions>")));
    expect_title(daemon, LAYER, "<b>Zoë & co");
    expect_markers(daemon, LAYER,
                   "{'id':'backpack-1','group':'backpacks','x':5,'y':-37,'height':61},"
                   "{'id':'bedroll','group':'bedrolls','x':-8,'y':13,'height':70},"
                   "{'id':'claim-100-72--200','group':'claims','shape':{'polygon':"
                   "[[80,-220],[121,-220],[121,-179],[80,-179]]}},"
                   "{'id':'position','group':'players','x':-7,'y':17,'height':74},"
                   "{'id':'quest--13-2','group':'quests','x':49,'y':429}");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[]}");
}

TEST(an_old_file_names_a_player_by_one_id)
{
    write_map_file("save/Player/765.map", 2, CHUNKS(plain(0, 0, RED)));
    write_players(document("<player id='765'><acl id='766'/>" BEDROLL "</player>"));
    expect_markers(serve("save"), "player.765", "{'id':'bedroll','x':-8,'y':13}");
}

TEST(markers_follow_the_file_and_leave_others_alone)
{
    struct daemon *daemon = serve_players(
        document(PLAYER("playername='Ann' position='1,2,3'", BEDROLL "<lpblock pos='0,0,0'/>")));
    expect_status(put(daemon->admin, "/markers/mine?layer=" LAYER, json("{'x':9,'y':9}")), 201);
    struct stream *stream = listen_to(daemon->admin, "");

    write_players(document(PLAYER("playername='Anne' position='4,5,6'", BEDROLL)));
    await_event(stream, "marker", "{'id':'position','x':4}");
    expect_markers(daemon, LAYER, "{'id':'bedroll'},{'id':'mine'},{'id':'position','x':4,'y':6}");
    expect_title(daemon, LAYER, "Anne");
    stop(daemon);

    write_players(document(""));
    expect_markers(serve("save"), LAYER, "{'id':'mine'}");
}

TEST(a_file_that_is_saved_again_unchanged_announces_nothing)
{
    struct bytes content = document(PLAYER("position='1,2,3'", BEDROLL));
    struct daemon *daemon = serve_players(content);
    struct stream *stream = listen_to(daemon->admin, "layers=" LAYER);
    write_players(content);
    expect_status(post(daemon->admin, "/invalidate", bytes_of("")), 200);
    ck_assert_str_eq(events_so_far(stream, daemon, LAYER), "");
}

TEST(a_half_written_file_changes_nothing_until_it_is_whole)
{
    struct daemon *daemon = serve_players(document(PLAYER("playername='Ann'", BEDROLL)));
    struct stream *stream = listen_to(daemon->admin, "");
    struct bytes next = document(PLAYER("playername='Anne' position='4,5,6'", ""));
    write_players((struct bytes){next.data, next.size - 10});
    await_source(daemon, "current", "players.xml");
    expect_markers(daemon, LAYER, "{'id':'bedroll'}");
    expect_title(daemon, LAYER, "Ann");

    write_players(next);
    await_event(stream, "marker", "{'id':'position'}");
    await_source(daemon, "current", NULL);
    expect_markers(daemon, LAYER, "{'id':'position'}");
}

static struct bytes encode(const char *source, const char *encoding)
{
    char *in = text("%s", source);
    size_t in_left = strlen(in), capacity = 4 * in_left, out_left = capacity;
    char *start = scratch(capacity), *out = start;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    ck_assert_uint_eq(iconv(converter, &in, &in_left, &out, &out_left), 0);
    iconv_close(converter);
    return (struct bytes){start, capacity - out_left};
}

static const struct {
    const char *start, *encoding;
} encodings[] = {
    {BYTE_ORDER_MARK "<?xml version='1.0' encoding='UTF-8'?>\r\n", "UTF-8"},
    {"<?xml version='1.0' encoding='UTF-16'?>\r\n", "UTF-16"},
    {"<?xml version='1.0' encoding='ISO-8859-1'?><!-- edited -->", "ISO-8859-1"},
};

TEST_ROWS(a_file_may_be_saved_in_another_encoding, COUNT(encodings))
{
    const char *body = document(PLAYER("playername='Zoë'", BEDROLL)).data;
    struct daemon *daemon =
        serve_players(encode(text("%s%s", encodings[row].start, body), encodings[row].encoding));
    expect_title(daemon, LAYER, "Zoë");
    expect_markers(daemon, LAYER, "{'id':'bedroll'}");
}

TEST(a_real_file_gives_markers_even_to_players_without_a_map)
{
    const char *save = real_data("7dtd/saves/a21-map3");
    struct daemon *daemon = serve(save);
    const char *layer = "player.EOS_00000000000000000000000000000001";
    expect_title(daemon, layer, "player-1");
    expect_markers(daemon, layer,
                   "{'group':'bedrolls','x':-708,'y':913},{'group':'claims'},"
                   "{'group':'players','x':-707,'y':917},{'group':'quests'},{'group':'quests'}");
}

TEST(claims_take_their_size_from_the_options)
{
    stop(serve_players(document(PLAYER("", "<lpblock pos='100,72,-200'/>"))));
    expect_markers(serve("save", "--claim-size", "71"), LAYER,
                   "{'shape':{'polygon':[[65,-235],[136,-235],[136,-164],[65,-164]]}}");
    expect_contains(run_chunkmap(2, "check", "save", "--claim-size", "4.5").log, "whole number");
}

#define FRIEND(id, other)                                                                          \
    "<player platform='EOS' userid='" id "' playername='Pal " id "' position='1,2,3'>"             \
    "<acl platform='EOS' userid='" other "'/></player>"

TEST(the_file_names_players_and_makes_allies_of_those_who_name_each_other)
{
    struct daemon *daemon =
        serve_players(document(FRIEND("0a", "0b") FRIEND("0b", "0a") FRIEND("0c", "0a")));
    push_player(daemon, "EOS_0a", "'x':7,'y':7");
    struct client *player = sign_in_as(daemon, "EOS_0a");
    expect_json(get(player, "/players"),
                "{'players':[{'name':'Pal 0a','online':true,'x':7},"
                "{'name':'Pal 0b','online':false,'ally':true,'x':1,'y':3}]}");
    struct stream *stream = listen_to(player, "");
    write_players(document(FRIEND("0a", "0b") FRIEND("0b", "0c")));
    await_event(stream, "reset", "{}");
    expect_json(get(player, "/players"), "{'players':[{'name':'Pal 0a'}]}");
}

#define LONER(id) "<player platform='EOS' userid='" id "'/>"
#define PAIR(a, b, status)                                                                         \
    "<ally aplatform='EOS' auserid='" a "' bplatform='EOS' buserid='" b "' status='" status "'/>"

TEST(a_newer_file_lists_each_pair_of_allies_once_and_invitations_too)
{
    struct daemon *daemon = serve_players(document(
        text("%s<allies>%s</allies>", LONER("0a") LONER("0b") LONER("0c") LONER("0d"),
             PAIR("0a", "0b", "allies") PAIR("0b", "0c", "allies") PAIR("0b", "0d", "pending"))));
    expect_json(
        get(sign_in_as(daemon, "EOS_0b"), "/players"),
        "{'players':[{'id':'EOS_0a','ally':true},{'id':'EOS_0b'},{'id':'EOS_0c','ally':true}]}");
}

TEST(a_player_is_one_marker_and_is_back_where_the_game_saved_them_when_they_leave)
{
    struct daemon *daemon = serve_players(document(PLAYER("position='1,2,3'", "")));
    struct client *files_only = grant(daemon, "'role':'read','layers':['" LAYER "']");
    struct stream *stream = listen_to(daemon->admin, ""), *other = listen_to(files_only, "");
    push_player(daemon, "EOS_0a", "'x':7,'y':7,'ttl':600");
    expect_event(stream, "marker-removed", "{'id':'position'}");
    expect_event(stream, "marker", "{'id':'live'}");
    write_players(document(PLAYER("position='9,2,3'", "")));
    expect_event(other, "marker", "{'id':'position','x':9}");
    expect_json(get(daemon->admin, "/markers"), "{'markers':[{'id':'live'}]}");

    expect_status(del(daemon->admin, "/players/EOS_0a"), 204);
    expect_event(stream, "marker-removed", "{'id':'live'}");
    expect_event(stream, "marker", "{'id':'position','x':9}");
    expect_json(get(daemon->admin, "/markers"), "{'markers':[{'id':'position','x':9}]}");
}

TEST_ROWS(allies_from_the_file_end_with_the_file_and_with_the_season, 2)
{
    struct daemon *daemon = serve_players(document(FRIEND("0a", "0b") FRIEND("0b", "0a")));
    const char *token = sign_in_as(daemon, "EOS_0a")->token;
    stop(daemon);
    ck_assert_int_eq(unlink("save/players.xml"), 0);
    daemon = row ? serve() : serve("save");
    if (row)
        switch_world(daemon, "next");
    expect_json(get(client_new(daemon->origin, token), "/players"),
                "{'players':[{'id':'EOS_0a'}]}");
}

TEST(the_players_of_a_map_with_a_game_map_belong_to_that_game)
{
    write_regions("save/Player/EOS_0a", CHUNKS(plain(0, 0, RED)));
    write_players(document(FRIEND("0a", "0b") FRIEND("0b", "0a")));
    struct daemon *daemon = serve_config(
        "{'maps':[{'id':'lobby'},{'id':'land','game_map':'lobby','sources':['save']}]}");
    expect_json(get(sign_in_as(daemon, "EOS_0a"), "/maps/land/players"),
                "{'players':[{'name':'Pal 0a','map':'land'},{'name':'Pal 0b','ally':true}]}");
}

TEST(old_files_do_not_bring_a_forgotten_player_back_but_playing_does)
{
    struct bytes old = document(PLAYER("playername='Ann' position='1,2,3'", BEDROLL) LONER("0b"));
    struct daemon *daemon = serve_players(old);
    expect_status(del(daemon->admin, "/players/EOS_0a?forget=1"), 204);
    stop(daemon);
    write_regions("save/Player/EOS_0a", CHUNKS(plain(0, 0, RED)));
    daemon = serve_players(old);
    switch_world(daemon, "next");
    expect_json(get(daemon->admin, "/players"), "{'players':[{'id':'EOS_0b'}]}");
    ck_assert_ptr_null(layer_info(daemon->admin, LAYER));
    expect_only(daemon->admin, "world", CHUNKS(plain(0, 0, RED)));

    struct stream *stream = listen_to(daemon->admin, "");
    write_players(document(PLAYER("playername='Ann' position='7,2,3'", "")));
    await_event(stream, "marker", "{'id':'position','x':7}");
    expect_json(get(daemon->admin, "/players?q=an"), "{'players':[{'name':'Ann'}]}");
}
