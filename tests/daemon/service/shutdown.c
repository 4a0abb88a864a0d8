#include "core/base/thread.h"
#include "tests/support/api.h"
#include "tests/support/games/saves.h"

#include <arpa/inet.h>
#include <semaphore.h>
#include <unistd.h>

enum {
    CALLERS = 9,
    WARM_UP = 3,
};

static const int signals[] = {SIGTERM, SIGINT};

/* Sends requests on a thread of its own until one fails. */
struct caller {
    int id, succeeded;
    struct client *client;
    struct reply last;
    sem_t is_warm;
    pthread_t thread;
};

static bool is_writer(const struct caller *caller)
{
    return caller->id % 3 == 0;
}

/* Every request is new, so that each has to wait for the writer or a worker. */
static struct reply call(const struct caller *caller, int n)
{
    if (is_writer(caller))
        return put(caller->client, text("/chunks/%d/%d", n, caller->id),
                   rgb555_body(speckled(n, caller->id, 1)));
    if (caller->id % 3 == 1)
        return get(caller->client, text("/tiles/0/%d/%d", n, caller->id));
    return get(caller->client, text("/overview?area=%d,0,1000,%d", -n, 500 + caller->id));
}

static void *keep_calling(void *argument)
{
    struct caller *caller = argument;
    while ((caller->last = call(caller, caller->succeeded)).status == 200)
        if (++caller->succeeded == WARM_UP)
            sem_post(&caller->is_warm);
    sem_post(&caller->is_warm);
    return NULL;
}

TEST_ROWS(a_signal_stops_a_busy_daemon_and_acknowledged_writes_are_kept, COUNT(signals))
{
    struct daemon *daemon = serve("--workers", "1");
    struct caller callers[CALLERS];
    for (int i = 0; i < CALLERS; i++) {
        callers[i] = (struct caller){.id = i, .client = client_new(daemon->origin, ADMIN_TOKEN)};
        sem_init(&callers[i].is_warm, 0, 0);
        ck_assert(thread_start(&callers[i].thread, "caller", keep_calling, &callers[i],
                               &(struct fault){0}));
    }
    for (int i = 0; i < CALLERS; i++)
        sem_wait(&callers[i].is_warm);
    stop_with(daemon, signals[row]);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i].thread, NULL);

    daemon = serve();
    for (const struct caller *caller = callers; caller < callers + CALLERS; caller++) {
        ck_assert_int_ge(caller->succeeded, WARM_UP);
        if (caller->last.status)
            expect_problem(caller->last, 503, "");
        for (int n = 0; is_writer(caller) && n < caller->succeeded; n++)
            expect_chunk(daemon->guest, "world", speckled(n, caller->id, 1));
    }
}

static int send_raw(const struct daemon *daemon, const char *bytes)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(daemon->port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    ck_assert_int_eq(write(connection, bytes, strlen(bytes)), strlen(bytes));
    return connection;
}

TEST(stalled_clients_do_not_hold_up_a_stop)
{
    struct daemon *daemon = serve();
    send_raw(daemon, "GET /tiles/0/");
    int upload = send_raw(daemon, "PUT /chunks/0/0 HTTP/1.1\r\nHost: test\r\n"
                                  "Authorization: Bearer " ADMIN_TOKEN "\r\n"
                                  "Content-Length: 512\r\nExpect: 100-continue\r\n\r\n");
    char answer[64] = "";
    ck_assert_int_gt(read(upload, answer, sizeof answer - 1), 0);
    expect_contains(answer, "100 Continue");
    ck_assert_int_eq(write(upload, "half", 4), 4);

    stop(daemon);
    expect_only(serve()->guest, "world", NO_CHUNKS);
}

TEST(a_first_reading_that_is_stopped_goes_on_at_the_next_start)
{
    for (int player = 0; player < 20; player++)
        write_regions(text("save/Player/%d", player),
                      speckled_block((struct area){16 * player, 0, 16 * player + 16, 16}, 1));
    stop(launch("save", "--db", STORE));
    expect_layer(serve("save")->guest, "world", 20 * 256, (struct area){0, 0, 20 * 256, 256});
}
