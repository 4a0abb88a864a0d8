/* The store's file: losing it, sharing it, and the space that it takes. */
#include "tests/support/api.h"
#include "tests/support/store/stores.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const files[] = {STORE, STORE "-wal"};

TEST_ROWS(a_store_that_is_taken_away_refuses_writes_until_it_is_back, COUNT(files))
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    ck_assert_int_eq(rename(files[row], "elsewhere"), 0);
    expect_problem(put(daemon->admin, "/markers/a", json("{'x':1,'y':2}")), 500,
                   "deleted, moved or replaced");
    expect_problem(get(daemon->guest, "/health"), 500, "deleted, moved or replaced");
    write_file(files[row], read_file("elsewhere"));
    expect_status(put(daemon->admin, "/markers/a", json("{'x':1,'y':2}")), 500);
    expect_contains(daemon_log(daemon), "restart chunkmap");

    ck_assert_int_eq(rename("elsewhere", files[row]), 0);
    expect_status(get(daemon->guest, "/health"), 200);
    expect_status(put(daemon->admin, "/markers/a", json("{'x':1,'y':2}")), 201);
}

TEST(a_hard_link_lets_no_second_writer_in)
{
    struct daemon *daemon = serve();
    ck_assert_int_eq(link(STORE, "twin.db"), 0);
    expect_contains(run_chunkmap(1, "serve", "--db", "twin.db", "--listen", "127.0.0.1:0").log,
                    "under another name");
    ck_assert_uint_eq(file_size("twin.db-wal"), 0);
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
}

/* It takes about 1 MB. */
static struct bytes land(int seed)
{
    return records(speckled_block((struct area){0, 0, 32, 24}, seed), rgb555_body);
}

static size_t size_with_log(void)
{
    return file_size(STORE) + file_size(STORE "-wal");
}

TEST(deleting_worlds_gives_their_space_back)
{
    struct daemon *daemon = serve();
    expect_status(post(daemon->admin, "/chunks", land(0)), 200);
    stop(daemon);
    size_t one_world = size_with_log();
    daemon = serve();
    for (int i = 1; i < 8; i++) {
        switch_world(daemon, text("s%d", i));
        expect_status(post(daemon->admin, "/chunks", land(i)), 200);
    }
    switch_world(daemon, "initial");
    ck_assert_uint_gt(size_with_log(), 5 * one_world);
    for (int i = 1; i < 8; i++)
        expect_status(del(daemon->admin, text("/content-keys/s%d", i)), 204);
    ck_assert_uint_lt(size_with_log(), one_world * 3 / 2);
    expect_chunk(daemon->guest, "world", speckled(31, 23, 0));
    expect_sound(STORE);
}

static void unmount(void *path)
{
    umount2(path, MNT_DETACH);
}

static void fill_disk(void)
{
    int file = open("disk/filler", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    struct bytes block = bytes_repeated('x', 4096);
    while (write(file, block.data, block.size) > 0)
        continue;
    close(file);
}

TEST_ROWS(a_season_can_be_deleted_on_a_disk_that_is_really_full, 2)
{
    bool is_filled_by_writes = row;
    ck_assert_int_eq(mkdir("disk", 0777), 0);
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("tmpfs", "disk", "tmpfs", 0, "size=24m") != 0)
        test_skip("mounting a small disk needs root");
    at_end(unmount, text("disk"));
    struct daemon *daemon = serve("--db", "disk/store.db");
    for (int i = 0; i < 3; i++)
        expect_status(post(daemon->admin, text("/chunks?layers=l%d", i), land(i)), 200);
    switch_world(daemon, "next");
    if (!is_filled_by_writes) {
        stop(daemon);
        daemon = serve("--db", "disk/store.db");
        fill_disk();
    }
    int written = 0;
    while (post(daemon->admin, text("/chunks?layers=l%d", written), land(3 + written)).status ==
           200)
        written++;
    fill_disk();
    expect_problem(post(daemon->admin, "/chunks", land(99)), 507, "disk is full");

    expect_status(del(daemon->admin, "/content-keys/initial"), 204);
    expect_json(get(daemon->admin, "/content-keys"), "{'content_keys':[{'key':'next'}]}");
    expect_status(post(daemon->admin, "/chunks", land(99)), 200);
    stop(daemon);
    expect_sound("disk/store.db");
}
