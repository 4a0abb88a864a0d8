/* Several maps in one daemon. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/png_files.h"

#define TWO_MAPS "'maps':[{'id':'a','name':'Über <a>'},{'id':'b'}]"

static struct reply paint(struct client *client, const char *map, pixel color)
{
    return put(client, text("/maps/%s/chunks/0/0", map), rgb555_body(plain(0, 0, color)));
}

static pixel color_under(struct client *client, const char *prefix)
{
    struct reply tile = get(client, text("%s/tiles/0/0/0?border=0", prefix));
    return color_at(decode_png(expect_status(tile, 200).body, 0, 0), 0, 0);
}

static struct reply choose(struct client *client, const char *id)
{
    return put(client, "/default-map", json(text("{'id':%s}", id)));
}

static void expect_default(struct daemon *daemon, const char *id)
{
    expect_json(get(daemon->guest, "/maps"), text("{'default':'%s'}", id));
    expect_json(get(daemon->guest, "/info"), text("{'id':'%s'}", id));
}

TEST(maps_are_listed_and_a_write_must_name_its_own)
{
    struct daemon *daemon = serve_config("{" TWO_MAPS "}");
    expect_json(get(daemon->guest, "/maps"),
                "{'maps':[{'id':'a','name':'Über <a>'},{'id':'b','name':'b'}],'default':'a'}");
    expect_problem(get(daemon->guest, "/maps/c/info"), 404, "no map");
    expect_header(get(daemon->guest, "/maps/b?x=1"), "Location", "./b/?x=1");
    expect_problem(del(daemon->admin, "/chunks?area=all"), 400, "several maps");
}

TEST(the_default_is_the_chosen_map_then_the_configured_then_the_first)
{
    struct daemon *daemon =
        serve_config("{'default_map':'b','maps':[{'id':'a'},{'id':'b'},{'id':'c'}]}");
    expect_default(daemon, "b");
    expect_json(choose(daemon->admin, "'c'"), "{'default':'c'}");
    stop(daemon);
    daemon = serve("--config", CONFIG);
    expect_default(daemon, "c");
    expect_json(choose(daemon->admin, "null"), "{'default':'b'}");

    expect_status(choose(daemon->admin, "'c'"), 200);
    reload_config(daemon, "{" TWO_MAPS "}");
    expect_default(daemon, "a");
}

TEST(a_bad_choice_of_default_changes_nothing)
{
    struct daemon *daemon = serve_config("{" TWO_MAPS "}");
    expect_status(choose(daemon->guest, "'b'"), 401);
    expect_status(choose(grant(daemon, "'role':'write','layers':['*'],'map':'a'"), "'b'"), 403);
    expect_problem(choose(daemon->admin, "'c'"), 404, "no map");
    expect_problem(choose(daemon->admin, "1"), 400, "id");
    expect_problem(put(daemon->admin, "/default-map", json("{}")), 400, "id");
    expect_default(daemon, "a");
}

TEST(chunks_markers_events_and_keys_stay_in_their_map)
{
    struct daemon *daemon = serve_config("{" TWO_MAPS "}");
    struct stream *of_b = stream_open(daemon->guest, "/maps/b/events", NULL);
    expect_status(paint(daemon->admin, "a", RED), 200);
    expect_status(put(daemon->admin, "/maps/a/markers/kept", json("{'x':1,'y':1}")), 201);
    expect_status(put(daemon->admin, "/maps/a/markers/live", json("{'x':1,'y':1,'ttl':99}")), 201);
    ck_assert_uint_eq(color_under(daemon->guest, "/maps/a"), RED);
    ck_assert_uint_eq(color_under(daemon->guest, "/maps/b"), FOG);
    expect_json(get(daemon->guest, "/maps/b/markers"), "{'markers':[]}");

    expect_status(del(daemon->admin, "/maps/b/chunks?area=all"), 200);
    ck_assert_uint_eq(color_under(daemon->guest, "/maps/a"), RED);
    expect_status(put(daemon->admin, "/maps/a/content-key", json("{'key':'next'}")), 200);
    expect_json(get(daemon->guest, "/maps/b/info"), "{'content_key':'initial'}");
    expect_status(put(daemon->admin, "/maps/b/markers/first", json("{'x':2,'y':2}")), 201);
    expect_event(of_b, "marker", "{'id':'first'}");
}

TEST_ROWS(a_token_is_worth_nothing_on_another_map, 2)
{
    write_config("{" TWO_MAPS "}");
    struct daemon *daemon = serve("--config", CONFIG, "--private");
    struct reply made =
        row ? post(daemon->admin, "/maps/a/tokens", json("{'role':'write','layers':['*']}"))
            : post(daemon->admin, "/tokens", json("{'role':'write','layers':['*'],'map':'a'}"));
    json_t *token = json_object_get(json_of(expect_status(made, 201)), "token");
    struct client *of_a = client_new(daemon->origin, json_string_value(token));
    expect_status(paint(daemon->admin, "b", BLUE), 200);
    expect_status(paint(of_a, "a", RED), 200);
    expect_status(paint(of_a, "b", RED), 403);

    struct stream *at_root = listen_to(of_a, "");
    expect_status(choose(daemon->admin, "'b'"), 200);
    expect_status(paint(daemon->admin, "b", GREEN), 200);
    ck_assert_ptr_null(next_event(at_root).type);
    const char *reads[] = {"tiles/0/0/0", "overview", "chunks/0/0", "markers", "icons/pin"};
    for (size_t i = 0; i < COUNT(reads); i++) {
        expect_status(get(of_a, text("/maps/b/%s", reads[i])), 403);
        expect_status(get(of_a, text("/%s", reads[i])), 403);
    }
    expect_json(get(of_a, "/maps/b/info"), "{'layers':[]}");
}

TEST(a_token_made_for_the_only_map_does_not_open_one_that_is_added)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a'}]}");
    struct client *of_a = grant(daemon, "'role':'write','layers':['*']");
    reload_config(daemon, "{" TWO_MAPS "}");
    expect_status(paint(of_a, "a", RED), 200);
    expect_status(paint(of_a, "b", RED), 403);
}

TEST(a_stream_at_the_root_follows_the_default_map)
{
    struct daemon *daemon = serve_config("{" TWO_MAPS "}");
    expect_status(put(daemon->admin, "/maps/b/content-key", json("{'key':'of b'}")), 200);
    expect_status(paint(daemon->admin, "b", BLUE), 200);
    ck_assert_uint_eq(color_under(daemon->guest, ""), FOG);
    struct stream *at_root = listen_to(daemon->guest, "");
    int64_t id_under_a = at_root->last_id;

    expect_status(choose(daemon->admin, "'b'"), 200);
    expect_event(at_root, "reset", "{'content_key':'of b'}");
    ck_assert_uint_eq(color_under(daemon->guest, ""), BLUE);
    expect_status(paint(daemon->admin, "a", RED), 200);
    expect_status(put(daemon->admin, "/maps/b/markers/m", json("{'x':2,'y':2}")), 201);
    expect_event(at_root, "marker", "{'id':'m'}");
    expect_event(listen_from(daemon->guest, id_under_a), "reset", "{'content_key':'of b'}");
}

TEST(a_config_serves_its_own_maps_and_no_config_serves_all)
{
    write_picture("level.png", (struct area){0, 0, 8, 8}, 1);
    run_chunkmap(0, "import", "level.png", "--db", STORE, "--map", "old");
    struct daemon *daemon = serve_config("{'maps':[{'id':'new'}]}");
    expect_json(get(daemon->guest, "/maps"), "{'maps':[{'id':'new'}]}");
    expect_status(get(daemon->admin, "/maps/old/info"), 404);
    stop(daemon);
    expect_json(get(serve()->guest, "/maps/old/info"), "{'layers':[{'chunks':4}]}");
}

TEST(icons_come_from_the_maps_own_folder)
{
    write_picture("icons/Tür 1.PNG", (struct area){0, 0, 8, 8}, 1);
    write_picture("outside.png", (struct area){0, 0, 8, 8}, 2);
    write_file("icons/page.png", bytes_of("<html>"));
    struct client *guest = serve_config("{'maps':[{'id':'a','icons':'icons'},{'id':'b'}]}")->guest;

    struct reply icon = expect_status(get(guest, "/icons/T%C3%BCr%201"), 200);
    expect_header(icon, "Content-Type", "image/png");
    ck_assert(bytes_equal(icon.body, read_file("icons/Tür 1.PNG")));
    expect_status(
        ask(guest, (struct request){"GET", "/maps/a/icons/T%C3%BCr%201.png",
                                    .headers = {text("If-None-Match: %s", header(icon, "ETag"))}}),
        304);
    expect_status(get(guest, "/icons/T%C3%BCr%201.PNG"), 200);
    expect_problem(get(guest, "/maps/b/icons/T%C3%BCr%201"), 404, "icon");
    expect_problem(get(guest, "/icons/page"), 404, "icon");
    expect_status(get(guest, "/icons/..%2Foutside"), 404);
}

TEST(max_age_is_for_the_pictures_of_its_map)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a','max_age':60},{'id':'b'}]}");
    expect_header(get(daemon->guest, "/tiles/0/0/0"), "Cache-Control", "public, max-age=60");
    expect_header(get(daemon->admin, "/overview"), "Cache-Control", "private, max-age=60");
    expect_header(get(daemon->guest, "/info"), "Cache-Control", "no-cache");
    expect_header(get(daemon->guest, "/maps/b/tiles/0/0/0"), "Cache-Control", "no-cache");
    const char *of_error = header(get(daemon->guest, "/tiles/99/0/0"), "Cache-Control");
    ck_assert_ptr_null(strstr(of_error, "max-age"));
}
