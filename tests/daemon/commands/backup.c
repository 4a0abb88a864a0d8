#include "core/base/file.h"
#include "tests/support/config.h"
#include "tests/support/crowd.h"
#include "tests/support/store/disk.h"
#include "tests/support/store/stores.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define COPY "backups/copy.db"

static struct daemon *serve_red_chunk(void)
{
    struct daemon *daemon = serve();
    write_chunks(daemon, "world", CHUNKS(plain(0, 0, RED)));
    ck_assert_int_eq(mkdir("backups", 0700), 0);
    return daemon;
}

static size_t count_backups(void)
{
    text_list names = {0};
    struct fault err;
    ck_assert(folder_list("backups", &names, &err));
    size_t count = names.count;
    text_list_clear(&names);
    return count;
}

TEST(a_backup_under_load_is_one_moment_with_all_that_was_acknowledged)
{
    enum {
        COPIES = 3
    };
    struct daemon *daemon = serve();
    struct crowd *crowd = crowd_new(daemon, 1);
    struct ledger *ledgers[COPIES];
    crowd_start(crowd, daemon);
    for (int i = 0; i < COPIES; i++) {
        crowd_await_writes(crowd, 30);
        ledgers[i] = crowd_ledger(crowd);
        run_chunkmap(0, "backup", text("%d.db", i), "--db", STORE);
        expect_sound(STORE);
    }
    crowd_stop(crowd);

    for (int i = 0; i < COPIES; i++) {
        expect_sound(text("%d.db", i));
        expect_kept(crowd, ledgers[i], launch("--db", text("%d.db", i)));
    }
}

TEST(a_backup_of_a_crashed_store_has_its_log_in_it_and_is_as_private)
{
    stop_with(serve_red_chunk(), SIGKILL);
    ck_assert_int_eq(chmod(STORE, 0600), 0);
    write_config("{'db':'" STORE "'}");
    run_chunkmap(0, "backup", COPY, "--config", CONFIG);
    ck_assert_uint_eq(count_backups(), 1);
    struct stat status;
    ck_assert(stat(COPY, &status) == 0 && (status.st_mode & 0777) == 0600);
    expect_only(launch("--db", COPY)->guest, "world", CHUNKS(plain(0, 0, RED)));
}

TEST(a_backup_that_fails_at_any_write_leaves_no_file)
{
    struct disk *disk = disk_attach();
    stop(serve_red_chunk());
    int nth = 1;
    for (;; nth++) {
        disk_break(disk, nth, (struct disk_fault){ENOSPC, true, ANY_OPERATION});
        struct process backup = process_start(ARGUMENTS("backup", COPY, "--db", STORE));
        struct outcome outcome = process_wait(&backup);
        if (!disk_mend(disk))
            break;
        ck_assert_int_eq(outcome.status, 1);
        expect_contains(outcome.log, "the disk is full");
        ck_assert_uint_eq(count_backups(), 0);
    }
    ck_assert_int_gt(nth, 10);
    expect_sound(COPY);
}

TEST(a_backup_that_is_killed_does_not_have_its_name)
{
    struct disk *disk = disk_attach();
    stop(serve_red_chunk());
    disk_break(disk, 8, (struct disk_fault){DISK_KILLS, false, ANY_OPERATION});
    run_chunkmap(128 + SIGKILL, "backup", COPY, "--db", STORE);
    ck_assert(!file_exists(COPY));
    run_chunkmap(0, "backup", COPY, "--db", STORE);
}

TEST(a_backup_replaces_nothing_and_creates_no_store)
{
    serve_red_chunk();
    write_file(COPY, bytes_of("last week's"));
    expect_contains(run_chunkmap(1, "backup", COPY, "--db", STORE).log, "there already");
    ck_assert_str_eq(read_file(COPY).data, "last week's");
    expect_contains(run_chunkmap(1, "backup", STORE, "--db", STORE).log, "there already");
    expect_contains(run_chunkmap(1, "backup", "no/copy.db", "--db", STORE).log, "no/copy.db");
    expect_contains(run_chunkmap(1, "backup", "new.db", "--db", "typo.db").log, "no store at");
    ck_assert(!file_exists("new.db") && !file_exists("typo.db"));
}

TEST(names_that_mean_something_to_sqlite_are_plain_files)
{
    static const char *const names[] = {STORE, "file:a.db?mode=memory", ":memory:", "last.db"};
    stop(serve_red_chunk());
    for (size_t i = 1; i < COUNT(names); i++) {
        run_chunkmap(0, "backup", names[i], "--db", names[i - 1]);
        expect_sound(names[i]);
        expect_only(launch("--db", names[i])->guest, "world", CHUNKS(plain(0, 0, RED)));
    }
}

/* Without that lock, any program that closes the store would delete the daemon's log. Closing
 * another descriptor of the file inside the daemon would drop it. */
TEST(the_daemon_keeps_its_sqlite_lock_through_a_reload)
{
    const char *config = "{'maps':[{'id':'main','sources':['save']}]}";
    ck_assert_int_eq(mkdir("save", 0700), 0);
    write_config(config);
    struct daemon *daemon = launch("--config", CONFIG, "--db", STORE);
    expect_contains(reload_config(daemon, config), "reloaded");
    int file = open(STORE, O_RDWR | O_CLOEXEC);
    struct flock lock = {.l_type = F_WRLCK};
    ck_assert_int_eq(fcntl(file, F_GETLK, &lock), 0);
    ck_assert_int_eq(lock.l_pid, daemon->process.pid);
    close(file);
}
