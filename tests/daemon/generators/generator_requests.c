/* When a generator is asked, and what becomes of its answers. */
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/generator.h"
#include "tests/support/metrics.h"

#include <unistd.h>

#define LABELS "{map=\"main\",layer=\"world\"}"
#define ORIGIN ((struct tile_id){0})

static struct daemon *serve_limited(const struct mock *mock, const char *limits)
{
    return serve_config(text("{'workers':1,'limits':{%s},'maps':[{'id':'main','sources':['%s'],"
                             "'public_layers':['*']}]}",
                             limits, mock->template));
}

static int request(const struct daemon *daemon, const char *path)
{
    return send_get(dial(daemon), path);
}

static void await_metric(struct daemon *daemon, const char *series, double value)
{
    while (metric(daemon, series) != value)
        usleep(POLL_MICROSECONDS);
}

static void await_queued(struct daemon *daemon, int tiles)
{
    await_metric(daemon, "generator_queued_tiles" LABELS, tiles);
}

static void invalidate(struct daemon *daemon, const char *area)
{
    expect_status(post(daemon->admin, text("/invalidate?area=%s", area), NO_BYTES), 200);
}

static void expect_current(struct reply reply)
{
    ck_assert_ptr_null(header(reply, "X-Tile-Stale"));
}

static const char *error_in_info(struct daemon *daemon)
{
    json_t *sources = json_object_get(json_of(get(daemon->admin, "/info")), "sources");
    return json_string_value(json_object_get(json_array_get(sources, 0), "error"));
}

TEST(all_who_need_a_tile_share_one_request_and_then_the_pool)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    int first = request(daemon, "/tiles/3/-2/5"), second = request(daemon, "/tiles/3/-2/5"),
        other = request(daemon, "/tiles/3/-2/5?border=0&fog=soft");
    struct asked asked = mock_expect(mock, 3, -2, 5);
    await_metric(daemon, "pool_misses_total", 3);
    answer(mock, asked);
    struct tile_id tile = {3, -2, 5};
    expect_land(read_reply(first), 0, tile);
    expect_land(read_reply(second), 0, tile);
    expect_same_image(decode_png(read_reply(other).body, -512, 1280),
                      mock_land(0, tile_window(tile, 0)), "the tile without a border");
    expect_land(get(daemon->guest, "/tiles/3/-2/5"), 0, tile);
    expect_metric(daemon, "generator_requests_total" LABELS, 1);
    expect_json(get(daemon->guest, "/info"), "{'layers':[{'name':'world','chunks':0}]}");
}

TEST(a_tile_without_a_border_lends_its_edge_and_a_missing_one_is_transparent)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    int socket = request(daemon, "/tiles/0/0/0");
    struct image land = mock_land(0, tile_window(ORIGIN, 0));
    answer_with(mock_next(mock), 200, "", png_of(land));
    struct image tile = decode_png(read_reply(socket).body, -1, -1);
    expect_agreement(tile, land, "the tile");
    expect_color(tile, -1, -1, color_at(land, 0, 0));
    expect_color(tile, 256, 7, color_at(land, 255, 7));
    expect_color(tile, 9, 256, color_at(land, 9, 255));
    for (int status = 204; status <= 404; status += 200) {
        socket = request(daemon, text("/tiles/0/%d/0", status));
        answer_with(mock_next(mock), status, "", NO_BYTES);
        ck_assert_int_eq(
            count_visible(decode_png(expect_status(read_reply(socket), 200).body, 0, 0)), 0);
    }
    ck_assert_ptr_null(error_in_info(daemon));
}

TEST(eight_requests_are_open_at_most_and_they_hold_up_no_stored_layer)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve_limited(mock, "");
    for (int x = 0; x < 12; x++)
        request(daemon, text("/tiles/0/%d/0", x));
    request(daemon, "/view?x=-128&y=128&span=64");
    request(daemon, "/overview?area=0,256,256,512");
    await_queued(daemon, 6);
    struct asked first = mock_next(mock);
    while (mock->requests < 8)
        mock_next(mock);
    write_chunks(daemon, "roads", CHUNKS(plain(0, 0, RED)));
    expect_color(get_tile(daemon->guest, ORIGIN, "layers=roads"), 1, 1, RED);
    expect_status(get(daemon->guest, "/view?x=0&y=0&layers=roads"), 200);
    expect_status(get(daemon->guest, "/overview?layers=roads"), 200);
    mock_expect_rest(mock);
    answer(mock, first);
    mock_next(mock);
    expect_metric(daemon, "generator_open_requests" LABELS, 8);
}

TEST(coarse_tiles_go_first_and_those_whose_client_has_gone_are_not_asked_for)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve_limited(mock, "'generator_requests':1");
    request(daemon, "/tiles/0/9/9");
    struct asked asked = mock_next(mock);
    int leaver = request(daemon, "/tiles/16/0/0");
    for (int level = 0; level <= 14; level += 7)
        request(daemon, text("/tiles/%d/0/0", level));
    await_queued(daemon, 4);
    socket_reset(leaver);
    usleep(100 * MILLISECOND); /* A client that has only just closed may still be listening. */
    for (int level = 14; level >= 0; level -= 7) {
        answer(mock, asked);
        asked = mock_expect(mock, level, 0, 0);
    }
    expect_metric(daemon, "generator_queued_tiles" LABELS, 0);
}

TEST(a_caller_has_a_share_of_the_queue_and_takes_turns_with_others)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve_limited(mock, "'generator_requests':1");
    request(daemon, "/overview?max=4096&area=0,0,16000,16000");
    struct asked asked = mock_next(mock);
    await_queued(daemon, 255);
    request(daemon, "/overview?area=-8192,0,0,8192");
    await_queued(daemon, 319);
    expect_busy(read_reply(request(daemon, "/tiles/0/0/0")), "too many tiles");
    int other = send_head(dial(daemon), "GET", "/tiles/0/0/0", "");
    await_queued(daemon, 320);
    for (int turn = 0; turn < 2 && asked.tile.level; turn++) {
        answer(mock, asked);
        asked = mock_next(mock);
    }
    ck_assert_int_eq(asked.tile.level, 0);
    answer(mock, asked);
    expect_land(read_reply(other), 0, ORIGIN);
}

TEST(an_invalidated_tile_stays_until_the_new_one_arrives_which_is_announced)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    mock_serve(mock, daemon, "GET", "/tiles/0/0/0");
    mock_serve(mock, daemon, "GET", "/tiles/0/5/0");
    mock->edition = 1;
    invalidate(daemon, "10,10,20,20");
    expect_land(get(daemon->guest, "/tiles/0/5/0"), 0, (struct tile_id){0, 5, 0});
    expect_current(expect_land(mock_serve(mock, daemon, "GET", "/tiles/0/0/0"), 1, ORIGIN));

    mock->edition = 2;
    struct stream *stream = listen_to(daemon->guest, "");
    invalidate(daemon, "10,10,20,20");
    await_tiles(stream, "world", (struct area){10, 10, 20, 20});
    int view = request(daemon, "/view?x=100&y=100&span=64");
    expect_header(expect_land(get(daemon->guest, "/tiles/0/0/0"), 1, ORIGIN), "X-Tile-Stale", "1");
    expect_header(expect_status(read_reply(view), 200), "X-Tile-Stale", "1");
    answer(mock, mock_expect(mock, 0, 0, 0));
    await_tiles(stream, "world", tile_window(ORIGIN, 0).area);
    expect_land(get(daemon->guest, "/tiles/0/0/0"), 2, ORIGIN);
    mock_expect_rest(mock);
}

TEST(a_change_during_a_request_has_the_tile_asked_for_again_afterwards)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    int early = request(daemon, "/tiles/0/0/0");
    struct asked asked = mock_next(mock);
    invalidate(daemon, "0,0,1,1");
    int late = request(daemon, "/tiles/0/0/0");
    await_metric(daemon, "pool_misses_total", 2);
    expect_metric(daemon, "generator_requests_total" LABELS, 1);
    answer(mock, asked);
    expect_land(read_reply(early), 0, ORIGIN);
    mock->edition = 1;
    answer(mock, mock_expect(mock, 0, 0, 0));
    expect_current(expect_land(read_reply(late), 1, ORIGIN));
}

TEST(a_new_content_key_drops_every_tile_even_one_on_its_way)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve_config(text("{'maps':[{'id':'main','scale':0.25,'sources':['%s?k="
                                              "{key}&a={west},{south},{east},{north}']}]}",
                                              mock->template));
    mock_serve(mock, daemon, "GET", "/tiles/0/0/0");
    int socket = request(daemon, "/tiles/1/-1/2");
    struct asked asked = mock_next(mock);
    ck_assert_str_eq(asked.target, "/1/-1/2?k=initial&a=-128,256,0,384");
    expect_status(put(daemon->admin, "/content-key", json("{'key':'a/b &é'}")), 200);
    answer(mock, asked);
    asked = mock_next(mock);
    ck_assert_str_eq(asked.target, "/1/-1/2?k=a%2Fb%20%26%C3%A9&a=-128,256,0,384");
    mock->edition = 1;
    answer(mock, asked);
    expect_land(read_reply(socket), 1, asked.tile);
    socket = request(daemon, "/tiles/0/0/0");
    answer_with(mock_expect(mock, 0, 0, 0), 500, "", NO_BYTES);
    expect_busy(read_reply(socket), "generator");
}

TEST(a_new_content_key_drops_failures_even_one_on_its_way)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    int socket = request(daemon, "/tiles/0/0/0");
    answer_with(mock_next(mock), 503, "Retry-After: 3600\r\n", NO_BYTES);
    expect_busy(read_reply(socket), "is busy");
    socket = request(daemon, "/tiles/0/1/0");
    struct asked asked = mock_next(mock);
    expect_status(put(daemon->admin, "/content-key", json("{'key':'next'}")), 200);
    answer_with(asked, 503, "Retry-After: 3600\r\n", NO_BYTES);
    answer(mock, mock_expect(mock, 0, 1, 0));
    expect_land(read_reply(socket), 0, asked.tile);
    expect_land(mock_serve(mock, daemon, "GET", "/tiles/0/0/0"), 0, ORIGIN);
}

TEST_ROWS(a_failed_tile_rests_and_is_then_asked_for_again_by_itself, 2)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    struct stream *stream = listen_to(daemon->guest, "");
    int socket = request(daemon, "/tiles/0/0/0");
    struct asked asked = mock_next(mock);
    micros failed = clock_now();
    answer_with(asked, row ? 429 : 500, row ? "Retry-After: 3\r\n" : "", NO_BYTES);
    expect_busy(read_reply(socket), "generator of layer \"world\"");
    expect_contains(error_in_info(daemon), row ? "answered 429" : "answered 500");
    if (row) {
        expect_busy(get(daemon->guest, "/tiles/0/0/0"), "is busy");
        request(daemon, "/tiles/0/1/0");
    }
    for (int i = 0; i <= row; i++) {
        asked = mock_next(mock);
        ck_assert_int_ge(clock_now() - failed, row ? 3 * SECOND : SECOND);
        answer(mock, asked);
    }
    await_tiles(stream, "world", tile_window(ORIGIN, 0).area);
    expect_land(get(daemon->guest, "/tiles/0/0/0"), 0, ORIGIN);
    ck_assert_ptr_null(error_in_info(daemon));
}

TEST(silence_ends_at_the_deadline)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve_limited(mock, "'generator_seconds':1");
    expect_busy(get(daemon->guest, "/tiles/0/0/0"), "does not answer");
    expect_contains(error_in_info(daemon), "within 1 seconds");
    mock_expect(mock, 0, 0, 0);
    mock_expect(mock, 0, 0, 0);
}

TEST_ROWS(a_bad_reply_is_named_once_and_the_old_picture_stays, 7)
{
    struct mock *mock = mock_new(), *elsewhere = mock_new();
    struct bytes sound = png_of(mock_land(0, tile_window(ORIGIN, 0)));
    const struct {
        int status;
        const char *headers;
        struct bytes body;
        const char *cause;
    } bad[] = {
        {200, "", bytes_of("<html>"), "not a PNG"},
        {200, "", NO_BYTES, "not a PNG"},
        {200, "", {sound.data, sound.size / 2}, "cut short"},
        {200, "", png_of(blank_image((struct area){0, 0, 256, 128})), "it is 256x128"},
        {200, "", bytes_repeated('x', MIB + 1), "too large"},
        {200, "Content-Length: 99999999999\r\n", sound, "too large"},
        {302, text("Location: %s/0/0/0\r\n", elsewhere->origin), NO_BYTES, "not followed"},
    };
    struct daemon *daemon = serve(mock->template);
    mock_serve(mock, daemon, "GET", "/tiles/0/0/0");
    invalidate(daemon, "all");
    int known = request(daemon, "/tiles/0/0/0"), unknown = request(daemon, "/tiles/0/1/0");
    for (int i = 0; i < 2; i++)
        answer_with(mock_next(mock), bad[row].status, bad[row].headers, bad[row].body);
    expect_header(expect_land(read_reply(known), 0, ORIGIN), "X-Tile-Stale", "1");
    expect_busy(read_reply(unknown), "generator");
    expect_contains(error_in_info(daemon), bad[row].cause);
    expect_metric(daemon, "generator_has_error" LABELS, 1);
    const char *logged = strstr(daemon_log(daemon), bad[row].cause);
    expect(logged && !strstr(logged + 1, bad[row].cause), "the log is: %s", daemon_log(daemon));
    mock_expect_rest(elsewhere);
}

TEST(a_generator_that_knows_no_tile_is_suspected_of_a_wrong_path)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve(mock->template);
    int socket = request(daemon, "/overview?area=0,0,1024,1024");
    while (mock->requests < 16)
        answer_with(mock_next(mock), 404, "", NO_BYTES);
    expect_status(read_reply(socket), 200);
    expect_contains(error_in_info(daemon), "check the URL's path");
    mock_serve(mock, daemon, "GET", "/tiles/1/0/0");
    ck_assert_ptr_null(error_in_info(daemon));
}

TEST(stopping_does_not_wait_for_the_generator)
{
    struct mock *mock = mock_new();
    struct daemon *daemon = serve_limited(mock, "'generator_seconds':600");
    int tile = request(daemon, "/tiles/0/0/0"), view = request(daemon, "/view?x=999&y=900&span=9");
    mock_next(mock);
    mock_next(mock);
    stop(daemon);
    expect_busy(read_reply(tile), "no longer asked");
    expect_busy(read_reply(view), "no longer asked");
}
