#include "tests/support/crowd.h"
#include "tests/support/games/png_files.h"
#include "tests/support/games/saves.h"
#include "tests/support/store/disk.h"
#include "tests/support/store/stores.h"

#include <sqlite3.h>
#include <unistd.h>

enum {
    KILLS_PER_ROW = 5,
    WRITES_BEFORE_KILL_MAX = 40,
};

static struct image replace_picture(uint64_t seed)
{
    struct image picture = write_picture("ground.png", (struct area){0, 0, 1024, 768}, seed);
    set_file_time("ground.png", SAVED_AT + (time_t)seed);
    return picture;
}

static struct daemon *serve_picture(void)
{
    return serve("ground.png", "--layer", "ground", "--bounds", "0,0,1024,768", "--no-watch");
}

/* The crowd's first invalidation starts the import of the new picture. */
TEST_ROWS(a_kill_at_any_moment_loses_nothing_acknowledged_and_tears_nothing, test_size(2, 200))
{
    uint64_t seed = row;
    replace_picture(0);
    struct daemon *daemon = serve_picture();
    struct crowd *crowd = crowd_new(daemon, seed);
    for (int kills = 1; kills <= KILLS_PER_ROW; kills++) {
        struct image picture = replace_picture(kills);
        crowd_start(crowd, daemon);
        crowd_await_writes(crowd, (int)random_below(&seed, WRITES_BEFORE_KILL_MAX));
        usleep(random_below(&seed, 5000));
        crowd_kill_daemon(crowd);
        expect_sound(STORE);

        daemon = serve_picture();
        expect_kept(crowd, crowd_ledger(crowd), daemon);
        expect_agreement(overview_of(get(daemon->admin, "/overview?layers=ground")), picture,
                         "the import");
    }
}

static const struct disk_fault interruptions[] = {
    {DISK_KILLS, false, ANY_OPERATION},
    {ENOSPC, true, ANY_OPERATION},
};

/* From the store's first byte to the checkpoint at the end. Outside the soak it takes a sample. */
TEST_ROWS(an_import_that_ends_at_any_write_is_finished_by_the_next_start, COUNT(interruptions))
{
    struct chunks all = speckled_block((struct area){0, 0, 3, 2}, 1);
    write_regions("save/Player/1", (struct chunks){all.items, 3});
    write_regions("save/Player/2", (struct chunks){all.items + 3, 3});
    struct disk *disk = disk_attach();
    int nth = 1;
    for (;; nth += test_size(7, 1)) {
        disk_break(disk, nth, interruptions[row]);
        struct process import = process_start(ARGUMENTS("import", "save", "--db", STORE));
        struct outcome outcome = process_wait(&import);
        if (!disk_mend(disk))
            break;
        if (interruptions[row].error == DISK_KILLS)
            ck_assert_int_eq(outcome.status, 128 + SIGKILL);
        else if (outcome.status)
            expect_contains(outcome.log, "the disk is full");

        struct daemon *daemon = outcome.status ? serve("save") : serve();
        expect_only(daemon->admin, "world", all);
        expect_only(daemon->admin, "player.2", (struct chunks){all.items + 3, 3});
        stop(daemon);
        expect_sound(STORE);
        remove_store(STORE);
    }
    ck_assert_int_gt(nth, 50);
}

/* Another process's reader keeps SQLite from its own last checkpoint, which would sync too. */
TEST(an_import_is_synced_when_it_ends)
{
    struct chunks all = speckled_block((struct area){0, 0, 3, 2}, 1);
    write_regions("save/Player/1", (struct chunks){all.items, 3});
    struct disk *disk = disk_attach();
    struct process import = process_start(ARGUMENTS("import", "save", "--db", STORE));
    ck_assert_int_eq(process_wait(&import).status, 0);
    sqlite3 *other;
    ck_assert_int_eq(sqlite3_open(STORE, &other), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(other, "SELECT count(*) FROM pages", NULL, NULL, NULL),
                     SQLITE_OK);

    write_regions("save/Player/2", (struct chunks){all.items + 3, 3});
    int syncs = disk->log_syncs;
    import = process_start(ARGUMENTS("import", "save", "--db", STORE));
    ck_assert_int_eq(process_wait(&import).status, 0);
    ck_assert_int_gt(disk->log_syncs, syncs);
    ck_assert_int_eq(disk->unsynced_log_writes, 0);
    sqlite3_close(other);
}

TEST(a_write_is_synced_before_it_is_acknowledged)
{
    struct disk *disk = disk_attach();
    struct daemon *daemon = serve();
    for (int x = 0; x < 20; x++) {
        int syncs = disk->log_syncs;
        write_chunks(daemon, "world", CHUNKS(plain(x, 0, RED)));
        ck_assert_int_gt(disk->log_syncs, syncs);
        ck_assert_int_eq(disk->unsynced_log_writes, 0);
    }
}

/* The repetition changes nothing, and so has no commit of its own to sync. */
TEST(a_write_that_a_crash_left_unsynced_is_synced_before_its_repetition_is_acknowledged)
{
    struct disk *disk = disk_attach();
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, BLUE)));
    disk_break(disk, 1, (struct disk_fault){DISK_KILLS, false, LOG_SYNC});
    expect_status(put(daemon->admin, "/chunks/0/0", rgb555_body(plain(0, 0, RED))), 0);
    stop_with(daemon, SIGKILL);

    expect_json(write_chunks(serve(), "world", CHUNKS(plain(0, 0, RED))), "{'changed':0}");
    ck_assert_int_eq(disk->unsynced_log_writes, 0);
}
