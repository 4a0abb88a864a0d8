#include "tests/support/events.h"
#include "tests/support/api.h"

#include <inttypes.h>

static void put_marker(struct daemon *daemon, const char *id, const char *fields)
{
    expect_status(put(daemon->admin, text("/markers/%s", id), json(text("{%s}", fields))), 201);
}

TEST(a_write_is_announced_with_room_for_soft_fog_when_chunks_come_or_go)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    write_chunks(daemon, "world", CHUNKS(plain(2, -3, RED)));
    struct event came = expect_event(stream, "tiles", "{'layer':'world','area':[16,-64,64,-16]}");

    write_chunks(daemon, "world", CHUNKS(plain(2, -3, BLUE)));
    struct event changed = expect_event(stream, "tiles", "{'area':[32,-48,48,-32]}");
    ck_assert_int_gt(changed.id, came.id);

    expect_status(del(daemon->admin, "/chunks?area=all"), 200);
    expect_event(stream, "tiles", "{'area':[16,-64,64,-16]}");
}

TEST(a_tile_asked_for_on_an_event_shows_the_change)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    for (uint64_t seed = 1; seed <= 10; seed++) {
        struct chunk chunk = speckled(0, 0, seed);
        write_chunks(daemon, "world", CHUNKS(chunk));
        expect_event(stream, "tiles", "{}");
        expect_agreement(get_tile(daemon->guest, (struct tile_id){0}, ""), chunk_image(&chunk),
                         "the tile");
    }
}

TEST(what_changes_nothing_is_not_announced)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    struct stream *stream = listen_to(daemon->admin, "");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_status(del(daemon->admin, "/chunks?area=100,100,200,200"), 200);
    expect_status(del(daemon->admin, "/markers/none"), 404);
    expect_status(post(daemon->admin, "/markers", json("[{'x':1,'y':1},{'x':1}]")), 400);
    ck_assert_str_eq(events_so_far(stream, daemon, "world"), "");
}

TEST(an_invalidation_is_announced)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    expect_status(post(daemon->admin, "/invalidate?area=0,0,100,50", bytes_of("")), 200);
    await_tiles(stream, "world", (struct area){0, 0, 100, 50});
}

TEST(a_marker_is_announced_as_it_comes_moves_and_goes)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    put_marker(daemon, "cart", "'x':1,'y':2,'name':'two\\n\\ndata: lines'");
    expect_event(stream, "marker", "{'id':'cart','layer':'world','name':'two\\n\\ndata: lines'}");
    expect_status(
        ask(daemon->admin, (struct request){"PATCH", "/markers/cart", .body = json("{'x':5}")}),
        200);
    expect_event(stream, "marker", "{'id':'cart','x':5,'y':2}");
    expect_status(del(daemon->admin, "/markers/cart"), 204);
    expect_event(stream, "marker-removed", "{'id':'cart','layer':'world'}");
}

TEST(a_new_content_key_resets_every_listener)
{
    struct daemon *daemon = serve();
    struct stream *all = listen_to(daemon->guest, ""), *one = listen_to(daemon->admin, "layers=a");
    switch_world(daemon, "next");
    expect_event(all, "reset", "{'content_key':'next'}");
    expect_event(one, "reset", "{'content_key':'next'}");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_event(all, "tiles", "{'layer':'world'}");
}

TEST(a_listener_may_choose_its_layers)
{
    struct daemon *daemon = serve();
    struct stream *all = listen_to(daemon->admin, ""), *one = listen_to(daemon->admin, "layers=a");
    write_chunks(daemon, "b", CHUNKS(plain(0, 0, RED)));
    put_marker(daemon, "flag", "'x':0,'y':0");
    write_chunks(daemon, "a", CHUNKS(plain(0, 0, RED)));
    expect_event(one, "tiles", "{'layer':'a'}");
    expect_event(all, "tiles", "{'layer':'b'}");
    expect_event(all, "marker", "{'layer':'world'}");
    expect_event(all, "tiles", "{'layer':'a'}");
}

TEST(a_burst_is_merged_and_still_covers_every_chunk)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    struct chunks block = speckled_block((struct area){-20, -20, 20, 20}, 1);
    write_chunks(daemon, "world", block);

    bool *is_covered = scratch(block.count * sizeof *is_covered);
    size_t events = 0;
    for (size_t left = block.count; left; events++) {
        struct area area = event_area(expect_event(stream, "tiles", "{}"));
        for (size_t i = 0; i < block.count; i++)
            if (!is_covered[i] &&
                area_contains(area, area_of_cell(block.items[i].x, block.items[i].y, CHUNK_SHIFT)))
                is_covered[i] = true, left--;
    }
    ck_assert_uint_le(events, block.count / 10);
}

TEST_ROWS(a_returning_listener_gets_what_it_missed_and_nothing_twice, 2)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    put_marker(daemon, "seen", "'x':0,'y':0");
    int64_t seen = expect_event(stream, "marker", "{'id':'seen'}").id;
    hang_up(stream);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    put_marker(daemon, "missed", "'x':0,'y':0");

    stream = row ? listen_to(daemon->guest, text("last_event_id=%" PRId64, seen))
                 : listen_from(daemon->guest, seen);
    expect_event(stream, "tiles", "{'layer':'world'}");
    expect_event(stream, "marker", "{'id':'missed'}");
    ck_assert_str_eq(events_so_far(stream, daemon, "world"), "");
}

TEST(a_listener_that_drops_before_any_event_misses_nothing)
{
    struct daemon *daemon = serve();
    struct stream *first = listen_to(daemon->guest, "");
    hang_up(first);
    put_marker(daemon, "missed", "'x':0,'y':0");

    struct stream *second = listen_from(daemon->guest, first->last_id);
    hang_up(second);
    ck_assert_int_eq(second->last_id, first->last_id);
    expect_event(listen_from(daemon->guest, second->last_id), "marker", "{'id':'missed'}");
}

TEST(an_id_that_cannot_be_replayed_gets_a_reset)
{
    struct daemon *daemon = serve();
    struct stream *stream = listen_to(daemon->guest, "");
    put_marker(daemon, "first", "'x':0,'y':0");
    int64_t earlier = expect_event(stream, "marker", "{}").id;
    stop(daemon);
    ck_assert_ptr_null(next_event(stream).type);

    daemon = serve();
    for (int i = 0; i < 5; i++)
        put_marker(daemon, text("later-%d", i), "'x':0,'y':0");
    const char *ids[] = {text("%" PRId64, earlier), "9000000000000000000", "-1", "nonsense"};
    for (size_t i = 0; i < COUNT(ids); i++) {
        stream = stream_open(daemon->guest, "/events", text("Last-Event-ID: %s", ids[i]));
        expect_event(stream, "reset", "{'content_key':'initial'}");
        ck_assert_str_eq(events_so_far(stream, daemon, "world"), "");
    }
}

/* 20 MB in all, which is more than the daemon keeps for its listeners. */
enum {
    FLOOD_WRITES = 60,
    FLOOD_POINTS = 10000
};

TEST(a_listener_that_stalls_or_vanishes_holds_nobody_up_and_its_backlog_is_dropped)
{
    struct daemon *daemon = serve();
    struct stream *stalled = listen_to(daemon->guest, ""), *keen = listen_to(daemon->guest, "");
    int64_t start = stalled->last_id;
    hang_up(listen_to(daemon->guest, ""));

    struct buffer points = {0};
    for (int i = 0; i < FLOOD_POINTS; i++)
        buffer_printf(&points, "%s[100000000000000,100000000000000]", i ? "," : "");
    const char *line = bytes_from(&points).data;
    for (int i = 0; i < FLOOD_WRITES; i++) {
        const char *trail = text("{'x':%d,'y':0,'ttl':600,'shape':{'line':[%s]}}", i, line);
        expect_status(put(daemon->admin, "/markers/trail", json(trail)), i ? 200 : 201);
        expect_event(keen, "marker", text("{'x':%d}", i));
    }
    expect_event(listen_from(daemon->guest, start), "reset", "{}");
    await_event(stalled, "reset", "{'content_key':'initial'}");
}

TEST(a_stream_is_not_cached_and_may_be_read_from_another_origin)
{
    struct daemon *daemon = serve();
    struct reply reply = stream_open(daemon->guest, "/maps/main/events", "Origin: null")->reply;
    expect_header(expect_status(reply, 200), "Access-Control-Allow-Origin", "*");
    expect_contains(header(reply, "Cache-Control"), "no-");
    expect_contains(header(listen_to(daemon->admin, "")->reply, "Cache-Control"), "private");
    expect_status(ask(daemon->guest, (struct request){.method = "HEAD", .path = "/events"}), 200);
    expect_status(get(daemon->guest, "/health"), 200);
}
