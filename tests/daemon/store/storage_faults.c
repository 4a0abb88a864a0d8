#include "core/base/thread.h"
#include "tests/support/api.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/disk.h"
#include "tests/support/store/stores.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#define LOG STORE "-wal"

static const struct {
    struct disk_fault fault;
    int status;
    const char *cause;
} faults[] = {
    {{EIO, false, ANY_OPERATION}, 500, "Input/output error"},
    {{EIO, true, ANY_OPERATION}, 500, "Input/output error"},
    {{ENOSPC, true, ANY_OPERATION}, 507, "disk is full"},
    {{EDQUOT, true, ANY_OPERATION}, 507, "disk is full"},
};

/* All that a write could change. The views are drawn from the store, and the tile is pooled. */
static struct bytes read_everything(struct daemon *daemon)
{
    static const char *const paths[] = {
        "/health",
        "/info",
        "/content-keys",
        "/tokens",
        "/moments",
        "/markers",
        "/tiles/0/0/0",
        "/view?x=0&y=0&span=64&width=64&height=64",
        "/view?x=0&y=0&span=1024&width=64&height=64&layers=copy,world",
    };
    struct buffer all = {0};
    for (size_t i = 0; i < COUNT(paths); i++) {
        struct bytes body = expect_status(get(daemon->admin, paths[i]), 200).body;
        buffer_append(&all, body.data, body.size);
    }
    return bytes_from(&all);
}

/* Fails the request's first operation, then its second, and so on until it gets through. */
static void fail_each_operation(struct daemon *daemon, struct disk *disk, int row,
                                struct request request)
{
    struct bytes before = read_everything(daemon);
    for (int nth = 1;; nth++) {
        disk_break(disk, nth, faults[row].fault);
        struct reply reply = ask(daemon->admin, request);
        bool is_unchanged = bytes_equal(read_everything(daemon), before);
        if (!disk_mend(disk)) {
            expect(nth > 3 && reply.status / 100 == 2 && !is_unchanged,
                   "%s gave %d with operation %d", reply.request, reply.status, nth);
            return;
        }
        expect_problem(reply, faults[row].status, faults[row].cause);
        expect(is_unchanged, "%s left a trace when operation %d failed", reply.request, nth);
    }
}

TEST_ROWS(a_write_that_fails_at_any_operation_says_so_and_leaves_no_trace, COUNT(faults))
{
    struct disk *disk = disk_attach();
    struct daemon *daemon = serve();
    const struct request requests[] = {
        {"POST", "/chunks",
         .body = records(speckled_block((struct area){-2, -2, 2, 2}, 1), rgb555_body)},
        {"PUT", "/chunks/0/0", .body = rgb555_body(plain(0, 0, RED))},
        {"POST", "/reveal?layers=copy", .body = NO_BYTES},
        {"POST", "/moments", .body = NO_BYTES},
        {"DELETE", "/chunks?area=0,0,16,16", .body = NO_BYTES},
        {"PATCH", "/layers/copy", .body = json("{'reduce':'mean'}")},
        {"POST", "/markers", .body = json("[{'id':'a','x':1,'y':2}, {'id':'b','x':3,'y':4}]")},
        {"PATCH", "/markers/a", .body = json("{'ttl':600}")},
        {"DELETE", "/markers/b", .body = NO_BYTES},
        {"POST", "/tokens", .body = json("{'role':'read','layers':['copy']}")},
        {"PUT", "/content-key", .body = json("{'key':'next'}")},
    };
    for (size_t i = 0; i < COUNT(requests); i++)
        fail_each_operation(daemon, disk, row, requests[i]);

    struct bytes at_end = read_everything(daemon);
    stop_with(daemon, SIGKILL);
    expect_sound(STORE);
    ck_assert(bytes_equal(read_everything(serve()), at_end));
}

/* It takes several commits, of which the first decides. */
TEST(a_world_whose_deletion_fails_is_whole_or_gone_and_the_next_start_frees_its_pages)
{
    struct disk *disk = disk_attach();
    struct daemon *daemon = serve();
    int nth = 1;
    for (;; nth += test_size(5, 1)) {
        switch_world(daemon, "old");
        write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
        switch_world(daemon, "initial");
        disk_break(disk, nth, (struct disk_fault){ENOSPC, true, ANY_OPERATION});
        struct reply reply = del(daemon->admin, "/content-keys/old");
        if (!disk_mend(disk))
            break;
        expect_problem(reply, 507, "disk is full");
        bool is_kept = strstr(get(daemon->admin, "/content-keys").body.data, "\"old\"");
        stop(daemon);
        daemon = serve();
        expect_sound(STORE);
        ck_assert_int_eq(sql_run_on(STORE, "SELECT count(*) FROM pages"),
                         is_kept ? LEVEL_MAX + 1 : 0);
    }
    ck_assert_int_gt(nth, 10);
}

/* Gives a sign for each of the two moments and the present: what it has of the two chunks. */
static const char *describe_times(struct daemon *daemon)
{
    const char *signs = "";
    for (int i = 0; i < 6; i++) {
        const char *at = i < 4 ? text("at=%d", 1 + i / 2) : "";
        struct reply reply = get(daemon->admin, text("/chunks/%d/0?%s", i % 2, at));
        bool is_right = bytes_equal(reply.body, rgb555_body(speckled(i % 2, 0, i / 2)));
        signs = text("%s%c", signs, is_right ? '+' : reply.status == 404 ? '-' : '?');
    }
    return signs;
}

static const struct {
    const char *path, *states; /* The last state is the one that it leads to. */
} long_deletions[] = {
    {"/moments/1", "++++++ --++++"},
    {"/layers/world", "++++++ ++++--"},
    {"/chunks?area=0,0,16,16&history=1", "++++++ ++++-+ -+++-+ -+-+-+"},
};

TEST_ROWS(a_deletion_in_history_may_be_killed_or_fail_between_its_commits,
          2 * COUNT(long_deletions))
{
    struct daemon *daemon = serve();
    for (int i = 0; i < 3; i++) {
        write_chunks(daemon, "world", speckled_block((struct area){0, 0, 2, 1}, i));
        if (i < 2)
            expect_status(post(daemon->admin, "/moments", NO_BYTES), 201);
    }
    stop(daemon);
    struct bytes before = read_file(STORE);
    struct disk *disk = disk_attach();
    const char *path = long_deletions[row / 2].path, *states = long_deletions[row / 2].states;
    int nth = 1;
    for (bool has_failed = true; has_failed; nth += test_size(7, 1)) {
        remove_store(STORE);
        write_file(STORE, before);
        daemon = serve();
        disk_break(disk, nth, (struct disk_fault){row % 2 ? EIO : DISK_KILLS, true, ANY_OPERATION});
        struct reply reply = del(daemon->admin, path);
        has_failed = disk_mend(disk);
        stop_with(daemon, SIGKILL);
        expect_sound(STORE);
        daemon = serve();
        expect_contains(reply.status / 100 == 2 ? strrchr(states, ' ') : states,
                        describe_times(daemon));
        del(daemon->admin, path);
        ck_assert_str_eq(describe_times(daemon), strrchr(states, ' ') + 1);
        stop(daemon);
        ck_assert_int_eq(sql_run_on(STORE, "SELECT count(*) FROM moments WHERE is_deleted"), 0);
    }
    ck_assert_int_gt(nth, 10);
}

/* The refused commit is whole in the log, where recovery would find it. */
TEST(a_write_whose_sync_failed_does_not_come_back_over_a_later_one)
{
    struct disk *disk = disk_attach();
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE)));
    disk_break(disk, 1, (struct disk_fault){EIO, false, LOG_SYNC});
    expect_status(put(daemon->admin, "/chunks/0/0", rgb555_body(plain(0, 0, RED))), 500);
    expect_json(write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE))), "{'changed':0}");
    stop_with(daemon, SIGKILL);
    expect_chunk(serve()->guest, "world", plain(0, 0, BLUE));
}

TEST(a_real_limit_on_the_size_of_files_is_a_full_disk)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE)));
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    struct rlimit tight = {file_size(LOG) + 1000, usual.rlim_max};
    ck_assert_int_eq(prlimit(daemon->process.pid, RLIMIT_FSIZE, &tight, NULL), 0);
    expect_problem(put(daemon->admin, "/chunks/0/0", rgb555_body(plain(0, 0, RED))), 507, "full");
    expect_chunk(daemon->guest, "world", plain(0, 0, BLUE));

    ck_assert_int_eq(prlimit(daemon->process.pid, RLIMIT_FSIZE, &usual, NULL), 0);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    expect_chunk(daemon->guest, "world", plain(0, 0, RED));
}

TEST(a_daemon_starts_on_a_full_disk_and_reads_its_source_once_there_is_room)
{
    struct disk *disk = disk_attach();
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE)));
    stop_with(daemon, SIGKILL);
    write_regions("save/Player/1", CHUNKS(plain(1, 0, RED)));

    disk_break(disk, 1, (struct disk_fault){ENOSPC, true, ANY_OPERATION});
    daemon = launch("save", "--db", STORE, "--public");
    await_source(daemon, "waiting", "disk is full");
    expect_only(daemon->guest, "world", CHUNKS(plain(0, 0, BLUE)));
    disk_mend(disk);
    expect_only(await_ready(daemon)->guest, "world", CHUNKS(plain(0, 0, BLUE), plain(1, 0, RED)));
}

TEST(the_checkpoint_of_a_stop_may_fail_at_any_operation)
{
    struct disk *disk = disk_attach();
    int nth = 0;
    struct daemon *daemon = serve();
    do {
        nth++;
        write_chunks(daemon, "world", CHUNKS(speckled(0, 0, nth)));
        disk_break(disk, nth, (struct disk_fault){EIO, true, ANY_OPERATION});
        stop(daemon);
        disk_mend(disk);
        expect_sound(STORE);
        daemon = serve();
        expect_chunk(daemon->guest, "world", speckled(0, 0, nth));
    } while (disk->failures);
    ck_assert_int_gt(nth, 3);
}

/* Each write adds about 1 MiB to the log. */
struct churn {
    struct daemon *daemon;
    struct bytes bodies[2];
    int count;
    atomic_bool is_over;
};

static struct churn *churn_new(struct daemon *daemon)
{
    struct churn *churn = scratch(sizeof *churn);
    churn->daemon = daemon;
    for (int i = 0; i < 2; i++)
        churn->bodies[i] = records(speckled_block((struct area){0, 0, 32, 24}, i), rgb555_body);
    return churn;
}

/* Returns the largest size that the log had. */
static size_t churn_on(struct churn *churn, int writes)
{
    size_t largest = 0;
    while (writes--) {
        expect_status(post(churn->daemon->admin, "/chunks", churn->bodies[churn->count++ % 2]),
                      200);
        size_t size = file_size(LOG);
        largest = MAX(largest, size);
    }
    return largest;
}

static void *keep_reading(void *argument)
{
    struct churn *churn = argument;
    struct client *client = client_new(churn->daemon->origin, NULL);
    while (!churn->is_over)
        expect_status(get(client, "/view?x=256&y=192&span=16&width=16&height=16"), 200);
    return NULL;
}

/* Requests leave gaps, in which the log would start over by itself. This leaves none. */
static void *keep_a_snapshot(void *argument)
{
    const struct churn *churn = argument;
    sqlite3 *held = NULL;
    while (!churn->is_over) {
        sqlite3 *next = sql_open(STORE);
        sql_run(next, "BEGIN; SELECT count(*) FROM maps");
        sqlite3_close(held);
        held = next;
        usleep(20000);
    }
    sqlite3_close(held);
    return NULL;
}

TEST(the_log_stays_bounded_under_constant_reading)
{
    struct churn *churn = churn_new(serve("--workers", "4"));
    pthread_t readers[4];
    for (size_t i = 0; i < COUNT(readers); i++)
        ck_assert(thread_start(&readers[i], "reader", i ? keep_reading : keep_a_snapshot, churn,
                               &(struct fault){0}));
    size_t largest = churn_on(churn, test_size(80, 400));
    churn->is_over = true;
    for (size_t i = 0; i < COUNT(readers); i++)
        pthread_join(readers[i], NULL);
    ck_assert_uint_le(largest, 56 * MIB);
}

TEST(a_long_reader_stops_no_write_and_the_log_shrinks_after_it)
{
    struct churn *churn = churn_new(serve());
    sqlite3 *reader = sql_open(STORE);
    sql_run(reader, "BEGIN; SELECT count(*) FROM pages");
    while (churn_on(churn, 1) <= 33 * MIB)
        continue;
    sqlite3_close(reader);
    churn_on(churn, 16);
    ck_assert_uint_le(file_size(LOG), 32 * MIB);
}

TEST(writes_go_on_while_checkpoints_fail)
{
    struct disk *disk = disk_attach();
    struct churn *churn = churn_new(serve());
    disk_break(disk, 5, (struct disk_fault){ENOSPC, true, FILE_WRITE});
    while (!disk->failures)
        churn_on(churn, 1);
    churn_on(churn, 1);
    expect_contains(daemon_log(churn->daemon), "cannot move the write-ahead log");
    stop_with(churn->daemon, SIGKILL);

    disk_mend(disk);
    expect_sound(STORE);
    expect_chunk(serve()->guest, "world", speckled(31, 23, (churn->count - 1) % 2));
}

TEST(a_write_is_told_when_another_program_has_locked_the_store)
{
    struct daemon *daemon = serve();
    sqlite3 *other = sql_open(STORE);
    sql_run(other, "BEGIN IMMEDIATE");
    expect_problem(put(daemon->admin, "/chunks/0/0", rgb555_body(plain(0, 0, RED))), 503, "locked");
    expect_status(get(daemon->guest, "/tiles/0/0/0"), 200);
    sqlite3_close(other);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
}
