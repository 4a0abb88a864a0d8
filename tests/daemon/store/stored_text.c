/* Another program has put text that is not UTF-8 into the store. */
#include "tests/support/api.h"
#include "tests/support/events.h"
#include "tests/support/store/stores.h"

#define DAMAGED "CAST(x'61ff62' AS TEXT)"

static struct daemon *restart_after(struct daemon *daemon, const char *statements)
{
    stop(daemon);
    sql_run_on(STORE, statements);
    return serve();
}

TEST(a_damaged_content_key_is_shown_mended_and_can_be_named_so)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    daemon = restart_after(daemon, "UPDATE worlds SET content_key = " DAMAGED);
    expect_json(get(daemon->guest, "/info"), "{'content_key':'a?b'}");
    expect_header(get(daemon->guest, "/tiles/0/0/0"), "X-Content-Key", "a?b");

    struct stream *stream = listen_to(daemon->guest, "");
    switch_world(daemon, "next");
    expect_json(get(daemon->admin, "/content-keys"), "{'content_keys':[{'key':'a?b'},{}]}");
    switch_world(daemon, "a?b");
    await_event(stream, "reset", "{'content_key':'a?b'}");
    expect_chunk(daemon->guest, "world", plain(0, 0, RED));
    switch_world(daemon, "next");
    expect_status(del(daemon->admin, "/content-keys/a%3Fb"), 204);
}

TEST(a_layer_with_a_damaged_name_and_title_stays_in_the_list)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "other", CHUNKS(plain(0, 0, RED)));
    daemon = restart_after(daemon, "UPDATE layers SET name = " DAMAGED ", title = " DAMAGED
                                   " WHERE name = 'other'");
    expect_json(get(daemon->admin, "/info"), "{'layers':[{'name':'a?b','title':'a?b'},{}]}");
}

TEST(a_token_with_a_damaged_name_and_layer_stays_in_the_list)
{
    struct daemon *daemon = serve();
    grant(daemon, "'role':'read','layers':['a']");
    daemon = restart_after(daemon, "UPDATE tokens SET name = " DAMAGED ", layers = " DAMAGED);
    expect_json(get(daemon->admin, "/tokens"), "{'tokens':[{'name':'a?b','layers':['a?b']}]}");
}

TEST(a_marker_with_damaged_text_is_listed_and_can_be_deleted)
{
    struct daemon *daemon = serve();
    expect_status(put(daemon->admin, "/markers/m", json("{'x':0,'y':0,'name':'NAME'}")), 201);
    daemon = restart_after(daemon, "UPDATE markers SET json = replace(json, 'NAME', " DAMAGED ")");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'name':'a?b'}]}");
    expect_status(del(daemon->admin, "/markers/m"), 204);
}

TEST(a_map_with_a_damaged_id_is_left_out_with_a_warning)
{
    struct daemon *daemon = restart_after(serve(), "INSERT INTO maps (id) VALUES (" DAMAGED ")");
    expect_json(get(daemon->guest, "/maps"), "{'maps':[{'id':'main'}]}");
    expect_contains(daemon_log(daemon), "a map of the store is left out");
}
