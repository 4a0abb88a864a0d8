/* Paths, queries, cursors and bodies, through the real routes of a daemon inside this process.
 * An input is "METHOD TARGET", and perhaps a line break and a body. It is sent as the admin. */
#include "server/daemon/updater.h"
#include "server/routes/dispatch/dispatch.h"
#include "server/routes/dispatch/traffic.h"
#include "tests/fuzz/fuzz.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define TOKEN "admin-token-of-the-fuzzer"

static const struct sockaddr_un address = {AF_UNIX, "socket"};
static struct service *service;
static struct dispatcher dispatcher;
static struct http *http;

static const char *const seeds[] = {
    "GET /tiles/0/-1/0.png?layers=world,a&fog=soft&border=0",
    "GET /maps/main/overview?area=-10,0,1e2,50.5&max=64",
    "GET /view?x=1&y=-2&span=30&width=8&height=9&rotation=45&shape=round",
    "GET /view?markers=1&follow=world/a&rotation=heading&marker_scale=2&width=40&height=40",
    "GET /cover?x=1&y=-2&span=3e3&width=800&height=90&turning=1&max_tiles=9",
    "GET /chunks/0/0?layer=world&format=rgba",
    "GET /markers?layers=world&area=0,0,9,9&group=g&target=map&q=%C3%AB+a&from=1,2&limit=1",
    "GET /markers?cursor=MHgwcCswIHdvcmxkIGE",
    "GET /maps/main?a=%20&b",
    "GET /info",
    "GET /metrics",
    "GET /xyz/18/131072/131071.png",
    "GET /tilejson.json?layers=a",
    "GET /map/4/-1/0.png?t=1",
    "HEAD /events?layers=a&last_event_id=5",
    "OPTIONS http://host/icons/a.png",
    "PUT /markers/a%2Fb?layer=world\n{\"x\":1,\"y\":2,\"name\":\"n\",\"group\":\"g\"}",
    "PATCH /markers/a%2Fb\n{\"x\":3,\"ttl\":1}",
    "POST /markers\n[{\"id\":\"c\",\"x\":1,\"y\":2,\"shape\":{\"circle\":3}}]",
    "DELETE /markers?area=all&live=1&q=a&group=g",
    "DELETE /chunks?area=0,0,16,16&content_key=initial",
    "POST /reveal?layers=a&from=world&area=all&overwrite=1",
    "POST /invalidate?area=0,0,1,1",
    "PUT /content-key\n{\"key\":\"initial\"}",
    "DELETE /content-keys/other",
    "PUT /default-map\n{\"id\":\"main\"}",
    "POST /tokens\n{\"role\":\"read\",\"layers\":[\"a.*\"],\"name\":\"n\",\"expires_in\":1}",
};

static void start_daemon(void)
{
    struct fault err;
    struct settings *settings = settings_new();
    settings->db = text_copy("store.db");
    settings->daemon.workers = 1;
    settings_add_map(settings, "main");
    setenv("CHUNKMAP_TOKEN", TOKEN, true);
    signal(SIGPIPE, SIG_IGN);
    service = service_open(settings, settings->daemon.limits, must(loop_new(&err)), &err);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    static const struct options options = {.command = SERVE};
    require(service && updater_start(service, &options, &err) &&
            bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
            listen(listener, 1) == 0);
    dispatcher = (struct dispatcher){.service = service, .traffic = traffic_new()};
    http = http_start(service->loop, listener, dispatch_handler(&dispatcher),
                      (struct http_limits){99, MIB}, &err);
    require(http);
}

void fuzz_begin(void)
{
    start_daemon();
    for (size_t i = 0; i < COUNT(seeds); i++)
        seed(bytes_of(seeds[i]));
    seed(bytes_of(text("PUT /chunks/0/0?layers=world,a\n%s", bytes_repeated('x', 512).data)));
}

static int send_request(struct bytes input)
{
    size_t line = strcspn(input.data, "\r\n"), body = input.size - line - (line < input.size);
    struct buffer request = {0};
    buffer_printf(&request,
                  "%.*s HTTP/1.1\r\nHost: test\r\nConnection: close\r\n"
                  "Authorization: Bearer " TOKEN "\r\nContent-Length: %zu\r\n\r\n",
                  (int)line, input.data, body);
    buffer_append(&request, input.data + input.size - body, body);
    int client = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    require(connect(client, (struct sockaddr *)&address, sizeof address) == 0);
    require(write(client, request.bytes, request.size) == (ssize_t)request.size);
    buffer_clear(&request);
    return client;
}

void fuzz(struct bytes input)
{
    int client = send_request(input);
    char reply[4096] = "";
    while (read(client, reply, sizeof reply - 1) < 0 && errno == EAGAIN) {
        http_turn(http);
        service_tick(service);
    }
    close(client);
    require(!text_starts_with(reply, "HTTP/1.1 500"));
}
