/* GET /metrics answers in Prometheus's text format. Label values are names, which need no
 * escaping. */
#include "core/store/markers/live_markers.h"
#include "core/store/pages/contents.h"
#include "server/routes/dispatch/dispatch.h"
#include "server/routes/dispatch/traffic.h"

#include <sys/stat.h>

static void begin_family(struct buffer *text, const char *name, const char *help)
{
    buffer_printf(text, "# HELP chunkmap_%s %s\n# TYPE chunkmap_%s %s\n", name, help, name,
                  text_has_ending(name, "_total") ? "counter" : "gauge");
}

static size_t file_size(const char *path, const char *ending)
{
    char *whole = text_format("%s%s", path, ending);
    struct stat status;
    size_t size = stat(whole, &status) == 0 ? (size_t)status.st_size : 0;
    free(whole);
    return size;
}

struct history_cost {
    int64_t moments, bytes;
};

static void describe_numbers(const struct call *call, struct buffer *text)
{
    const struct history_cost *history = call->state;
    const struct service *service = call->service;
    struct tiles_counts tiles = tiles_count(service->tiles);
    struct writer_counts writes = writer_count(service->store->writer);
    struct http_counts http = http_count(call->request.http);
    const struct {
        const char *name, *help;
        uint64_t value;
    } numbers[] = {
        {"http_connections", "Open connections.", http.connections},
        {"http_in_flight_bytes", "Uploads and large replies held in memory.", http.bytes_in_flight},
        {"event_streams", "Open event streams.", streams_count(service->streams)},
        {"pool_hits_total", "Pictures answered from the pool.", tiles.hits},
        {"pool_misses_total", "Pictures that had to wait for a render.", tiles.misses},
        {"pool_evictions_total", "Pictures pushed out of the pool.", tiles.evictions},
        {"pool_stale_answers_total", "Old pictures sent because new ones could not be drawn.",
         tiles.stale_answers},
        {"pool_pictures", "Pictures in the pool.", tiles.pool_pictures},
        {"pool_bytes", "Memory that the pool uses.", tiles.pool_bytes},
        {"pool_limit_bytes", "Memory that the pool may use.", service->limits.pool},
        {"renders_total", "Pictures drawn for the pool.", tiles.renders},
        {"render_failures_total", "Renders that failed.", tiles.failures},
        {"abandoned_reads_total", "Queued reads that were skipped because their client had gone.",
         service->abandoned_reads},
        {"live_marker_limit_bytes", "Memory that one map's markers with a ttl may use.",
         service->limits.live_markers},
        {"writes_total", "Writes run by the writer.", writes.jobs},
        {"write_failures_total", "Writes that failed in the store.", writes.failures},
        {"write_commits_total", "Transactions, each of one or more writes.", writes.commits},
        {"history_moments", "Moments of all maps and worlds.", history->moments},
        {"history_bytes", "What the store holds for moments alone.", history->bytes},
        {"history_limit_bytes", "What history may take, or 0 without a limit.",
         service->settings->history.size_max},
        {"store_bytes", "Size of the store's file.", file_size(service->store->path, "")},
        {"store_log_bytes", "Size of its write-ahead log.",
         file_size(service->store->path, "-wal")},
    };
    for (size_t i = 0; i < COUNT(numbers); i++) {
        begin_family(text, numbers[i].name, numbers[i].help);
        buffer_printf(text, "chunkmap_%s %ju\n", numbers[i].name, (uintmax_t)numbers[i].value);
    }
    begin_family(text, "queue_length", "Tasks that wait for a thread.");
    for (enum read_kind kind = 0; kind < READ_KINDS; kind++)
        buffer_printf(text, "chunkmap_queue_length{queue=\"%s\"} %zu\n", read_kind_label(kind),
                      workers_queued(service->read_queues[kind]));
    buffer_printf(text, "chunkmap_queue_length{queue=\"writes\"} %zu\n", writes.queued);
}

static void describe_live_markers(const struct call *call, struct buffer *text)
{
    struct buffer sizes = {0};
    begin_family(text, "live_markers", "Markers with a ttl.");
    begin_family(&sizes, "live_marker_bytes", "Memory that markers with a ttl are charged.");
    list_each (map, &call->settings->maps) {
        struct live_usage usage =
            live_markers_usage(call->service->store->live_markers, map->id.text);
        buffer_printf(text, "chunkmap_live_markers{map=\"%s\"} %jd\n", map->id.text,
                      (intmax_t)usage.markers);
        buffer_printf(&sizes, "chunkmap_live_marker_bytes{map=\"%s\"} %jd\n", map->id.text,
                      (intmax_t)usage.bytes);
    }
    buffer_append(text, sizes.bytes, sizes.size);
    buffer_clear(&sizes);
}

static void describe_sources(const struct service *service, struct buffer *text)
{
    struct buffer errors = {0};
    begin_family(text, "source_state", "1 for the state that a source is in.");
    begin_family(&errors, "source_has_error", "Whether the last run over a source met an error.");
    list_each (syncer, &service->syncers) {
        status_list statuses = syncer_statuses(*syncer);
        list_each (status, &statuses) {
            enum source_state own = syncer_shows_archive(*syncer) ? SOURCE_ARCHIVED : status->state;
            char *labels =
                text_format("map=\"%s\",layer=\"%s\"", syncer_map(*syncer), status->layer.text);
            for (enum source_state state = 0; state < SOURCE_STATES; state++)
                buffer_printf(text, "chunkmap_source_state{%s,state=\"%s\"} %d\n", labels,
                              source_state_names[state], state == own);
            buffer_printf(&errors, "chunkmap_source_has_error{%s} %d\n", labels,
                          status->error != NULL);
            free(labels);
        }
        status_list_clear(&statuses);
    }
    buffer_append(text, errors.bytes, errors.size);
    buffer_clear(&errors);
}

static void describe_generators(const struct service *service, struct buffer *text)
{
    static const char *const families[][2] = {
        {"generator_requests_total", "Requests sent to a generator."},
        {"generator_failures_total", "Requests that brought no sound answer."},
        {"generator_open_requests", "Requests that a generator has not answered yet."},
        {"generator_queued_tiles", "Tiles that wait for their turn or for another try."},
        {"generator_has_error", "Whether /info names an error of the generator."}};
    generator_reports reports = generators_report(service->generators, NULL);
    for (size_t i = 0; i < COUNT(families); i++) {
        begin_family(text, families[i][0], families[i][1]);
        list_each (report, &reports) {
            const struct generator_status *own = &report->status;
            uint64_t values[] = {own->requests, own->failures, own->open, own->queued,
                                 own->error != NULL};
            buffer_printf(text, "chunkmap_%s{map=\"%s\",layer=\"%s\"} %ju\n", families[i][0],
                          report->map.text, report->layer.text, (uintmax_t)values[i]);
        }
    }
    generator_reports_clear(&reports);
}

static void describe_links(const struct service *service, struct buffer *text)
{
    struct buffer players = {0};
    begin_family(text, "game_state", "1 for the state that a game link is in.");
    begin_family(&players, "game_players", "Players in the game, as its link last heard.");
    list_each (link, &service->links) {
        struct link_status status = link_status(*link);
        for (enum link_state state = 0; state < LINK_STATES; state++)
            buffer_printf(text, "chunkmap_game_state{map=\"%s\",state=\"%s\"} %d\n",
                          link_game(*link), link_state_names[state], state == status.state);
        buffer_printf(&players, "chunkmap_game_players{map=\"%s\"} %zu\n", link_game(*link),
                      status.players);
    }
    buffer_append(text, players.bytes, players.size);
    buffer_clear(&players);
}

static bool send_metrics(struct call *call, struct fault *err)
{
    (void)err;
    struct buffer text = {0};
    begin_family(&text, "build_info", "Always 1.");
    buffer_append_text(&text, "chunkmap_build_info{version=\"" PACKAGE_VERSION "\"} 1\n");
    traffic_describe(call->dispatcher->traffic, &text);
    describe_numbers(call, &text);
    describe_live_markers(call, &text);
    describe_sources(call->service, &text);
    describe_generators(call->service, &text);
    describe_links(call->service, &text);
    reply_buffer_take(&call->request, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                      &text);
    return true;
}

static void read_history_cost(struct call *call, struct reader *reader)
{
    *(struct history_cost *)call->state =
        (struct history_cost){moments_count(reader->db), history_size(reader->db)};
}

bool get_metrics(struct call *call, struct fault *err)
{
    CALL_STATE(call, struct history_cost, NULL);
    return call_read_urgently(call, read_history_cost, send_metrics, err);
}
