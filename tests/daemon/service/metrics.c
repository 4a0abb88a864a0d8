/* GET /metrics. tests/deploy/metrics.test.js checks its format with promtool. */
#include "tests/support/metrics.h"
#include "tests/support/api.h"
#include "tests/support/config.h"
#include "tests/support/events.h"
#include "tests/support/games/saves.h"

#include <unistd.h>

#define TILES "method=\"GET\",route=\"/tiles/{level}/{x}/{y}\""

TEST(requests_are_counted_by_route_and_status)
{
    struct daemon *daemon = serve();
    get(daemon->guest, "/tiles/0/0/0");
    get(daemon->guest, "/maps/main/tiles/1/2/3.png");
    get(daemon->guest, "/tiles/0/0/0?layers=hidden");
    get(daemon->guest, "/no\"where");
    expect_metric(daemon, "http_requests_total{" TILES ",code=\"200\"}", 2);
    expect_metric(daemon, "http_requests_total{" TILES ",code=\"401\"}", 1);
    expect_metric(daemon, "http_requests_total{method=\"other\",route=\"other\",code=\"404\"}", 1);
    expect_metric(daemon, "http_request_duration_seconds_count{" TILES "}", 3);
    expect_metric(daemon, "http_request_duration_seconds_bucket{" TILES ",le=\"+Inf\"}", 3);
    ck_assert_double_gt(metric(daemon, "http_request_duration_seconds_sum{" TILES "}"), 0);
}

TEST(the_pool_and_the_writer_count_their_work)
{
    struct daemon *daemon = serve("--pool-mb", "3");
    expect_metric(daemon, "pool_bytes", 0);
    for (int i = 0; i < 3; i++)
        get(daemon->guest, "/tiles/0/0/0");
    expect_metric(daemon, "pool_misses_total", 1);
    expect_metric(daemon, "pool_hits_total", 2);
    expect_metric(daemon, "renders_total", 1);
    expect_metric(daemon, "pool_pictures", 1);
    expect_metric(daemon, "pool_limit_bytes", 3 << 20);
    ck_assert_double_gt(metric(daemon, "pool_bytes"), 0);

    double writes = metric(daemon, "writes_total"), commits = metric(daemon, "write_commits_total");
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    get(daemon->guest, "/tiles/0/0/0");
    expect_metric(daemon, "renders_total", 2);
    expect_metric(daemon, "writes_total", writes + 1);
    expect_metric(daemon, "write_commits_total", commits + 1);
    expect_metric(daemon, "write_failures_total", 0);
    expect_metric(daemon, "queue_length{queue=\"writes\"}", 0);
    expect_metric(daemon, "store_bytes", (double)read_file(STORE).size);
}

TEST(streams_are_counted_while_they_are_open)
{
    struct daemon *daemon = serve();
    double connections = metric(daemon, "http_connections");
    struct stream *stream = listen_to(daemon->guest, "");
    expect_metric(daemon, "event_streams", 1);
    expect_metric(daemon, "http_connections", connections + 1);
    hang_up(stream);
    /* A hang-up shows when the daemon next has something to send. */
    for (int x = 0; metric(daemon, "event_streams") > 0; x++) {
        put(daemon->admin, "/markers/m", json(text("{'x':%d,'y':1,'ttl':9}", x)));
        usleep(POLL_MICROSECONDS);
    }
}

TEST(a_source_shows_its_state)
{
    write_config("{'maps':[{'id':'a','sources':['save']}]}");
    setenv("CHUNKMAP_TOKEN", ADMIN_TOKEN, true);
    struct daemon *daemon = launch("--db", STORE, "--config", CONFIG);
    await_source(daemon, "waiting", "save");
    expect_metric(daemon, "source_state{map=\"a\",layer=\"world\",state=\"waiting\"}", 1);
    expect_metric(daemon, "source_has_error{map=\"a\",layer=\"world\"}", 1);

    write_map_file("save/Player/7.map", 3, CHUNKS(plain(0, 0, RED)));
    post(daemon->admin, "/invalidate", NO_BYTES);
    await_source(daemon, "current", NULL);
    expect_metric(daemon, "source_state{map=\"a\",layer=\"world\",state=\"waiting\"}", 0);
    expect_metric(daemon, "source_state{map=\"a\",layer=\"world\",state=\"current\"}", 1);
    expect_metric(daemon, "source_has_error{map=\"a\",layer=\"world\"}", 0);
}

TEST(it_needs_a_token_for_everything_unless_it_is_opened)
{
    struct daemon *daemon = serve_config("{'maps':[{'id':'a'}]}");
    struct client *of_all = grant(daemon, "'role':'read','layers':['*']");
    struct client *of_some = grant(daemon, "'role':'write','layers':['world','player.*']");
    struct client *of_a = grant(daemon, "'role':'read','layers':['*'],'map':'a'");
    expect_problem(get(daemon->guest, "/metrics"), 401, "open_metrics");
    expect_status(get(of_some, "/metrics"), 403);
    expect_status(get(of_all, "/metrics"), 200);
    expect_status(get(of_a, "/metrics"), 200);

    reload_config(daemon, "{'maps':[{'id':'a'},{'id':'b'}]}");
    expect_status(get(of_a, "/maps/a/metrics"), 403);
    const char *link = read_file(STORE ".link").data;
    const char *query = strchr(link, '?');
    expect_status(get(daemon->guest, text("/metrics%.*s", (int)strcspn(query, "\n"), query)), 200);

    reload_config(daemon, "{'open_metrics':true}");
    expect_status(get(daemon->guest, "/metrics"), 200);
}
